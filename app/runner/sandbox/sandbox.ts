import type { Env } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import type { Confinement, Confiner } from '../base/confinement.ts';
import { Trees } from './trees.ts';
import { unconfined } from './unconfined.ts';

/** A host's one way to run what the agent's files can steer. */
export class Sandbox implements Confiner {
  readonly #trees: Trees;

  constructor(dataDir: string, report: (problem: string) => void) {
    this.#trees = new Trees(dataDir, report);
  }

  confinementFor(_project: string, env: Env): Confinement {
    return unconfined(this.#trees, agentEnv(env));
  }
}

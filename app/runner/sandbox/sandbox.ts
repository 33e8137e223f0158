import { type Env, homeOf } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import type { Confinement, Confiner } from '../base/confinement.ts';
import { loadConfig } from '../store/config.ts';
import { Trees } from './trees.ts';
import { unconfined } from './unconfined.ts';

/** A host's one way to run what the agent's files can steer. */
export class Sandbox implements Confiner {
  readonly #dataDir: string;
  readonly #trees: Trees;

  constructor(dataDir: string, report: (problem: string) => void) {
    this.#dataDir = dataDir;
    this.#trees = new Trees(dataDir, report);
  }

  confinementFor(project: string, env: Env): Confinement {
    const { passEnv } = loadConfig(this.#dataDir, homeOf(env));
    const at = (cwd: string): Confinement =>
      unconfined(this.#trees, agentEnv(env, { cwd, passEnv, repoRoot: project }).env);
    return { ...at(project), scripts: (place) => at(place.checkout).scripts(place) };
  }
}

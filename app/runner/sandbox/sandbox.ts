import { join } from 'node:path';
import { type Env, homeOf, ownDirsOf } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import type { Confinement, Confiner } from '../base/confinement.ts';
import type { ProxySetting } from '../base/proxy.ts';
import { type Config, loadConfig } from '../store/config.ts';
import { cachesOf } from './caches.ts';
import { confined } from './confined.ts';
import { Enclosure, type EnclosureDelegate, type EnclosurePlace } from './enclosure.ts';
import { findSystem } from './os/find-system.ts';
import { realOf } from './policy/links.ts';
import { machineFiles } from './policy/machine-files.ts';
import { settingsFor } from './policy/settings.ts';
import { gitSettings } from './policy/user-settings.ts';
import type { Site } from './site.ts';
import type { Trees } from './trees.ts';
import { unconfined } from './unconfined.ts';

/** `project` is the user's main checkout, and `env` the sender's, whole. */
export interface Sender {
  project: string;
  env: Env;
  config: Config;
}

function envFor({ project, env, config }: Sender, cwd: string): Env {
  return agentEnv(env, { cwd, passEnv: config.passEnv, repoRoot: project }).env;
}

/** A host's one way to run what the agent's files can steer. */
export class Sandbox implements Confiner {
  readonly #dataDir: string;
  readonly #trees: Trees;
  readonly #proxyOf: (env: Env) => ProxySetting;

  constructor(dataDir: string, trees: Trees, proxyOf: (env: Env) => ProxySetting) {
    this.#dataDir = dataDir;
    this.#trees = trees;
    this.#proxyOf = proxyOf;
  }

  confinementFor(project: string, env: Env): Confinement {
    const sender = { project, env, config: loadConfig(this.#dataDir, homeOf(env)) };
    const site = this.#siteOf(sender);
    if (site) return confined(site);
    const at = (cwd: string): Confinement => unconfined(this.#trees, envFor(sender, cwd));
    return { ...at(project), scripts: (place) => at(place.checkout).scripts(place) };
  }

  /** Throws `no-sandbox` if the sandbox is on and does not start on this machine. */
  require({ project, env, config }: Sender): void {
    if (settingsFor(config.sandbox, project).enabled) findSystem(env);
  }

  /** The sandboxes for one ZCode, not yet probed. Null with the sandbox off. */
  async enclose(
    sender: Sender,
    place: EnclosurePlace,
    delegate: EnclosureDelegate,
  ): Promise<Enclosure | null> {
    const site = this.#siteOf(sender);
    return site && Enclosure.open(site, place, delegate);
  }

  #siteOf(sender: Sender): Site | null {
    const { env, config } = sender;
    const settings = settingsFor(config.sandbox, sender.project);
    if (!settings.enabled) return null;
    const system = findSystem(env);
    const [dataDir, project] = [realOf(this.#dataDir), realOf(sender.project)];
    const ours = ownDirsOf(this.#dataDir).map(realOf);
    const caches = cachesOf(dataDir, project);
    const copies = join(caches, 'settings');
    const git = gitSettings(env, copies);
    return {
      system,
      trees: this.#trees,
      ours,
      home: realOf(homeOf(env)),
      project,
      settings,
      upstream: this.#proxyOf(env),
      files: [
        machineFiles(env, [...ours, project], system.platform),
        { read: [...git.read, ...settings.read] },
      ],
      gitEnv: git.env,
      caches,
      copies,
      envAt: (checkout) => envFor(sender, checkout),
    };
  }
}

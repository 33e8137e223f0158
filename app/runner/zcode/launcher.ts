import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import { within } from '../base/awake-timer.ts';
import { whenAborted } from '../base/deferred.ts';
import { passwordsIn } from '../base/env-credentials.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Enclosure, Fenced } from '../sandbox/enclosure.ts';
import type { Trees } from '../sandbox/trees.ts';
import { AppServer, type AppServerDelegate } from './app-server.ts';
import { ownFilesOf } from './own-files.ts';
import type { ModelAccess } from './providers/choose.ts';
import { proxySettingOf } from './proxy-setting.ts';
import type { Wiretap } from './wiretap.ts';
import { zcodeVariables } from './zcode-env.ts';

/** After this, a first process that hangs no longer holds up the others. */
const HEAD_START_MS = 10_000;

export interface Launch {
  access: Pick<ModelAccess, 'install' | 'provider' | 'secrets'>;
  cwd: string;
  /** The sender's environment, whole. */
  env: Env;
  /** From `config.json`. */
  passEnv?: readonly string[];
  /** Without one, ZCode and its commands run unconfined. */
  enclosure?: Enclosure | null;
  delegate?: AppServerDelegate;
  signal?: AbortSignal;
}

/** Starts app-servers. */
export class Launcher {
  readonly #trees: Trees;
  readonly #secrets: Secrets;
  readonly #running = new Set<AppServer>();
  readonly #tap: Wiretap | undefined;
  #firstReady: Promise<unknown> | null = null;

  constructor(trees: Trees, secrets: Secrets, tap?: Wiretap) {
    this.#tap = tap;
    this.#trees = trees;
    this.#secrets = secrets;
  }

  endLeftovers(): Promise<void> {
    return this.#trees.endLeftovers();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#running].map((server) => server.close()));
  }

  /** The caller awaits `ready()`, and always `close()`. */
  async start({ access, cwd, env, passEnv = [], enclosure, delegate, signal }: Launch): Promise<AppServer> {
    // The first process after an upgrade migrates ZCode's database, and must do so alone.
    if (this.#firstReady) await Promise.race([this.#firstReady, ...(signal ? [whenAborted(signal)] : [])]);
    signal?.throwIfAborted();
    const { install } = access;
    const agent = agentEnv(env, { cwd, passEnv });
    const proxy = proxySettingOf(env);
    this.#secrets.add(...access.secrets, ...agent.secrets, ...passwordsIn(proxy.url ?? ''));
    const tree = enclosure?.tree ?? this.#trees.open();
    try {
      const keyFolder = join(tree.folder, 'zcode');
      mkdirSync(keyFolder, { mode: 0o700 });
      const bare: Fenced = {
        argv: [install.runtime, install.script, 'app-server', '--stdio'],
        env: { ...agent.env, ...zcodeVariables(access, proxy, keyFolder), ...tree.mark },
      };
      const server: AppServer = new AppServer({
        ...(enclosure?.fence(bare, cwd, ownFilesOf(install, bare.env, keyFolder)) ?? bare),
        cwd,
        delegate: this.#tap?.around(delegate) ?? delegate,
        secrets: this.#secrets,
        noteTree: tree.look,
        killTree: tree.kill,
        cleanUp: async () => {
          await tree.end();
          this.#running.delete(server);
        },
      });
      this.#running.add(server);
      tree.watch();
      this.#firstReady ??= within(HEAD_START_MS, server.ready()).catch(() => {});
      return server;
    } catch (error) {
      await tree.end();
      throw error;
    }
  }
}

import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import type { Env } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import { within } from '../base/awake-timer.ts';
import { whenAborted } from '../base/deferred.ts';
import { passwordsIn } from '../base/env-credentials.ts';
import type { Secrets } from '../base/secrets.ts';
import { Descendants } from '../sandbox/descendants.ts';
import { TREE_MARKER } from '../sandbox/process-tree.ts';
import { listFolder, makePrivateFolder, PRIVATE_FILE, readText } from '../store/files.ts';
import { AppServer, type AppServerDelegate } from './app-server.ts';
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
  delegate?: AppServerDelegate;
  signal?: AbortSignal;
}

function keyFolderName(token: string): string {
  return `zcode-executor-${token}`;
}

/** Starts app-servers, and notes each in `processes/` so that a host which follows a crash can end it. */
export class Launcher {
  readonly #records: string;
  readonly #secrets: Secrets;
  readonly #report: (problem: string) => void;
  readonly #running = new Set<AppServer>();
  readonly #descendants: Descendants;
  readonly #tap: Wiretap | undefined;
  #firstReady: Promise<unknown> | null = null;

  constructor(dataDir: string, secrets: Secrets, report: (problem: string) => void, tap?: Wiretap) {
    this.#tap = tap;
    this.#records = join(dataDir, 'processes');
    this.#descendants = new Descendants(this.#records);
    this.#secrets = secrets;
    this.#report = report;
  }

  /** Ends what an earlier host left running, and deletes its key files. */
  async endLeftovers(): Promise<void> {
    makePrivateFolder(this.#records);
    const tokens = (listFolder(this.#records) ?? []).filter((name) => /^[0-9a-f]{32}$/.test(name));
    await Promise.all(tokens.map((token) => this.#clear(token)));
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#running].map((server) => server.close()));
  }

  /** The caller awaits `ready()`, and always `close()`. */
  async start({ access, cwd, env, passEnv = [], delegate, signal }: Launch): Promise<AppServer> {
    // The first process after an upgrade migrates ZCode's database, and must do so alone.
    if (this.#firstReady) await Promise.race([this.#firstReady, ...(signal ? [whenAborted(signal)] : [])]);
    signal?.throwIfAborted();
    const agent = agentEnv(env, { cwd, passEnv });
    const proxy = proxySettingOf(env);
    this.#secrets.add(...access.secrets, ...agent.secrets, ...passwordsIn(proxy.url ?? ''));
    const token = randomBytes(16).toString('hex');
    const keyFolder = join(tmpdir(), keyFolderName(token));
    try {
      writeFileSync(join(this.#records, token), keyFolder, { mode: PRIVATE_FILE });
      mkdirSync(keyFolder, { mode: 0o700 });
      const server: AppServer = new AppServer({
        install: access.install,
        cwd,
        env: { ...agent.env, ...zcodeVariables(access, proxy, keyFolder), [TREE_MARKER]: token },
        delegate: this.#tap?.around(delegate) ?? delegate,
        secrets: this.#secrets,
        noteTree: () => this.#descendants.look(),
        killTree: () => this.#descendants.kill(token),
        cleanUp: async () => {
          await this.#clear(token, keyFolder);
          this.#running.delete(server);
        },
      });
      this.#running.add(server);
      this.#descendants.watch(token);
      this.#firstReady ??= within(HEAD_START_MS, server.ready()).catch(() => {});
      return server;
    } catch (error) {
      await this.#clear(token, keyFolder);
      throw error;
    }
  }

  /** Never rejects, since a finished turn must keep its result. The record then stays, for the next host. */
  async #clear(token: string, knownKeyFolder?: string): Promise<void> {
    const record = join(this.#records, token);
    try {
      await this.#descendants.kill(token).finally(() => {
        const keyFolder = knownKeyFolder ?? readText(record) ?? '';
        if (basename(keyFolder) === keyFolderName(token)) rmSync(keyFolder, { recursive: true, force: true });
      });
      rmSync(record, { force: true });
    } catch (error) {
      this.#report(`could not clear up after the ZCode of ${record}: ${messageOf(error)}`);
    }
  }
}

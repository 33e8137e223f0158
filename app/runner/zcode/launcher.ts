import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import type { Env } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import { within } from '../base/awake-timer.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Secrets } from '../base/secrets.ts';
import { killMarked, TREE_MARKER } from '../sandbox/process-tree.ts';
import { listFolder, makePrivateFolder, PRIVATE_FILE, readText } from '../store/files.ts';
import { AppServer, type AppServerDelegate } from './app-server.ts';
import type { ModelAccess } from './providers/choose.ts';
import { writeProviderFile } from './providers/provider-file.ts';

/** After this, a first process that hangs no longer holds up the others. */
const HEAD_START_MS = 10_000;

export interface Launch {
  access: Pick<ModelAccess, 'install' | 'provider' | 'secrets'>;
  cwd: string;
  /** The sender's environment, whole. */
  env: Env;
  delegate?: AppServerDelegate;
  signal?: AbortSignal;
}

/** Electron refuses to start under some options that a user may have set for Node. */
function isElectron(runtime: string): boolean {
  return runtime !== process.execPath || process.versions.electron !== undefined;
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
  #firstReady: Promise<unknown> | null = null;

  constructor(dataDir: string, secrets: Secrets, report: (problem: string) => void) {
    this.#records = join(dataDir, 'processes');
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
  async start({ access, cwd, env, delegate, signal }: Launch): Promise<AppServer> {
    // The first process after an upgrade migrates ZCode's database, and must do so alone.
    if (this.#firstReady) await Promise.race([this.#firstReady, ...(signal ? [whenAborted(signal)] : [])]);
    signal?.throwIfAborted();
    this.#secrets.add(...access.secrets);
    const token = randomBytes(16).toString('hex');
    const keyFolder = join(tmpdir(), keyFolderName(token));
    try {
      writeFileSync(join(this.#records, token), keyFolder, { mode: PRIVATE_FILE });
      mkdirSync(keyFolder, { mode: 0o700 });
      const server: AppServer = new AppServer({
        install: access.install,
        cwd,
        env: {
          ...agentEnv(env),
          ...(isElectron(access.install.runtime) && { NODE_OPTIONS: undefined }),
          [TREE_MARKER]: token,
          ELECTRON_RUN_AS_NODE: '1',
          ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: access.install.builtinConfigPath,
          ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: writeProviderFile(keyFolder, access.provider),
        },
        delegate,
        secrets: this.#secrets,
        killTree: () => killMarked(token),
        cleanUp: async () => {
          await this.#clear(token, keyFolder);
          this.#running.delete(server);
        },
      });
      this.#running.add(server);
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
      await killMarked(token).finally(() => {
        const keyFolder = knownKeyFolder ?? readText(record) ?? '';
        if (basename(keyFolder) === keyFolderName(token)) rmSync(keyFolder, { recursive: true, force: true });
      });
      rmSync(record, { force: true });
    } catch (error) {
      this.#report(`could not clear up after the ZCode of ${record}: ${messageOf(error)}`);
    }
  }
}

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import * as z from 'zod';
import { ExecutorError, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import { within } from '../base/awake-timer.ts';
import type { Argv } from '../base/confinement.ts';
import { deferred } from '../base/deferred.ts';
import type { Secrets } from '../base/secrets.ts';
import { signalGroup } from '../sandbox/process-tree.ts';
import { Rpc, type RpcDelegate, RpcError, ZcodeLostError } from './rpc.ts';

const START_LIMIT_MS = 120_000;
const EXIT_AFTER_EOF_MS = 1000;
/** ZCode caps its own clean-up at this. */
const EXIT_AFTER_SIGTERM_MS = 1500;
/** A child of ZCode can hold its pipes open after it has died. */
const LAST_OUTPUT_MS = 200;
const STDERR_KEPT_CHARS = 16_384;
const STDERR_SHOWN_CHARS = 600;

const StorageState = z.object({ phase: z.string() });

/** Under ZCode's defaults, a question would answer itself after five minutes. */
const FIXED_REPLIES = new Map<string, object>([
  [
    'session/requestRuntimePreferences',
    {
      nativeSearchEnhancementsEnabled: false,
      memoryEnabled: false,
      askUserQuestionAutoResolutionEnabled: false,
    },
  ],
  ['session/readReplyLanguage', { language: null }],
]);

export type AppServerDelegate = Partial<Pick<RpcDelegate, 'onNotification' | 'onRequest'>>;

interface AppServerOptions {
  argv: Argv;
  cwd: string;
  env: Env;
  delegate: AppServerDelegate | undefined;
  secrets: Secrets;
  /** Records its descendants, while they can still be told by their parent. */
  noteTree(): Promise<void>;
  killTree(): Promise<void>;
  /** Runs once, after the process has ended. */
  cleanUp(): Promise<void>;
}

/** One `zcode app-server` process. */
export class AppServer {
  readonly rpc: Rpc;
  /** Resolves with the cause when the process has died or can no longer be understood. */
  readonly lost: Promise<Error>;
  readonly #options: AppServerOptions;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #exited = deferred<true>();
  #stderr = '';
  #migrating = false;
  #ready: Promise<void> | null = null;
  #closed: Promise<void> | null = null;

  constructor(options: AppServerOptions) {
    const { cwd, env, delegate } = options;
    const [program, ...args] = options.argv;
    const lost = deferred<Error>();
    const lose = (error: Error): void => {
      this.rpc.fail(error);
      lost.resolve(error);
    };
    this.#options = options;
    this.lost = lost.promise;
    this.#child = spawn(program, args, {
      cwd,
      env,
      // Its own process group, so that the whole tree can be signalled.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    // A write to a dead process; its exit says why.
    this.#child.stdin.on('error', () => {});
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT_CHARS);
    });
    const outputEnded = new Promise((resolve) => this.#child.once('close', resolve));
    this.#child.once('error', (error) => {
      this.#exited.resolve(true);
      lose(new ZcodeLostError(say('zcode-unrunnable', { cause: error.message })));
    });
    this.#child.once('exit', async (code, signal) => {
      this.#exited.resolve(true);
      await within(LAST_OUTPUT_MS, outputEnded);
      lose(
        new ZcodeLostError(
          this.#withLastWords(
            signal ? say('zcode-killed', { signal }) : say('zcode-exited', { code: String(code) }),
          ),
        ),
      );
    });
    this.rpc = new Rpc(this.#child.stdin, this.#child.stdout, {
      onNotification: (method, params) => {
        if (method !== 'startup/storageState') return delegate?.onNotification?.(method, params);
        this.#migrating = ['waiting_for_lock', 'migrating'].includes(
          StorageState.safeParse(params).data?.phase ?? '',
        );
      },
      onRequest: (method, params) => {
        const reply = FIXED_REPLIES.get(method);
        return reply ? Promise.resolve(reply) : delegate?.onRequest?.(method, params);
      },
      onFault: lose,
    });
  }

  /** Resolves once ZCode is reading. Rejects with `zcode-failed`. */
  ready(): Promise<void> {
    this.#ready ??= this.#probe();
    return this.#ready;
  }

  /** Ends the process and all that it started, politely at first, and deletes its key file. */
  close(): Promise<void> {
    this.#closed ??= this.#end().finally(this.#options.cleanUp);
    return this.#closed;
  }

  async #probe(): Promise<void> {
    const probe = this.rpc.request('runtime/capabilities', {}).then(
      () => null,
      (error: Error) => (error instanceof RpcError ? null : saidOf(error)),
    );
    let problem: Message | null | undefined;
    do problem = await within(START_LIMIT_MS, probe);
    while (problem === undefined && this.#migrating);
    if (problem === null) return;
    throw new ExecutorError(
      'zcode-failed',
      say('zcode-not-started', { cause: problem ?? say('zcode-silent', { seconds: START_LIMIT_MS / 1000 }) }),
    );
  }

  async #end(): Promise<void> {
    const { pid, stdin, stdout, stderr } = this.#child;
    await this.#options.noteTree();
    stdin.end();
    if (pid !== undefined) {
      // Windows can only find the children of a process that is still alive.
      const exited = process.platform !== 'win32' && (await within(EXIT_AFTER_EOF_MS, this.#exited.promise));
      const isAlive = (): boolean => this.#child.exitCode === null && this.#child.signalCode === null;
      if (!exited && isAlive()) {
        await signalGroup(pid, 'SIGTERM');
        if (!(await within(EXIT_AFTER_SIGTERM_MS, this.#exited.promise))) await this.#options.killTree();
      }
      if (process.platform !== 'win32') await signalGroup(pid, 'SIGKILL');
      await within(EXIT_AFTER_SIGTERM_MS, this.#exited.promise);
    }
    stdout.destroy();
    stderr.destroy();
  }

  #withLastWords(ending: Message): Message {
    const lines = this.#options.secrets.scrub(this.#stderr).split('\n');
    const said = lines.filter((line) => line.trim() !== '' && !/^\s+at /.test(line)).join(' ');
    return said ? say('zcode-last-words', { ending, said: said.slice(-STDERR_SHOWN_CHARS).trim() }) : ending;
  }
}

import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { parse } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { ExecutorError, errnoOf, messageOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import { AwakeTimer } from '../base/awake-timer.ts';
import type { Argv } from '../base/confinement.ts';

const TIME_LIMIT_MS = 600_000;
const KEPT_ERROR_CHARS = 4000;

// The agent may have written what these name. Filters stay on: a command that applies them says where it runs.
const HARDENING = [
  'core.fsmonitor=',
  `core.hooksPath=${devNull}`,
  'gc.auto=0',
  'maintenance.auto=false',
  'core.quotePath=false',
];

export interface GitSetup {
  /** As `git -C` takes it. */
  cwd: string;
  /** Its `GIT_DIR` and the like are dropped: inside a git hook they point at another repository. */
  env: Env;
  /** Added to `env`. */
  variables?: Env;
  /** Each as `git -c` takes it. */
  config?: string[];
  /** For git on the agent's files: `(argv) => confinement.offline(argv, access)`. */
  confine?: (argv: Argv) => Argv;
  signal?: AbortSignal;
}

export type GitInput = string | Buffer | AsyncIterable<Buffer>;

interface GitEnd {
  /** Null when it was killed. */
  code: number | null;
  stderr: string;
}

/** Bubblewrap, killed as it starts, leaves a child that waits for it for ever and holds our pipes. */
function endGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // As a rule the group is empty.
  }
}

/** Git with no hooks, no monitor, no network, no prompt and no replaced objects. */
export class Git {
  readonly #setup: GitSetup;

  constructor(setup: GitSetup) {
    this.#setup = setup;
  }

  /** `variables` and `config` add to this one's. The rest replaces. */
  with(more: Partial<GitSetup>): Git {
    const { variables, config = [] } = this.#setup;
    return new Git({
      ...this.#setup,
      ...more,
      variables: { ...variables, ...more.variables },
      config: [...config, ...(more.config ?? [])],
    });
  }

  /** Its output as it comes. Throws at the end if git failed, and ends git if the reader leaves. */
  async *stream(args: string[], input?: GitInput): AsyncGenerator<Buffer> {
    const { stdout, ended, kill } = this.#start(args, input);
    try {
      yield* stdout;
      const end = await ended;
      if (end.code !== 0) throw this.failure(end);
    } finally {
      kill();
    }
  }

  async bytes(args: string[], input?: GitInput): Promise<Buffer> {
    const end = await this.#run(args, input);
    if (end.code !== 0) throw this.failure(end);
    return end.stdout;
  }

  /** Less its last line break. */
  async text(args: string[], input?: GitInput): Promise<string> {
    return (await this.bytes(args, input)).toString().replace(/\n$/, '');
  }

  /** For a command whose exit code is an answer. `stdout` is as `text` gives it. */
  async attempt(args: string[], input?: GitInput): Promise<GitEnd & { stdout: string }> {
    const end = await this.#run(args, input);
    return { ...end, stdout: end.stdout.toString().replace(/\n$/, '') };
  }

  /** For a command that exits 1 to say "none", such as `rev-parse -q --verify`. */
  async lookUp(args: string[], input?: GitInput): Promise<string | null> {
    const end = await this.attempt(args, input);
    if (end.code !== 0 && end.code !== 1) throw this.failure(end);
    return end.code === 0 ? end.stdout : null;
  }

  failure({ code, stderr }: GitEnd): ExecutorError {
    const cause = stderr.trim() || (code === null ? say('git-killed') : `exit ${code}`);
    return new ExecutorError('git', say('git-failed', { folder: this.#setup.cwd, cause }));
  }

  async #run(args: string[], input?: GitInput): Promise<GitEnd & { stdout: Buffer }> {
    const { stdout, ended } = this.#start(args, input);
    const chunks: Buffer[] = [];
    stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    return { ...(await ended), stdout: Buffer.concat(chunks) };
  }

  #start(args: string[], input: GitInput = ''): { stdout: Readable; ended: Promise<GitEnd>; kill(): void } {
    const { cwd, env, variables, config = [], confine, signal } = this.#setup;
    signal?.throwIfAborted();
    const settings = [...HARDENING, ...config].flatMap((setting) => ['-c', setting]);
    const argv: Argv = ['git', '-C', cwd, '--no-replace-objects', ...settings, ...args];
    const [program, ...rest] = confine?.(argv) ?? argv;
    const inherited = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/i.test(name));
    const leadsGroup = confine !== undefined && process.platform !== 'win32';
    const child = spawn(program, rest, {
      detached: leadsGroup,
      // Windows looks for a program in the working folder first.
      cwd: parse(cwd).root,
      env: {
        ...Object.fromEntries(inherited),
        // A partial clone would fetch missing objects through a command from its config.
        GIT_ALLOW_PROTOCOL: 'none',
        GIT_TERMINAL_PROMPT: '0',
        GIT_OPTIONAL_LOCKS: '0',
        ...variables,
      },
      windowsHide: true,
    });
    if (leadsGroup) child.once('exit', () => endGroup(child.pid));
    const kill = (): void => void child.kill();
    const stop = (): void => {
      kill();
      // A filter that outlives git holds this pipe.
      child.stderr.destroy();
    };
    const timer = new AwakeTimer(TIME_LIMIT_MS, stop).run();
    signal?.addEventListener('abort', stop);
    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-KEPT_ERROR_CHARS);
    });
    const ended = new Promise<GitEnd>((resolve, reject) => {
      // A git that exits early reports its own error, but one that fed it has nobody else to tell.
      const onInputEnd = (error: unknown): unknown => error instanceof ExecutorError && reject(error);
      if (typeof input === 'string' || Buffer.isBuffer(input)) child.stdin.on('error', onInputEnd).end(input);
      else pipeline(input, child.stdin, onInputEnd);
      child.once('close', (code) => (signal?.aborted ? reject(signal.reason) : resolve({ code, stderr })));
      child.once('error', (error) =>
        reject(
          errnoOf(error) === 'ENOENT'
            ? new ExecutorError('git', say('git-missing'))
            : this.failure({ code: null, stderr: messageOf(error) }),
        ),
      );
    }).finally(() => {
      timer.pause();
      signal?.removeEventListener('abort', stop);
    });
    // Nobody waits for it if the reader leaves early.
    ended.catch(() => {});
    return { stdout: child.stdout, ended, kill };
  }
}

/** The records of a `-z` output. */
export function recordsOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function toRecords(records: Iterable<string>): string {
  return [...records].map((record) => `${record}\0`).join('');
}

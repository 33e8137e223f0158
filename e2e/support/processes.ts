import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { parseJsonLines } from './files.ts';

export type Env = Record<string, string | undefined>;

// biome-ignore lint/suspicious/noExplicitAny: tests assert the shape of what they read
export type Parsed = any;

export interface RunOptions {
  /** Added to the world's environment. `undefined` removes a variable. */
  env?: Env;
  cwd?: string;
  /** Stdin, which is closed after it. */
  input?: string | Buffer;
}

export interface Finished {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  /** Stdout, parsed. */
  readonly json: Parsed;
}

/** A process whose output is collected as it comes. */
export class Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly done: Promise<Finished>;
  stdout = '';
  stderr = '';

  constructor(args: string[], { env, cwd }: RunOptions, program = process.execPath) {
    this.child = spawn(program, args, { env, cwd });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.child.stdin.on('error', () => {});
    this.done = new Promise((resolve, reject) => {
      this.child.on('error', reject).on('close', (code, signal) => {
        const { stdout, stderr } = this;
        const get = (): Parsed => {
          if (!stdout) throw new Error(`No JSON from "${args.slice(1).join(' ')}" (exit ${code}): ${stderr}`);
          return JSON.parse(stdout);
        };
        resolve(Object.defineProperty({ code, signal, stdout, stderr }, 'json', { get }) as Finished);
      });
    });
  }

  /** The lines of stdout so far, parsed. */
  lines(): Parsed[] {
    return parseJsonLines(this.stdout);
  }

  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<Finished> {
    this.child.kill(signal);
    return this.done;
  }
}

/** A process's command line, or null if it has ended. `kill(pid, 0)` would count a zombie as alive. */
export function commandOf(pid: number): string | null {
  const { stdout } = spawnSync('ps', ['-ww', '-o', 'stat=,args=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]\S*\s+(.*)/.exec(stdout)?.[1] ?? null;
}

/**
 * The pid that we see for a process that gave its own from inside a pid namespace.
 * A namespace's number is used again once it is empty, so the command line must contain `marker`.
 */
export function visiblePid(pid: number, namespace: string | null, marker: string): number | undefined {
  if (namespace === null || namespace === readlinkSync('/proc/self/ns/pid')) return pid;
  const found = readdirSync('/proc').find((entry) => {
    try {
      return (
        /^\d+$/.test(entry) &&
        readlinkSync(`/proc/${entry}/ns/pid`) === namespace &&
        new RegExp(`^NSpid:.*\\s${pid}$`, 'm').test(readFileSync(`/proc/${entry}/status`, 'utf8')) &&
        readFileSync(`/proc/${entry}/cmdline`, 'utf8').includes(marker)
      );
    } catch {
      return false;
    }
  });
  return found === undefined ? undefined : Number(found);
}

export function isAlive(pid: number): boolean {
  return signal(pid, 0) && commandOf(pid) !== null;
}

/** Returns whether the process was there. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return pid > 1 && process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Does nothing unless `leader` led a process group that still has members. */
export function signalGroup(leader: number, name: NodeJS.Signals): void {
  try {
    process.kill(-leader, name);
  } catch {}
}

/** Of every process on the machine. */
export function commandLines(): string[] {
  return spawnSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).stdout.split('\n');
}

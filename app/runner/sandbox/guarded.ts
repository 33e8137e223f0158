import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Env } from '../../shared/paths.ts';
import { within } from '../base/awake-timer.ts';
import type { Argv } from '../base/confinement.ts';
import { signalGroup } from './process-tree.ts';

const LAST_OUTPUT_MS = 1000;

// A guard in the process group waits on a pipe from us, so the group ends even if we are killed outright.
// Node gives a child a socket, which Linux cannot open as /dev/stderr, so the output goes through a real pipe. Its
// reader has a group of its own, to pass on the last words once the others have been killed. The program starts
// only when the reader has left the group, since a quick one could end first.
const GUARDED = `
exec > >(exec 2>/dev/null 3<&-; set -m; command -p cat <&0 &)
wait "$!" 2>/dev/null
(trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" 2>&1 3<&-`;

export interface Run {
  cwd: string;
  env: Env;
  /** It starts unconfined. By default the one on `PATH`. */
  bash?: string;
  signal?: AbortSignal | undefined;
  /** Returns a promise to hold further output back. */
  onOutput(chunk: Buffer): unknown;
}

function start([program, ...args]: Argv, { cwd, env, bash = 'bash' }: Run): ChildProcess {
  const options = { cwd, env: { ...env, PWD: cwd }, windowsHide: true };
  return process.platform === 'win32'
    ? spawn(program, args, { ...options, windowsVerbatimArguments: true, stdio: ['ignore', 'pipe', 'pipe'] })
    : spawn(bash, ['-p', '-c', GUARDED, 'bash', program, ...args], {
        ...options,
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      });
}

/** Runs a program in a process group that ends with it, and with us. Null means cancelled or killed. */
export async function runGuarded(argv: Argv, run: Run): Promise<number | null> {
  if (run.signal?.aborted) return null;
  const child = start(argv, run);
  const endGroup = (): Promise<void> | undefined =>
    child.pid === undefined ? undefined : signalGroup(child.pid, 'SIGKILL');
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (chunk) => {
      const taken = run.onOutput(chunk);
      // Once it has ended, only what the pipe holds is left.
      if (!(taken instanceof Promise) || child.exitCode !== null) return;
      stream.pause();
      taken.then(() => stream.resume());
    });
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  run.signal?.addEventListener('abort', endGroup);
  try {
    await once(child, 'exit');
    if (process.platform !== 'win32') await endGroup();
    // A daemon that has left the group may hold the pipes open for ever.
    await within(LAST_OUTPUT_MS, closed);
    return run.signal?.aborted ? null : child.exitCode;
  } finally {
    run.signal?.removeEventListener('abort', endGroup);
    for (const stream of child.stdio) stream?.destroy();
  }
}

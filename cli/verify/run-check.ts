import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { VerifyResult } from '../../app/contract/changes.ts';
import { agentEnv } from '../../app/runner/base/agent-env.ts';

export type CheckResult = VerifyResult['checks'][number];

const TAIL_BYTES = 4000;
const TAIL_LINES = 40;
const LAST_OUTPUT_MS = 500;

// A guard in the check's process group waits on a pipe from us, so the group ends even if we are killed outright.
const GUARDED = `
(trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 2>&1 3<&-`;

function start(command: string, cwd: string): ChildProcess {
  const options = { cwd, env: agentEnv(process.env, { cwd, passEnv: [] }).env, windowsHide: true };
  return process.platform === 'win32'
    ? spawn(command, { ...options, shell: true, stdio: ['ignore', 'pipe', 'pipe'] })
    : spawn('/bin/sh', ['-c', GUARDED, 'sh', command], {
        ...options,
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      });
}

function endLeftovers({ pid }: ChildProcess): void {
  try {
    if (pid && process.platform !== 'win32') process.kill(-pid, 'SIGKILL');
  } catch {
    // The check has ended its own group.
  }
}

/** Runs one of the task's checks with the environment that the agent had. */
export async function runCheck(command: string, cwd: string): Promise<CheckResult> {
  const began = performance.now();
  const child = start(command, cwd);
  let output = Buffer.alloc(0);
  const keepTail = (chunk: Buffer): void => {
    output = Buffer.concat([output, chunk]).subarray(-TAIL_BYTES);
  };
  child.stdout?.on('data', keepTail);
  child.stderr?.on('data', keepTail);
  const closed = new Promise((resolve) => child.once('close', resolve));

  await once(child, 'exit');
  const durationMs = Math.round(performance.now() - began);
  endLeftovers(child);
  // A daemon that has left the group may hold the pipes open for ever.
  await Promise.race([closed, delay(LAST_OUTPUT_MS, null, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();

  const { exitCode } = child;
  const lines = stripVTControlCharacters(output.toString()).trimEnd().split(/\r?\n/);
  return { command, exitCode, durationMs, tail: exitCode === 0 ? null : lines.slice(-TAIL_LINES).join('\n') };
}

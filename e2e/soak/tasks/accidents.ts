import { setTimeout as sleep } from 'node:timers/promises';
import { Running, signal } from '../../support/processes.ts';
import type { World } from '../../support/world.ts';

const TRIES = 12;
const PAUSE_MS = 400;

/** By command line, among the host's descendants. The broker is part of the host; the shim is its other end. */
const VICTIMS = {
  zcode: /^(?!\S*bwrap).*zcode\.cjs app-server|^zcode/,
  shim: /^\S+ -p \S+\/shell\/bash /,
  command: /^sh mark\.sh \S+ command /,
  setup: /^sh mark\.sh \S+ set-up /,
  check: /^sh mark\.sh \S+ check /,
  sandbox: /^\S*bwrap /,
};

export type Victim = 'host' | keyof typeof VICTIMS;

export async function processes(): Promise<{ pid: number; parent: number; command: string }[]> {
  const { stdout } = await new Running(['-Aww', '-o', 'pid=,ppid=,args='], {}, 'ps').done;
  return [...stdout.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

async function descendants(host: number, pattern: RegExp): Promise<number[]> {
  const all = await processes();
  const family = all.filter(({ parent }) => parent === host);
  for (const member of family) family.push(...all.filter(({ parent }) => parent === member.pid));
  return family.filter(({ command }) => pattern.test(command)).map(({ pid }) => pid);
}

/** Waits a little for such a process of this world, and kills it. `pick` is from 0 to 1. */
export async function kill(world: World, victim: Victim, pick: number): Promise<boolean> {
  let host = world.hostPid();
  for (let tries = 0; tries < TRIES; tries++) {
    if (host === null || !signal(host, 0)) host = world.hostPid();
    const pids = host === null ? [] : victim === 'host' ? [host] : await descendants(host, VICTIMS[victim]);
    if (pids.length > 0 && signal(pids[Math.floor(pick * pids.length)], 'SIGKILL')) return true;
    await sleep(PAUSE_MS);
  }
  return false;
}

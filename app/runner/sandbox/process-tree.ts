import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

/**
 * Each app-server gets a random value under this name, which all that it starts inherits. Processes are found by
 * it, never by a stored pid alone, which another program may have been given since.
 */
export const TREE_MARKER = 'ZCODE_EXECUTOR_RUN';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** The pid with the time of its start, which no later process shares. */
  identity: string;
  /** The value of its marker. Null if it has none, or does not show it. */
  token: string | null;
}

const run = promisify(execFile);
const MARK = new RegExp(`${TREE_MARKER}=([\\w-]+)`);

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    // Gone by now, or another user's.
    return '';
  }
}

function listOnLinux(): ProcessRow[] {
  const boot = readProc('sys/kernel/random/boot_id').trim();
  // Most are the kernel's or another user's, and to fail at reading each costs far more than to ask first.
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && existsSync(`/proc/${name}/exe`));
  return pids.flatMap((pid) => {
    const stat = readProc(`${pid}/stat`);
    const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!stat || state === 'Z') return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid} ${boot} ${rest[16]}`,
      token: MARK.exec(readProc(`${pid}/environ`))?.[1] ?? null,
    };
  });
}

/** Reads the columns `pid`, `ppid`, `pgid`, `lstart` and `command`. */
export function parsePs(output: string): ProcessRow[] {
  return output.split('\n').flatMap((line) => {
    const [, pid, parent, group, started] =
      /^\s*(\d+)\s+(\d+)\s+(\d+)\s+((?:\S+\s+){4}\d{4})/.exec(line) ?? [];
    if (!pid) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid} ${started}`,
      token: MARK.exec(line)?.[1] ?? null,
    };
  });
}

/** Empty on Windows, which hides other processes' environments. There, children end with the host's job object. */
export async function listProcesses(): Promise<ProcessRow[]> {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux') return listOnLinux();
  const { stdout } = await run('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,lstart=,command='], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: 2 ** 28,
  });
  return parsePs(stdout);
}

/** The marked and the known processes, with their children and groups, which may show no marker. */
export function treeOf(rows: ProcessRow[], token: string, known: readonly string[]): ProcessRow[] {
  const ownGroup = rows.find((row) => row.pid === process.pid)?.group;
  const others = rows.filter((row) => row.pid !== process.pid && row.group !== ownGroup);
  const tree = new Set(others.filter((row) => row.token === token || known.includes(row.identity)));
  for (const member of tree) {
    for (const row of others) if (row.parent === member.pid || row.group === member.group) tree.add(row);
  }
  return [...tree];
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself.
  }
}

/** Kills what carries the token, until nothing is left: a process may start another while it is being killed. */
export async function killMarked(token: string, known: readonly string[] = []): Promise<void> {
  for (let round = 0; round < 50; round++) {
    const tree = treeOf(await listProcesses(), token, known);
    if (tree.length === 0) return;
    for (const { pid } of tree) signal(pid, 'SIGKILL');
    await delay(2 * round);
  }
}

/** Signals a child of this process that leads its own group, with all in that group. */
export async function signalGroup(pid: number, name: 'SIGTERM' | 'SIGKILL'): Promise<void> {
  if (process.platform !== 'win32') return signal(-pid, name);
  await run('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true }).catch(() => {});
}

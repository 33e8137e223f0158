import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

/**
 * Each app-server gets a random value under this name, which all that it starts inherits. Processes are found by
 * it, never by a stored pid, which another program may have been given since.
 */
export const TREE_MARKER = 'ZCODE_EXECUTOR_RUN';

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  marked: boolean;
}

const run = promisify(execFile);

function readProc(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    // Gone by now, or another user's.
    return '';
  }
}

function listOnLinux(mark: string): ProcessRow[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  // Most are the kernel's or another user's, and to fail at reading each costs far more than to ask first.
  const readable = pids.filter((pid) => existsSync(`/proc/${pid}/exe`));
  const marked = new Set(readable.filter((pid) => readProc(pid, 'environ').includes(mark)));
  if (marked.size === 0) return [];
  return pids.flatMap((pid) => {
    const stat = readProc(pid, 'stat');
    const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!stat || state === 'Z') return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), marked: marked.has(pid) };
  });
}

async function listWithPs(mark: string): Promise<ProcessRow[]> {
  const { stdout } = await run('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,command='], {
    maxBuffer: 2 ** 28,
  });
  return stdout.split('\n').flatMap((line) => {
    const [, pid, parent, group] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s/.exec(line) ?? [];
    return pid
      ? { pid: Number(pid), parent: Number(parent), group: Number(group), marked: line.includes(mark) }
      : [];
  });
}

/** The marked processes, and with them their children and groups, which may have cleared their environment. */
function treeOf(rows: ProcessRow[]): number[] {
  const ownGroup = rows.find((row) => row.pid === process.pid)?.group;
  const others = rows.filter((row) => row.pid !== process.pid && row.group !== ownGroup);
  const tree = new Set(others.filter((row) => row.marked));
  for (const member of tree) {
    for (const row of others) if (row.parent === member.pid || row.group === member.group) tree.add(row);
  }
  return [...tree].map((row) => row.pid);
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself.
  }
}

/** Kills what carries the token, until nothing is left: a process may start another while it is being killed. */
export async function killMarked(token: string): Promise<void> {
  // Windows has no way to read another process's environment. There, children end with the host's job object.
  if (process.platform === 'win32') return;
  const mark = `${TREE_MARKER}=${token}`;
  for (let round = 0; round < 50; round++) {
    const pids = treeOf(process.platform === 'linux' ? listOnLinux(mark) : await listWithPs(mark));
    if (pids.length === 0) return;
    for (const pid of pids) signal(pid, 'SIGKILL');
    await delay(2 * round);
  }
}

/** Signals a child of this process that leads its own group, with all in that group. */
export async function signalGroup(pid: number, name: 'SIGTERM' | 'SIGKILL'): Promise<void> {
  if (process.platform !== 'win32') return signal(-pid, name);
  await run('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true }).catch(() => {});
}

// How ZCode picks a shell and runs a command in it.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { abortable, HOME, isModern, record, script, uuid } from './folder.ts';
import type { Session } from './session.ts';

const FIXED_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin', '/opt/homebrew/bin'];
const WITHHELD = ['ELECTRON_RUN_AS_NODE', 'NODE_ENV', 'NODE_NO_WARNINGS'];
const SNAPSHOT_LIMIT_MS = 10_000;
const KILL_AFTER_MS = 1500;
const PROGRESS_MS = 250;

export interface Ran {
  /** Null if a signal ended the shell, or it never started. */
  code: number | null;
  output: string;
  /** Where a command that succeeded left the shell. */
  endedIn: string | undefined;
}

const childProcess = (): typeof import('node:child_process') =>
  process.getBuiltinModule('node:child_process');
const quoted = (text: string): string => `'${text.split("'").join(`'\\''`)}'`;
const kindOf = (path: string): string | undefined =>
  ['bash', 'zsh'].find((kind) => basename(path).includes(kind));

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A `SHELL` that does not suit is passed over in silence. Older builds keep a conversation's first choice. */
export function chooseShell(earlier: string | undefined): string {
  const { SHELL = '', PATH = '' } = process.env;
  const wanted = [...(isModern || !earlier ? [] : [earlier]), ...(kindOf(SHELL) ? [SHELL] : [])];
  const folders = [...PATH.split(delimiter).filter(Boolean), ...FIXED_FOLDERS];
  const kinds = kindOf(SHELL) === 'bash' ? ['bash', 'zsh'] : ['zsh', 'bash'];
  const found = kinds.flatMap((kind) => folders.map((folder) => join(folder, kind)));
  return [...(script().faults?.ignoreShell ? [] : wanted), ...found].find(isExecutable) ?? 'bash';
}

function environmentFor(shell: string): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !WITHHELD.includes(name));
  return { ...Object.fromEntries(kept), GIT_EDITOR: 'true', SHELL: shell };
}

/** Has a login shell save the rc file's functions and aliases. Gives the file, if one was made. */
async function takeSnapshot(shell: string): Promise<string | undefined> {
  const folder = join(HOME, '.zcode', 'cli', 'exec', 'shell-snapshots');
  const path = join(folder, `snapshot-${kindOf(shell)}-${uuid()}.sh`);
  const rcFile = join(HOME, `.${kindOf(shell)}rc`);
  const restorePath = `export PATH=${quoted(process.env.PATH ?? '')}`;
  const lines = [
    `SNAPSHOT_FILE=${quoted(path)}`,
    ...(existsSync(rcFile) ? [`source ${quoted(rcFile)} < /dev/null`] : []),
    `{ typeset -f; alias; printf '%s\\n' ${quoted(restorePath)}; } >| "$SNAPSHOT_FILE"`,
  ];
  const args = ['-c', '-l', lines.join('\n')];
  mkdirSync(folder, { recursive: true });
  process.once('exit', () => rmSync(path, { force: true }));
  record('shell', { purpose: 'snapshot', file: shell, args, cwd: process.cwd() });
  const options = { env: environmentFor(shell), timeout: SNAPSHOT_LIMIT_MS };
  const failure = await new Promise((resolve) => childProcess().execFile(shell, args, options, resolve));
  return failure ? undefined : path;
}

const snapshots = new Map<string, Promise<string | undefined>>();

async function argumentsFor(shell: string, command: string, cwdFile: string | undefined): Promise<string[]> {
  if (!snapshots.has(shell))
    snapshots.set(
      shell,
      takeSnapshot(shell).catch(() => undefined),
    );
  const snapshot = await snapshots.get(shell);
  const capture = cwdFile
    ? [
        '__zcode_status=$?',
        `[ "$__zcode_status" -ne 0 ] || pwd -P > ${quoted(cwdFile)}`,
        'exit "$__zcode_status"',
      ]
    : [];
  const body = [command, ...capture].join('\n');
  return snapshot && existsSync(snapshot)
    ? ['-c', `. ${quoted(snapshot)} 2>/dev/null || true\n${body}`]
    : ['-c', '-l', body];
}

function signalGroup(leader: number | undefined, name: NodeJS.Signals): void {
  try {
    if (leader) process.kill(-leader, name);
  } catch {}
}

function capturedCwd(cwdFile: string): string | undefined {
  try {
    return realpathSync(readFileSync(cwdFile, 'utf8').replace(/\n$/, ''));
  } catch {
    return undefined;
  }
}

/**
 * Resolves once the shell is spawned. The command is over when the shell exits, whatever it left running.
 * Without `onProgress` it is a background command, whose directory is not captured.
 */
export async function startCommand(
  session: Session,
  command: string,
  signal: AbortSignal,
  onProgress?: (pid: number | undefined, output: string) => void,
): Promise<{ ran: Promise<Ran> }> {
  const shell = session.stored.shell ?? 'bash';
  const temp = process.getBuiltinModule('node:os').tmpdir();
  const cwdFile = join(temp, `zcode-${uuid()}-cwd`);
  const args = await argumentsFor(shell, command, onProgress && cwdFile);
  signal.throwIfAborted();
  const outputFolder = mkdtempSync(join(temp, 'zcode-bash-'));
  const outputFile = join(outputFolder, 'stdout.log');
  const descriptor = openSync(outputFile, 'a');
  const cwd = session.shellCwd;
  record('shell', { purpose: 'command', file: shell, args, cwd });
  const child = childProcess().spawn(shell, args, {
    cwd,
    env: environmentFor(shell),
    detached: true,
    stdio: ['ignore', descriptor, descriptor],
  });
  closeSync(descriptor);

  let output = '';
  const readOutput = (): void => {
    const now = existsSync(outputFile) ? readFileSync(outputFile, 'utf8') : output;
    if (now !== output) onProgress?.(child.pid, now);
    output = now;
  };
  const exited = abortable<number | Error | null>(signal, (resolve) => {
    const timer = setInterval(readOutput, PROGRESS_MS);
    child.on('error', resolve).on('exit', resolve);
    return () => {
      clearInterval(timer);
      if (!signal.aborted) return;
      signalGroup(child.pid, 'SIGTERM');
      setTimeout(signalGroup, KILL_AFTER_MS, child.pid, 'SIGKILL').unref();
    };
  });
  const ran = exited
    .then((code): Ran => {
      if (code instanceof Error) return { code: null, output: code.message, endedIn: undefined };
      readOutput();
      return { code, output, endedIn: capturedCwd(cwdFile) };
    })
    .finally(() => {
      for (const path of [outputFolder, cwdFile]) rmSync(path, { recursive: true, force: true });
    });
  return { ran };
}

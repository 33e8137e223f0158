// What the tools really do. Each returns its output, or throws what the model is told.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { delay, script } from './folder.ts';
import type { Json } from './records.ts';
import type { Session } from './session.ts';
import { type Ran, startCommand } from './shell.ts';
import type { Call } from './tool-calls.ts';
import { type RunningTurn, runJob } from './turn.ts';

const TIMEOUT_MS = 120_000;
const OVERRAN = 'The command passed its timeout, and goes on in the background.';

export interface Effect {
  content: string;
  /** How a command fared. ZCode reports one that failed as a successful call, and says so only here. */
  command?: { status: 'completed' | 'failed' | 'backgrounded'; exitCode?: number | null };
}

function edit(path: string, input: Json): string {
  const [first = '', ...rest] = readFileSync(path, 'utf8').split(String(input.old_string));
  if (rest.length === 0) throw new Error('String to replace not found in file.');
  if (rest.length > 1 && !input.replace_all) throw new Error(`Found ${rest.length} matches of the string.`);
  writeFileSync(path, [first, ...rest].join(String(input.new_string)));
  return `The file ${path} has been updated.`;
}

function inBackground(session: Session, ran: Promise<Ran>, content: string): Effect {
  runJob(session, { background: [{ say: 'The background command has ended.' }] }, ran);
  return { content, command: { status: 'backgrounded' } };
}

async function bashInBackground({ session }: RunningTurn, { input }: Call): Promise<Effect> {
  const { ran } = await startCommand(session, String(input.command), session.closed.signal);
  return inBackground(session, ran, 'The command runs in the background.');
}

async function bash({ session, signal }: RunningTurn, { toolCallId, input }: Call): Promise<Effect> {
  // Only until its time-out does the command belong to the turn.
  const ownStop = new AbortController();
  const stop = (): void => ownStop.abort(signal.reason);
  signal.addEventListener('abort', stop);
  const stops = AbortSignal.any([ownStop.signal, session.closed.signal]);
  const { ran } = await startCommand(session, String(input.command), stops, (pid, output) =>
    session.emit('tool.updated', { kind: 'progress', toolCallId, pid, stdoutTail: output.slice(-200) }),
  );
  const finished = new AbortController();
  const inTime = await Promise.race([
    ran,
    delay(Number(input.timeout ?? TIMEOUT_MS), finished.signal),
  ]).finally(() => {
    finished.abort();
    signal.removeEventListener('abort', stop);
  });
  if (!inTime) return inBackground(session, ran, OVERRAN);
  const { code, output, endedIn = session.shellCwd } = inTime;
  if (code !== 0)
    return { content: `Exit code ${code}\n${output}`, command: { status: 'failed', exitCode: code } };
  const { workspacePath } = session.stored.workspace;
  const stayedInside = `${endedIn}/`.startsWith(`${workspacePath}/`);
  session.shellCwd = stayedInside ? endedIn : workspacePath;
  const content = stayedInside ? output : `${output}\nShell cwd was reset to ${workspacePath}`;
  return { content, command: { status: 'completed', exitCode: 0 } };
}

export async function applyTool(turn: RunningTurn, call: Call): Promise<Effect> {
  if (call.step.overruns) return { content: OVERRAN, command: { status: 'backgrounded' } };
  if (call.step.inert || script().inert) return { content: '' };
  if (call.toolName !== 'Bash') return { content: applyOtherTool(turn, call) };
  return call.input.run_in_background ? bashInBackground(turn, call) : bash(turn, call);
}

function applyOtherTool({ session }: RunningTurn, { toolName, input }: Call): string {
  const given = String(input.file_path);
  // Joined, not normalised: the kernel decides what `..` means after a symlink.
  const path = isAbsolute(given) ? given : `${session.shellCwd}/${given}`;
  switch (toolName) {
    case 'Write':
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, String(input.content));
      return `File created successfully at: ${path}`;
    case 'Edit':
      return edit(path, input);
    case 'Read':
      return readFileSync(path, 'utf8');
    case 'TodoWrite':
      session.stored.todos = [input.todos].flat();
      return 'Todos have been modified.';
    default:
      return '';
  }
}

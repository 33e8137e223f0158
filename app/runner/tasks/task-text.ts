import type { Params } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { say } from '../../contract/say.ts';
import type { Secrets } from '../base/secrets.ts';
import type { TaskRecord } from '../journal/task-record.ts';
import type { Session } from '../sessions/session.ts';
import { readTaskFile } from '../sessions/task-file.ts';
import { parseTaskHeader } from '../workspace/task-header.ts';

const TITLE_CHARS = 72;

/** A task file that has all that a task needs. */
export interface TaskText {
  /** All of it, header included. */
  source: string;
  body: string;
  scope: string[];
  setup: string[];
  checks: string[];
}

/** `name` is for messages. */
function parseTaskText(text: string, name: string): TaskText {
  const { body, scope, setup, checks } = parseTaskHeader(text, name);
  if (!scope || !checks?.length)
    throw new ExecutorError('task-header', say('task-lacks-key', { name, key: scope ? 'checks' : 'scope' }));
  if (body === '') throw new ExecutorError('task-header', say('task-lacks-text', { name }));
  return { source: text, body, scope, setup, checks };
}

export function readTaskText(source: Params<'run'>['task']): TaskText {
  if ('path' in source) return parseTaskText(readTaskFile(source.path), source.path);
  const limit = LIMITS.taskFileBytes / 1024;
  if (Buffer.byteLength(source.text) > LIMITS.taskFileBytes)
    throw new ExecutorError('limit', say('task-file-too-long', { path: 'stdin', limit }));
  return parseTaskText(source.text, 'stdin');
}

/** Keeps it outside the worktree, where the agent cannot change it. Returns its hash. */
export function storeTaskText({ folder }: Session, { source }: TaskText, secrets: Secrets): string {
  folder.prepare();
  return folder.saveTask(secrets.scrub(source));
}

export function storedTaskText(session: Session, { taskSha256 }: TaskRecord): TaskText {
  const source = session.readTask(taskSha256);
  const { id } = session.entry;
  if (source === null) throw new ExecutorError('task-header', say('task-text-lost', { id }));
  return parseTaskText(source, id);
}

/** Its first line, less the marks of a heading, and cut at a word if it is too long for a commit's subject. */
export function titleOf({ body }: TaskText): string {
  const line = (body.split('\n')[0] ?? '').replace(/^#+\s+|\s+#+$/g, '').trim();
  const chars = [...line];
  if (chars.length <= TITLE_CHARS) return line;
  return `${chars
    .slice(0, TITLE_CHARS - 1)
    .join('')
    .replace(/\s+\S{0,20}$/, '')}…`;
}

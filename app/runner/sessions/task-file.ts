import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { say } from '../../contract/say.ts';
import type { Instruction } from '../journal/events.ts';
import { parseTaskHeader, storedHeaderOf } from '../workspace/task-header.ts';
import type { Delivery } from './queue-files.ts';

/** The text of a task file whose header is sound. */
export function readTaskFile(path: string): string {
  const stats = isAbsolute(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) throw new ExecutorError('usage', say('task-file-missing', { path }));
  if (stats.size > LIMITS.taskFileBytes)
    throw new ExecutorError('limit', say('task-file-too-long', { path, limit: LIMITS.taskFileBytes / 1024 }));
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const problem = error instanceof TypeError ? 'task-file-not-utf8' : 'task-file-unreadable';
    throw new ExecutorError('usage', say(problem, { path }));
  }
  parseTaskHeader(text, path);
  return text;
}

/** Scope and checks come from the task's snapshot, which the agent cannot change. */
export function instructionOf(
  { text, intent, task, taskSha256 }: Delivery,
  readTask: (sha256: string) => string | null,
): Instruction {
  const { scope, checks } = storedHeaderOf((taskSha256 && readTask(taskSha256)) ?? '');
  return { text, intent, task, taskSha256, scope, checks };
}

export function resumePrompt(text: string, steers: string[]): string {
  return [
    'Your work on the request below was interrupted. Check what is already done, then continue with the rest. Do not start over.',
    text,
    ...steers.map((steer) => `Added later:\n${steer}`),
  ].join('\n\n');
}

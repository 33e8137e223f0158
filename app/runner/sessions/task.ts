import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { NewQueueItem, RunFolder } from '../store/run-folder.ts';
import { parseTaskHeader, storedHeaderOf, type TaskHeader } from '../workspace/task-header.ts';

type Message = Pick<NewQueueItem, 'dispatchId' | 'text' | 'task' | 'taskSha256'>;

/** The text of a task file whose header is sound. */
export function readTaskFile(path: string): string {
  const stats = isAbsolute(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile())
    throw new ExecutorError(
      'usage',
      `The task file ${path} is not a regular file. Give --task the path of one that exists.`,
    );
  if (stats.size > LIMITS.taskFileBytes) {
    throw new ExecutorError(
      'limit',
      `The task file ${path} is over ${LIMITS.taskFileBytes / 1024} KiB. Move the bulk into files that it points to.`,
    );
  }
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const problem =
      error instanceof TypeError
        ? 'is not UTF-8 text. Save it as UTF-8'
        : 'cannot be read. Check its permissions';
    throw new ExecutorError('usage', `The task file ${path} ${problem}.`);
  }
  parseTaskHeader(text, path);
  return text;
}

/** What a send or steer event says. Scope and checks come from the snapshot, which the agent cannot change. */
export function messageFields(
  folder: RunFolder,
  { dispatchId, text, task, taskSha256 }: Message,
): Message & Partial<TaskHeader> {
  const snapshot = taskSha256 ? folder.readTask(taskSha256) : null;
  return {
    text,
    task,
    taskSha256: taskSha256 ?? undefined,
    ...(snapshot !== null && storedHeaderOf(snapshot)),
    dispatchId,
  };
}

export function resumePrompt(text: string, steers: string[]): string {
  return [
    'Your work on the request below was interrupted. Check what is already done, then continue with the rest. Do not start over.',
    text,
    ...steers.map((steer) => `Added later:\n${steer}`),
  ].join('\n\n');
}

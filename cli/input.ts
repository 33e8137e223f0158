import { resolve } from 'node:path';
import { ExecutorError } from '../app/contract/errors.ts';
import { LIMITS } from '../app/contract/limits.ts';
import { expandHome, homeOf } from '../app/shared/paths.ts';
import { usageError } from './command.ts';

/** Names one call, so that the host knows it again if its reply is lost. */
export function newCallId(): string {
  return `d_${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`;
}

export function pathOf(typed: string): string {
  return resolve(expandHome(typed, homeOf(process.env)));
}

export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LIMITS.messageBytes) {
      const limit = `${LIMITS.messageBytes / 2 ** 20} MiB`;
      throw new ExecutorError(
        'limit',
        `The message is over ${limit}. Put it in a file in the worktree, and name that file.`,
      );
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw usageError('The message on stdin is not UTF-8 text. Save it as UTF-8, and send it again.');
  }
}

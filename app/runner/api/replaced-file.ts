import { isUtf8 } from 'node:buffer';
import { readFile, realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { errnoOf } from '../../contract/errors.ts';
import { isInside } from '../../shared/paths.ts';
import { pathOfCall } from '../journal/tool-calls.ts';
import type { Handler } from './context.ts';

const SHOWN_BYTES = 2 ** 20;

/** Null when the request would make a new file. Asking to write a file must not be a way to have it read out. */
export const replacedFile: Handler<'replacedFile'> = async ({ sessions, secrets }, { id, requestId }) => {
  const { entry, requests } = sessions.get(id);
  const request = requests.find(requestId);
  const given = request?.kind === 'permission' ? pathOfCall(request.input) : null;
  if (given === null) return null;
  try {
    const path = await realpath(resolve(entry.cwd, given));
    const stats = await stat(path);
    const isShown =
      stats.isFile() && stats.size <= SHOWN_BYTES && isInside(entry.worktreeRoot ?? entry.cwd, path);
    const bytes = isShown ? await readFile(path) : null;
    return { bytes: stats.size, text: bytes && isUtf8(bytes) ? secrets.scrub(bytes.toString()) : null };
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return null;
    throw error;
  }
};

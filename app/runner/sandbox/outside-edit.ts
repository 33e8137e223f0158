import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';

const file_path = z.string();

export const FileChange = z.union([
  z.object({
    file_path,
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  z.object({ file_path, content: z.string() }),
]);
export type FileChange = z.infer<typeof FileChange>;

/** One character for each byte, so that a file which is not UTF-8 keeps all that the edit does not touch. */
function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function edited(before: string, change: Exclude<FileChange, { content: string }>): string {
  const lineEnd = before.includes('\r\n') ? '\r\n' : '\n';
  const asInFile = (text: string): string => asBytes(text).replace(/\r?\n/g, lineEnd);
  if (change.old_string === '') {
    if (before !== '') throw new Error('old_string is empty, but the file is not');
    return asBytes(change.new_string);
  }
  const parts = before.split(asInFile(change.old_string));
  if (parts.length === 1) throw new Error('old_string was not found in the file');
  if (parts.length > 2 && !change.replace_all) throw new Error('old_string occurs more than once');
  return parts.join(asInFile(change.new_string));
}

/** Does what ZCode's Write or Edit would. What it throws is for the agent to read. */
export function makeChange(path: string, change: FileChange): void {
  const bytes =
    'content' in change
      ? asBytes(change.content)
      : edited(existsSync(path) ? readFileSync(path, 'latin1') : '', change);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes, 'latin1');
}

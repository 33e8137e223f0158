import { accessSync, constants, lstatSync, type Stats } from 'node:fs';
import { type Git, recordsOf, toRecords } from '../run-git.ts';

// A file's name need not be UTF-8. On its way from git back to git it is "raw": one character for each byte.

export async function rawRecords(git: Git, args: string[], input: string[] = []): Promise<string[]> {
  return recordsOf((await git.bytes(args, rawInput(input))).toString('latin1'));
}

export function rawInput(records: string[]): Buffer {
  return Buffer.from(toRecords(records), 'latin1');
}

export function readable(rawPath: string): string {
  return Buffer.from(rawPath, 'latin1').toString();
}

export function toRaw(path: string): string {
  return Buffer.from(path).toString('latin1');
}

function bytesOf(topLevel: string, rawPath: string): Buffer {
  return Buffer.concat([Buffer.from(`${topLevel}/`), Buffer.from(rawPath, 'latin1')]);
}

function isReadable(topLevel: string, rawPath: string): boolean {
  try {
    accessSync(bytesOf(topLevel, rawPath), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Null when nothing is there. */
export function statRaw(topLevel: string, rawPath: string): Stats | null {
  try {
    return lstatSync(bytesOf(topLevel, rawPath), { throwIfNoEntry: false }) ?? null;
  } catch {
    // A folder on the way is now a file.
    return null;
  }
}

/** Whether a raw path is a link or a readable file. One below a link is not in the worktree, though its path leads to it. */
export function isFileIn(topLevel: string): (rawPath: string) => boolean {
  const folders = new Map([['', true]]);
  const liesInFolder = (path: string): boolean => {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    const isFolder =
      folders.get(folder) ?? (statRaw(topLevel, folder)?.isDirectory() === true && liesInFolder(folder));
    folders.set(folder, isFolder);
    return isFolder;
  };
  return (path) => {
    const stats = statRaw(topLevel, path);
    return (
      Boolean(stats?.isSymbolicLink() || (stats?.isFile() && isReadable(topLevel, path))) &&
      liesInFolder(path)
    );
  };
}

import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from './git-run.ts';
import { type Fingerprint, GITLINK_MODE, modeOf, statOrNull } from './git-status.ts';

// Without these, git runs programs that the repository names. Past the threshold a file counts as binary.
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=all', '--no-renames'];
const DIFF_CONFIG = ['core.bigFileThreshold=8m', 'core.quotePath=false', 'core.ignoreStat=false'];
const C_ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** A path from the top level, and the committed content to compare the file with. */
export interface Comparison {
  path: string;
  committed: Fingerprint;
}

export interface LineCounts {
  added: number | null;
  removed: number | null;
}

export function emptyTreeOf(repository: Repository): string {
  return createHash(repository.hashAlgorithm).update('tree 0\0').digest('hex');
}

export async function countLines(
  repository: Repository,
  files: Comparison[],
): Promise<Map<string, LineCounts>> {
  const output = await diff(repository, files, ['--numstat', '-z']);
  const count = (text?: string): number | null => (text === '-' ? null : Number(text));
  const records = [...output.matchAll(/(\d+|-)\t(\d+|-)\t([^\0]+)\0/g)];
  return new Map(
    records.map(([, added, removed, path = '']) => [path, { added: count(added), removed: count(removed) }]),
  );
}

/** Each file's hunks, from the first `@@`. */
export async function readHunks(repository: Repository, files: Comparison[]): Promise<Map<string, string>> {
  const output = await diff(repository, files, ['--patch', '--no-prefix']);
  const hunks = new Map<string, string>();
  for (const section of output.split(/(?<=^|\n)diff --git /).slice(1)) {
    const nameTwice = section.slice(0, section.indexOf('\n'));
    const path = unquote(nameTwice.slice(0, (nameTwice.length - 1) / 2));
    const start = section.indexOf('\n@@');
    // A file that became a symlink has two sections.
    if (start !== -1) hunks.set(path, (hunks.get(path) ?? '') + section.slice(start + 1));
  }
  return hunks;
}

function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (C_ESCAPES[code] ?? code),
    );
}

/** Diffs through throwaway indexes that list only `files`, so the real one is untouched and new files show. */
async function diff(repository: Repository, files: Comparison[], format: string[]): Promise<string> {
  const emptyTree = emptyTreeOf(repository);
  const known: string[] = [];
  const fresh: string[] = [];
  for (const { path, committed } of files) {
    const stats = statOrNull(join(repository.topLevel, path));
    if (committed && !committed.startsWith(GITLINK_MODE)) known.push(`${committed}\t${path}\0`);
    // Any id will do: an entry without a time makes git read the file.
    else if (stats?.isFile() || stats?.isSymbolicLink())
      fresh.push(`${modeOf(stats)} ${emptyTree}\t${path}\0`);
  }
  const folder = await mkdtemp(join(tmpdir(), 'zcode-executor-diff-'));
  const run = async (entries: string[], command: string, ...against: string[]): Promise<string> => {
    if (entries.length === 0) return '';
    const indexFile = join(folder, command);
    const config = DIFF_CONFIG.flatMap((setting) => ['-c', setting]);
    await repository.git([...config, 'update-index', '-z', '--index-info'], {
      indexFile,
      input: entries.join(''),
    });
    return repository.git([...config, command, ...DIFF_FLAGS, ...format, ...against], { indexFile });
  };
  try {
    return (await run(known, 'diff-files')) + (await run(fresh, 'diff-index', emptyTree));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

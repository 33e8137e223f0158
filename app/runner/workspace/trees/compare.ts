import type { ChangedFile } from '../../../contract/changes.ts';
import type { Snapshot, TreePair } from '../../../contract/trees.ts';
import type { Repository } from '../repository.ts';
import { recordsOf } from '../run-git.ts';
import { rawInput, rawRecords, readable } from './raw-paths.ts';

const DIFF = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
// Past the threshold a file counts as binary. Past the limit, only files that moved unchanged are found.
const READING = ['-c', 'core.bigFileThreshold=64m', ...DIFF, '--find-renames', '-l3000'];
const PATHSPEC_CHARS = 24_000;
const STATUS_OF_LETTER: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** A path's mode and object in each of two trees, as `update-index --index-info` takes them. Mode 0 is no file. */
export interface EntryChange {
  before: string;
  after: string;
}

/** By raw path. It reads no file's content, and finds no renames. */
export async function changedEntries(
  { git }: Repository,
  { from, to }: TreePair,
): Promise<Map<string, EntryChange>> {
  const records = from === to ? [] : await rawRecords(git, [...DIFF, '-z', '--no-renames', from, to]);
  const changes = new Map<string, EntryChange>();
  for (let at = 0; at < records.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (records[at] ?? '').slice(1).split(' ');
    changes.set(records[at + 1] ?? '', { before: `${oldMode} ${oldId}`, after: `${newMode} ${newId}` });
  }
  return changes;
}

/** `tree` with these raw paths set to these modes and objects. */
export async function withEntries(
  repository: Repository,
  tree: string,
  entries: [string, string][],
): Promise<string> {
  if (entries.length === 0) return tree;
  const input = rawInput(entries.map(([path, entry]) => `${entry}\t${path}`));
  return repository.rewrite(tree, (git) => git.text(['update-index', '-z', '--index-info'], input));
}

/** What differs, by path from the top level, with renames found and lines counted. */
export async function compareTrees({ git }: Repository, { from, to }: TreePair): Promise<ChangedFile[]> {
  if (from === to) return [];
  const records = recordsOf(await git.text([...READING, '-z', '--raw', '--numstat', from, to])).reverse();
  const files: ChangedFile[] = [];
  const take = (): string => records.pop() ?? '';
  while (records.at(-1)?.startsWith(':')) {
    const [oldMode = '', newMode = '', , , letters = ''] = take().slice(1).split(' ');
    const status = STATUS_OF_LETTER[letters.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' ? { oldPath: take() } : {};
    const isOrdinary =
      oldMode === newMode ? newMode.startsWith('100') : [oldMode, newMode].sort().join() === '000000,100644';
    files.push({
      path: take(),
      status,
      ...oldPath,
      added: 0,
      removed: 0,
      ...(isOrdinary ? {} : { oldMode, newMode }),
    });
  }
  // The counts follow, in the same order. A rename's two paths are records of their own.
  for (const file of files) {
    const [added, removed] = take().split('\t');
    if (file.status === 'renamed') records.length -= 2;
    file.added = added === '-' ? null : Number(added);
    file.removed = removed === '-' ? null : Number(removed);
  }
  return files;
}

/** The patch as `git apply` takes it, whatever the user's `diff.*` settings. `first` are the files to put first. */
export async function* streamPatch(
  { git }: Repository,
  { from, to }: TreePair,
  { first = [], only = false }: { first?: Pick<ChangedFile, 'path' | 'oldPath'>[]; only?: boolean } = {},
): AsyncGenerator<Buffer> {
  const patchOf = (magic: string, paths: string[]): AsyncGenerator<Buffer> =>
    git.stream([...READING, '--patch', from, to, '--', ...paths.map((path) => `:(top,${magic})${path}`)]);
  const paths: string[] = [];
  for (const { path, oldPath } of first) {
    // A command line has a limit. The files past it come with the rest.
    if (paths.join().length + 30 * paths.length > PATHSPEC_CHARS) break;
    paths.push(...(oldPath === undefined ? [path] : [oldPath, path]));
  }
  if (paths.length > 0) yield* patchOf('literal', paths);
  if (!only) yield* patchOf('literal,exclude', paths);
}

const MARKER = '(<{7}|>{7})( |\r?$)';

/** The files that gained a line of `<<<<<<<` or `>>>>>>>`. A line of `=======` may underline a heading. */
export async function filesWithConflictMarkers(
  { git }: Repository,
  { from, to }: TreePair,
): Promise<string[]> {
  const flags = ['--patch', '--unified=0', '--no-prefix', `-G^${MARKER}`];
  const patch = from === to ? '' : await git.text([...READING, ...flags, from, to]);
  return patch
    .split(/(?:^|\n)diff --git /)
    .filter((section) => new RegExp(`^\\+${MARKER}`, 'm').test(section))
    .map((section) => /^\+\+\+ (.*?)\t?$/m.exec(section)?.[1] ?? '');
}

/** Where two looks at a worktree differ, also in what their trees lack. */
export async function pathsBetween(
  repository: Repository,
  before: Snapshot,
  after: Snapshot,
): Promise<string[]> {
  const besideTree = ({ nested, stranded, overflow, submodules }: Snapshot): Map<string, string> =>
    new Map([
      ...[...nested, ...stranded, ...overflow.map(({ path }) => path)].map((path) => [path, ''] as const),
      ...Object.entries(submodules).map(([path, { to }]) => [path, to] as const),
    ]);
  const [was, is] = [besideTree(before), besideTree(after)];
  const inTree = await changedEntries(repository, { from: before.tree, to: after.tree });
  const beside = [...new Set([...was.keys(), ...is.keys()])].filter((path) => was.get(path) !== is.get(path));
  return [
    ...[...inTree.keys()].map(readable),
    ...beside,
    ...(before.branch === after.branch ? [] : ['.git/HEAD']),
  ];
}

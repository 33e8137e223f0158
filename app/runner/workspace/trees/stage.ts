import { GITLINK_MODE, type Overflow } from '../../../contract/trees.ts';
import type { Git } from '../run-git.ts';
import { findOverflow } from './overflow.ts';
import type { Pin } from './pin.ts';
import { isFileIn, rawInput, rawRecords, readable, statRaw } from './raw-paths.ts';
import type { SideFolder } from './side-folder.ts';

export interface Staging extends Pick<Pin, 'present' | 'hasSubmodules'> {
  topLevel: string;
  /** Its files count even if they are ignored. */
  head: string | null;
  /** So do these, as raw paths. */
  forced: Promise<string[]>;
}

export interface Staged {
  tree: string;
  /** Those whose folder exists. */
  submodules: string[];
  /** Repositories that lie in the worktree and are no submodules. The tree lacks them. */
  nested: string[];
  /** New files that it lacks too. */
  unreadable: string[];
  overflow: Overflow[];
  /** How many paths were looked at. */
  touched: number;
}

interface Entry {
  path: string;
  /** The index against HEAD, and the file against the index, in the letters of `git status`. */
  staged: string;
  onDisk: string;
  /** HEAD's mode and object. */
  committed: string;
}

async function readStatus(git: Git): Promise<{ entries: Entry[]; untracked: string[] }> {
  // To look inside a submodule, git would obey that repository's config.
  const flags = [
    '--porcelain=v2',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=dirty',
  ];
  const entries: Entry[] = [];
  const untracked: string[] = [];
  for (const record of await rawRecords(git, ['status', ...flags])) {
    const fields = record.split(' ');
    const [staged = '', onDisk = ''] = fields[1] ?? '';
    if (fields[0] === '?') untracked.push(record.slice(2));
    else if (fields[0] === '1')
      entries.push({
        path: fields.slice(8).join(' '),
        staged,
        onDisk,
        committed: `${fields[3]} ${fields[6]}`,
      });
    else if (fields[0] === 'u')
      entries.push({
        path: fields.slice(10).join(' '),
        staged: 'U',
        onDisk: 'U',
        committed: `${fields[4]} ${fields[8]}`,
      });
  }
  return { entries, untracked };
}

async function ignoredAmong(git: Git, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // With `./`, no name reads as pathspec magic.
  const input = rawInput(paths.map((path) => `./${path}`));
  const answers = await git.attempt(['check-ignore', '--no-index', '-z', '--stdin', '-v', '-n'], input);
  if (answers.code !== 0 && answers.code !== 1) throw git.failure(answers);
  // Four fields for each path, in order. The third is the pattern that decided.
  const fields = answers.stdout.split('\0');
  return paths.filter((_, index) => /^[^!]/.test(fields[4 * index + 2] ?? ''));
}

async function submodulesIn(git: Git): Promise<string[]> {
  const records = await rawRecords(git, ['ls-files', '-z', '--stage']);
  return records
    .filter((record) => record.startsWith(GITLINK_MODE))
    .map((record) => record.slice(record.indexOf('\t') + 1));
}

/** Brings the index to what `git add -A --sparse` would make of the files, whatever earlier looks left in it. */
export async function stage(side: SideFolder, staging: Staging): Promise<Staged> {
  const { git } = side;
  const { topLevel, head, forced } = staging;
  side.setHead(head);
  const [{ entries, untracked }, alsoTracked] = await Promise.all([readStatus(git), forced]);
  const isFile = isFileIn(topLevel);
  // In a sparse checkout, a missing file that was never there was not deleted.
  const present = staging.present && new Set(staging.present);
  const nested = new Set(untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)));
  const toRead = new Set([...untracked, ...alsoTracked].filter(isFile));
  const unreadable = untracked.filter((path) => !toRead.has(path) && statRaw(topLevel, path)?.isFile());
  const added = new Set(toRead);
  const toDrop = new Set<string>();
  const asCommitted: string[] = [];

  for (const { path, staged, onDisk, committed } of entries) {
    const stats = statRaw(topLevel, path);
    const isSubmodule = committed.startsWith(GITLINK_MODE) && stats?.isDirectory();
    if (isSubmodule && statRaw(topLevel, `${path}/.git`)) {
      nested.delete(path);
      asCommitted.push(`${committed}\t${path}`);
      toRead.add(path);
    } else if (isSubmodule || (!stats && present?.has(path) === false))
      asCommitted.push(`${committed}\t${path}`);
    else if (isFile(path)) {
      if (onDisk !== '.' || staged === 'D') toRead.add(path);
      if (staged === 'A' || onDisk === 'A') added.add(path);
      else added.delete(path);
    } else if (onDisk !== '.' && staged !== 'D') toDrop.add(path);
  }

  // A new file that an earlier look took in may be ignored by now.
  const exempt = new Set([...untracked, ...alsoTracked]);
  for (const path of await ignoredAmong(
    git,
    [...added].filter((path) => !exempt.has(path)),
  )) {
    added.delete(path);
    toDrop.add(path);
  }
  const { overflow, leftOut } = await findOverflow(
    new Map([...added].map((path) => [path, statRaw(topLevel, path)?.size ?? 0])),
    async () => (head ? rawRecords(git, ['ls-tree', '-d', '-r', '-z', '--name-only', head]) : []),
  );
  for (const path of leftOut) toDrop.add(path);
  for (const path of toDrop) toRead.delete(path);

  const update = async (flags: string[], records: string[]): Promise<void> => {
    if (records.length > 0) await git.text(['update-index', '-z', ...flags], rawInput(records));
  };
  await update(['--force-remove', '--stdin'], [...toDrop]);
  await update(['--index-info'], asCommitted);
  await update(['--add', '--remove', '--replace', '--stdin'], [...toRead].sort());
  const tree = await git.text(['write-tree', '--missing-ok']);
  const mayHaveSubmodules = staging.hasSubmodules || statRaw(topLevel, '.gitmodules') !== null;
  const submodules = (mayHaveSubmodules ? await submodulesIn(git) : []).filter((path) =>
    statRaw(topLevel, path)?.isDirectory(),
  );
  return {
    tree,
    submodules: submodules.map(readable),
    nested: [...nested].map(readable),
    unreadable: unreadable.map(readable),
    overflow,
    touched: toRead.size + toDrop.size,
  };
}

import { join } from 'node:path';
import {
  GITLINK_MODE,
  type HashBaseline,
  type Snapshot,
  type TreeBaseline,
  type TreePair,
} from '../../../contract/trees.ts';
import type { Repository } from '../repository.ts';
import { findBases, forkOf, tipsOf, withBaseChanges } from './base.ts';
import { changedEntries, withEntries } from './compare.ts';
import type { Left } from './leftovers.ts';
import { isFileIn, rawRecords, readable, statRaw, toRaw } from './raw-paths.ts';

export async function baselineOf(
  repository: Repository,
  snapshot: Snapshot,
  knownBases?: string[],
): Promise<TreeBaseline> {
  const { tree, head, branch } = snapshot;
  const bases = knownBases ?? (head ? await findBases(repository, head, branch) : []);
  const fork = await forkOf(repository, head, bases);
  const baseline: TreeBaseline = { kind: 'tree', ...snapshot, from: tree, inherited: [], bases, fork };
  return { ...baseline, fork: await forkNow(repository, baseline, snapshot) };
}

/** What a merge would build on. In their own checkout, what the user has committed is theirs. */
export async function groundOf(
  repository: Repository,
  { fork, head }: TreeBaseline,
  isLinked: boolean,
): Promise<string> {
  return (isLinked ? fork : null) ?? head ?? repository.emptyTree();
}

/** Moves the start back to before whatever other agents left that is still there, and that the base lacks. */
export async function lessLeftovers(
  repository: Repository,
  baseline: TreeBaseline,
  left: Left,
  isLinked: boolean,
): Promise<TreeBaseline> {
  // In their own checkout, the user may have chosen to keep an ignored file.
  const inherited = isLinked ? left.untracked : [];
  const usersOwn = (paths: string[]): string[] => paths.filter((path) => !inherited.includes(path));
  const start = {
    ...baseline,
    inherited,
    branch: baseline.branch ?? left.detachedFrom,
    nested: usersOwn(baseline.nested),
    stranded: usersOwn(baseline.stranded),
  };
  if (left.files.size === 0) return start;
  const { tree, bases } = baseline;
  const changes = await changedEntries(repository, {
    from: await groundOf(repository, baseline, isLinked),
    to: tree,
  });
  let theirs = [...changes].filter(([path, { after }]) => left.files.get(path) === after);
  for (const tip of theirs.length > 0 ? await tipsOf(repository, bases) : []) {
    const unmerged = await changedEntries(repository, { from: tip, to: tree });
    theirs = theirs.filter(([path]) => unmerged.has(path));
  }
  const from = await withEntries(
    repository,
    tree,
    theirs.map(([path, { before }]) => [path, before]),
  );
  return { ...start, from };
}

/** Hashes keep no content, so a file that was dirty and has changed again is compared with the commit. */
export async function treeBaselineOf(
  repository: Repository,
  { head, dirty }: HashBaseline,
  now: Snapshot,
  topLevel: string,
): Promise<TreeBaseline> {
  const committed = head ?? (await repository.emptyTree());
  const untouched: [string, string][] = [];
  for (const [path, { after }] of await changedEntries(repository, { from: committed, to: now.tree })) {
    if (!Object.hasOwn(dirty, readable(path))) continue;
    const was = dirty[readable(path)] ?? null;
    // The hashes were of the bytes on disk, through no filter.
    const bytesHash = (): Promise<string> =>
      repository.git.text(['hash-object', '--no-filters', '--', join(topLevel, readable(path))]);
    const isSame =
      was === null
        ? isAbsent(after)
        : was === after ||
          (statRaw(topLevel, path)?.isFile() && was === `${after.split(' ')[0]} ${await bytesHash()}`);
    if (isSame) untouched.push([path, after]);
  }
  const tree = await withEntries(repository, committed, untouched);
  const nested = Object.keys(dirty).filter((path) => dirty[path]?.startsWith(GITLINK_MODE));
  const branch = now.branch ?? (await branchLeftAt(repository, head));
  return baselineOf(repository, {
    tree,
    head,
    merging: null,
    branch,
    nested,
    stranded: [],
    overflow: [],
    submodules: {},
  });
}

/** A branch that no checkout is on. */
async function branchLeftAt({ git }: Repository, commit: string | null): Promise<string | null> {
  if (!commit) return null;
  const lines = await git.text([
    'for-each-ref',
    `--points-at=${commit}`,
    '--format=%(refname) %(worktreepath)',
    'refs/heads',
  ]);
  return /^(\S+) $/m.exec(lines)?.[1] ?? null;
}

/** The latest commit of the base that has been merged or rebased in. Going back to an older one does not count. */
export async function forkNow(
  repository: Repository,
  baseline: TreeBaseline,
  { head, merging }: Snapshot,
): Promise<string | null> {
  let { fork } = baseline;
  for (const parent of [head, merging].filter((commit) => commit && commit !== baseline.head)) {
    const latest = fork && (await forkOf(repository, parent, baseline.bases));
    if (fork && latest && !(await repository.isAncestor(latest, fork))) fork = latest;
  }
  return fork;
}

/** The work since a baseline. What came in from the base is in both trees, and a changed submodule is a folder. */
export async function workSince(
  repository: Repository,
  baseline: TreeBaseline,
  now: Snapshot,
): Promise<TreePair> {
  const fork = await forkNow(repository, baseline, now);
  const from =
    baseline.fork && fork && fork !== baseline.fork
      ? await withBaseChanges(repository, baseline.from, { from: baseline.fork, to: fork })
      : baseline.from;
  return withSubmodules(repository, { from, to: now.tree }, baseline.submodules, now.submodules);
}

async function withSubmodules(
  repository: Repository,
  trees: TreePair,
  before: Snapshot['submodules'],
  after: Snapshot['submodules'],
): Promise<TreePair> {
  const dirty = Object.entries({ ...after, ...before });
  if (dirty.length === 0) return trees;
  const moved = await changedEntries(repository, trees);
  const graft = async (tree: string, state: Snapshot['submodules']): Promise<string> => {
    const entries: [string, string][][] = [];
    for (const [path, clean] of dirty) {
      // One that is at another commit stays a single path, so that the scope must admit all of it.
      if (moved.has(toRaw(path))) continue;
      const records = await rawRecords(repository.git, [
        'ls-tree',
        '-r',
        '-z',
        state[path]?.to ?? clean.from,
      ]);
      entries.push(
        records.map((record) => {
          const tab = record.indexOf('\t');
          return [`${toRaw(path)}/${record.slice(tab + 1)}`, record.slice(0, tab)];
        }),
      );
    }
    return withEntries(repository, tree, entries.flat());
  };
  return { from: await graft(trees.from, before), to: await graft(trees.to, after) };
}

/** Takes out of the work what is the user's: task files, and a file that was never committed and is ignored by now. */
export async function lessUsersFiles(
  repository: Repository,
  work: TreePair,
  { topLevel, head, taskFiles }: { topLevel: string; head: string | null; taskFiles: string[] },
): Promise<TreePair> {
  const changes = [...(await changedEntries(repository, work))];
  const isFile = isFileIn(topLevel);
  const stillThere = changes
    .filter(([path, { after }]) => isAbsent(after) && isFile(path))
    .map(([path]) => path);
  const committed =
    stillThere.length > 0 && head ? await changedEntries(repository, { from: head, to: work.to }) : null;
  const ignored = new Set(stillThere.filter((path) => !committed?.has(path)));
  const own = changes.filter(([path]) => ignored.has(path) || taskFiles.includes(readable(path)));
  return {
    ...work,
    from: await withEntries(
      repository,
      work.from,
      own.map(([path, { after }]) => [path, after]),
    ),
  };
}

function isAbsent(entry: string): boolean {
  return entry.startsWith('000000');
}

import { posix } from 'node:path';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { sayList } from '../../contract/say-finding.ts';
import type { TreePair } from '../../contract/trees.ts';
import type { Finding } from '../../contract/verdict.ts';
import type { Look } from '../sessions/work.ts';
import { fromSubfolder, fromTopLevel } from '../workspace/subfolder.ts';
import { forkNow } from '../workspace/trees/baseline.ts';
import { changedEntries } from '../workspace/trees/compare.ts';
import { isFileIn, rawRecords, readable, statRaw, toRaw } from '../workspace/trees/raw-paths.ts';
import { findingOf } from './judge.ts';
import { admittedBy, type Bounds } from './work-files.ts';

// A session that is checked in place is merged by the user, with git. These are the ways in which that would
// not give the files that the checks saw.

export interface InPlace extends Look, Bounds {
  /** What the agent's tools wrote, from the session's folder. */
  written: string[];
  /** From the top level. */
  taskFiles: string[];
  /** When the session was made. */
  since: string;
  signal?: AbortSignal;
}

async function pathsIn({ tracker }: Look, trees: TreePair): Promise<Set<string>> {
  return new Set((await changedEntries(tracker.repository, trees)).keys());
}

/** Paths that the session's own commits changed, and that are different again on disk. */
async function staleCommits(look: Look): Promise<string[]> {
  const { baseline, tracker } = look;
  const { head, tree, submodules } = look.work.snapshot;
  if (!head || head === baseline.head) return [];
  const fork = await forkNow(tracker.repository, baseline, look.work.snapshot);
  const start = baseline.head ?? (await tracker.repository.emptyTree());
  const [committed, notInBase, uncommitted] = await Promise.all([
    pathsIn(look, { from: start, to: head }),
    pathsIn(look, { from: fork ?? start, to: head }),
    pathsIn(look, { from: head, to: tree }),
  ]);
  return [...committed].filter(
    (path) => notInBase.has(path) && (uncommitted.has(path) || Object.hasOwn(submodules, readable(path))),
  );
}

/** Paths that `git add -A` would pass over or bring back, because of an index flag or a setting. */
async function hiddenFromCommit(place: InPlace, inWork: Set<string>): Promise<string[]> {
  const { work, tracker, signal } = place;
  const differing = await tracker.differencesOfNextCommit(work.snapshot.tree, signal);
  if (differing.length === 0) return [];
  // The user may keep a local change out of their commits in just that way.
  const usersOwn = await pathsIn(place, work.beforehand);
  const leftOut = (path: string): boolean =>
    work.snapshot.overflow.some((heavy) => readable(path).startsWith(heavy.path));
  return differing.filter((path) => (inWork.has(path) || !usersOwn.has(path)) && !leftOut(path));
}

/** Files that the agent wrote, that are still there, and that the tree lacks. From the top level. */
async function writtenButLacking({
  work,
  tracker,
  written,
  subfolder,
  taskFiles,
}: InPlace): Promise<string[]> {
  const isFile = isFileIn(tracker.topLevel);
  const paths = written
    .map((path) => posix.normalize(fromTopLevel(subfolder, path)))
    .filter(
      (path) => !/^\.\.\/|(^|\/)\.git\//.test(path) && !taskFiles.includes(path) && isFile(toRaw(path)),
    );
  if (paths.length === 0) return [];
  const entries = await rawRecords(tracker.repository.git, [
    'ls-tree',
    '-r',
    '-z',
    '--name-only',
    work.all.to,
  ]);
  // On macOS and Windows, another spelling is the same file.
  const folded = (path: string): string => path.normalize().toLowerCase();
  const { nested, overflow } = work.snapshot;
  const told = new Set(
    [...entries.map(readable), ...nested, ...overflow.map(({ path }) => path.replace(/\/$/, ''))].map(folded),
  );
  return paths.filter((path) => ![path, ...foldersAround(path)].some((name) => told.has(folded(name))));
}

function foldersAround(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Git goes on tracking a folder that becomes a repository, but obeys its config whenever it is run there. */
function plantedRepositories({ work, tracker, since }: InPlace, inWork: Set<string>): string[] {
  const known = [...work.snapshot.nested, ...Object.keys(work.snapshot.submodules)];
  return [...new Set([...inWork].map(readable).flatMap(foldersAround))].filter((folder) => {
    const path = toRaw(`${folder}/.git`);
    const stats = known.includes(folder) ? null : statRaw(tracker.topLevel, path);
    return stats && stats.birthtimeMs >= Date.parse(since);
  });
}

export async function mergeFindings(place: InPlace): Promise<{ findings: Finding[]; warnings: Message[] }> {
  const { work, baseline, subfolder, scopes } = place;
  const shown = (paths: string[]): string[] => paths.map((path) => fromSubfolder(subfolder, path));
  const inWork = await pathsIn(place, work.all);
  const [stale, hidden, lacking] = await Promise.all([
    staleCommits(place),
    hiddenFromCommit(place, inWork),
    writtenButLacking(place).then(shown),
  ]);
  const left = baseline.branch !== null && baseline.branch !== work.snapshot.branch ? [baseline.branch] : [];
  const isInScope = admittedBy(scopes);
  const ignored = lacking.filter((path) => !isInScope(path));
  const inSubmodules = shown(
    Object.keys(work.snapshot.submodules).filter((path) =>
      [...inWork].some((file) => readable(file).startsWith(`${path}/`)),
    ),
  );
  return {
    findings: [
      ...findingOf(
        'branch-switched',
        left.map((ref) => ref.replace('refs/heads/', '')),
      ),
      ...findingOf('merge-differs', shown([...stale, ...hidden].map(readable))),
      ...findingOf('not-committable', lacking.filter(isInScope)),
      ...findingOf('nested-repository', shown(plantedRepositories(place, inWork))),
    ],
    warnings: [
      ...(ignored.length > 0 ? [say('wrote-ignored-files', { list: sayList(ignored) })] : []),
      ...(inSubmodules.length > 0 ? [say('commit-in-submodule', { list: sayList(inSubmodules) })] : []),
    ],
  };
}

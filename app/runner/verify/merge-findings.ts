import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { sayList } from '../../contract/say-finding.ts';
import type { TreePair } from '../../contract/trees.ts';
import type { Finding } from '../../contract/verdict.ts';
import type { Look } from '../sessions/work.ts';
import { fromSubfolder } from '../workspace/subfolder.ts';
import { forkNow } from '../workspace/trees/baseline.ts';
import { changedEntries, filesWithConflictMarkers } from '../workspace/trees/compare.ts';
import { readable } from '../workspace/trees/raw-paths.ts';
import { findingOf } from './judge.ts';
import { foldersAround, type InPlace, isNewerThanSession, leftBehind } from './left-behind.ts';

// A session that is checked in place is merged by the user, with git. These are the ways in which that would
// not give the files that the checks saw.

async function pathsIn({ tracker }: Look, trees: TreePair): Promise<Set<string>> {
  return new Set((await changedEntries(tracker.repository, trees)).keys());
}

/** The branch that the work began on, if HEAD is elsewhere. One that no longer exists was renamed. */
async function branchLeft({ baseline: { branch, head }, work, tracker }: Look): Promise<string[]> {
  if (branch === null || branch === work.snapshot.branch) return [];
  const isRenamed = head && work.snapshot.branch && (await tracker.repository.commitOf(branch)) === null;
  return isRenamed ? [] : [branch.replace('refs/heads/', '')];
}

/** A session that began in the middle of a merge had its markers from the start. */
async function unresolvedConflicts({ baseline: { merging, head }, work, tracker }: Look): Promise<string[]> {
  return merging && head ? filesWithConflictMarkers(tracker.repository, { from: head, to: work.all.to }) : [];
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
  const { overflow, stranded } = work.snapshot;
  const leftOut = (path: string): boolean =>
    stranded.includes(readable(path)) || overflow.some((heavy) => readable(path).startsWith(heavy.path));
  return differing.filter((path) => (inWork.has(path) || !usersOwn.has(path)) && !leftOut(path));
}

/** Git goes on tracking a folder that becomes a repository, but obeys its config whenever it is run there. */
function plantedRepositories(place: InPlace, inWork: Set<string>): string[] {
  const { nested, submodules } = place.work.snapshot;
  const known = [...nested, ...Object.keys(submodules)];
  const folders = new Set([...inWork].map(readable).flatMap(foldersAround));
  return [...folders].filter(
    (folder) => !known.includes(folder) && isNewerThanSession(place, `${folder}/.git`),
  );
}

export async function mergeFindings(place: InPlace): Promise<{ findings: Finding[]; warnings: Message[] }> {
  const { work, subfolder } = place;
  const shown = (paths: string[]): string[] => paths.map((path) => fromSubfolder(subfolder, path));
  const inWork = await pathsIn(place, work.all);
  const [stale, hidden, { findings, doubts }, left, unresolved] = await Promise.all([
    staleCommits(place),
    hiddenFromCommit(place, inWork),
    leftBehind(place),
    branchLeft(place),
    unresolvedConflicts(place),
  ]);
  const inSubmodules = shown(
    Object.keys(work.snapshot.submodules).filter((path) =>
      [...inWork].some((file) => readable(file).startsWith(`${path}/`)),
    ),
  );
  return {
    findings: [
      ...findingOf('branch-switched', left),
      ...findingOf('conflict-markers', shown(unresolved)),
      ...findingOf('merge-differs', shown([...stale, ...hidden].map(readable))),
      ...findings,
      ...findingOf('nested-repository', shown(plantedRepositories(place, inWork))),
    ],
    warnings: [
      ...(doubts.length > 0 ? [say('ignored-files-appeared', { list: sayList(doubts) })] : []),
      ...(inSubmodules.length > 0 ? [say('commit-in-submodule', { list: sayList(inSubmodules) })] : []),
    ],
  };
}

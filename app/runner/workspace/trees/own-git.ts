import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { GitFolders } from '../../../shared/git-folder.ts';
import type { Git } from '../run-git.ts';
import { isFileIn, rawRecords } from './raw-paths.ts';
import type { SideFolder, SidePlace } from './side-folder.ts';

// What a checkout's own git folder says. The agent may have written it, so it can add to a verdict's faults
// and to a tree's files, but never take from them.

export async function readHead(git: Git): Promise<[commit: string | null, branch: string | null]> {
  const { stdout } = await git.attempt(['rev-parse', 'HEAD^{commit}', '--symbolic-full-name', 'HEAD', '--']);
  const [, commit, branch = null] = /^([0-9a-f]+)\n(?:HEAD|(refs\/.+))\n--$/.exec(stdout) ?? [];
  if (commit) return [commit, branch];
  // A branch with no commit yet, or a fault, which these tell apart.
  return Promise.all([
    git.lookUp(['rev-parse', '-q', '--verify', 'HEAD^{commit}']),
    git.lookUp(['symbolic-ref', '-q', 'HEAD']),
  ]);
}

export async function readMergeHead(git: Git, { own }: GitFolders): Promise<string | null> {
  const isMerging = existsSync(join(own, 'MERGE_HEAD'));
  return isMerging ? git.lookUp(['rev-parse', '-q', '--verify', 'MERGE_HEAD^{commit}']) : null;
}

/** `git add -f` makes an ignored file part of the next commit. */
export function newlyStaged(git: Git, head: string | null): Promise<string[]> {
  const flags = ['--cached', '-z', '--name-only', '--diff-filter=A', '--ignore-submodules=all'];
  return rawRecords(git, head ? ['diff-index', ...flags, head] : ['ls-files', '-z']);
}

/** Does on a copy of the index what the user will do before they merge, and compares. */
export async function differencesOfNextCommit(
  side: SideFolder,
  { folders, topLevel }: SidePlace,
  tree: string,
): Promise<string[]> {
  await rm(side.index, { force: true });
  await side.borrowIndex(folders.own);
  const { git } = side;
  // Not `git add`, which would run git in each submodule.
  const [changed, untracked] = await Promise.all([
    rawRecords(git, ['diff-files', '-z', '--name-only', '--ignore-submodules=all']),
    rawRecords(git, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const isFile = isFileIn(topLevel);
  await rawRecords(
    git,
    ['update-index', '-z', '--force-remove', '--stdin'],
    changed.filter((path) => !isFile(path)),
  );
  await rawRecords(
    git,
    ['update-index', '-z', '--add', '--replace', '--stdin'],
    [...changed, ...untracked].filter(isFile),
  );
  return rawRecords(git, ['diff-index', '--cached', '-z', '--name-only', '--ignore-submodules=all', tree]);
}

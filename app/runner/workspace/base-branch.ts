import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ExecutorError, saidOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { listFolder, readText } from '../store/files.ts';
import { openProject, type Project } from './project.ts';
import { changedEntries } from './trees/compare.ts';
import { rawRecords, readable } from './trees/raw-paths.ts';

const PATHS_NAMED = 10;
const REFLOG = 'zcode-executor land';

/** Files in which git notes a branch that it will move, or return to, when the user is done. */
const HOLDS_A_BRANCH = {
  'rebase-merge/head-name': 'rebase',
  'rebase-merge/update-refs': 'rebase',
  'rebase-apply/head-name': 'rebase',
  BISECT_START: 'bisect',
};
/** Files that mark an unfinished change to the branch that is checked out. */
const HOLDS_HEAD = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-apply/applying': 'am',
};

export interface Move {
  branch: string;
  from: string;
  /** A commit on `from`, or for a dry run its tree. */
  to: string;
}

export function nameSome(paths: string[]): string {
  const more = paths.length > PATHS_NAMED ? ` (+${paths.length - PATHS_NAMED})` : '';
  return paths.slice(0, PATHS_NAMED).join(', ') + more;
}

/** Null if there is no such branch, or it has no commit yet. */
export async function tipOf({ git }: Project, branch: string): Promise<string | null> {
  // `rev-parse` would also take `main~1`, and on macOS `MAIN`.
  const ref = `refs/heads/${branch}`;
  const found = await git.text(['for-each-ref', '--format=%(objectname) %(refname)', ref]);
  return (
    found
      .split('\n')
      .find((line) => line.endsWith(` ${ref}`))
      ?.split(' ')[0] ?? null
  );
}

/** Null on a detached HEAD. */
export async function currentBranch({ git }: Project): Promise<string | null> {
  return (await git.lookUp(['symbolic-ref', '-q', 'HEAD']))?.replace(/^refs\/heads\//, '') ?? null;
}

export async function holdsCommit(project: Project, branch: string, commit: string): Promise<boolean> {
  const { repository } = project;
  // A commit that no branch took may have been pruned since.
  const [tip, found] = await Promise.all([tipOf(project, branch), repository.commitOf(commit)]);
  return tip !== null && found !== null && repository.isAncestor(commit, tip);
}

/** By raw path, the mode and object that the user has staged there, or null if the file itself has changes. */
export async function uncommittedIn({ git }: Project): Promise<Map<string, string | null>> {
  const flags = ['--porcelain=v2', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'];
  return new Map(
    (await rawRecords(git, ['status', ...flags])).map((record) => {
      const fields = record.split(' ');
      const pathFrom = { 1: 8, u: 10 }[fields[0] ?? ''] ?? 1;
      const isOnlyStaged = fields[0] === '1' && fields[1]?.endsWith('.');
      return [fields.slice(pathFrom).join(' '), isOnlyStaged ? `${fields[4]} ${fields[7]}` : null];
    }),
  );
}

function refuseIfBusy(project: Project, branch: string, holder: Project | null): void {
  const refuse = (operation: string, gitDir: string): never => {
    const checkout = dirname(readText(join(gitDir, 'gitdir'))?.trim() ?? gitDir);
    throw new ExecutorError('cannot-land', say('base-in-use', { branch, operation, checkout }));
  };
  const linked = join(project.folders.common, 'worktrees');
  for (const gitDir of [
    project.folders.common,
    ...(listFolder(linked) ?? []).map((name) => join(linked, name)),
  ]) {
    for (const [file, operation] of Object.entries(HOLDS_A_BRANCH)) {
      const names = existsSync(join(gitDir, file)) ? readText(join(gitDir, file))?.split('\n') : [];
      if (names?.some((name) => name === branch || name === `refs/heads/${branch}`))
        refuse(operation, gitDir);
    }
  }
  for (const [file, operation] of Object.entries(HOLDS_HEAD))
    if (holder && existsSync(join(holder.folders.own, file))) refuse(operation, holder.folders.own);
}

/** The checkout, main or linked, that is on the branch. */
async function holderOf(project: Project, branch: string): Promise<Project | null> {
  const listed = await project.git.text(['worktree', 'list', '--porcelain', '-z']);
  const fields = listed.split('\0\0').map((entry) => entry.split('\0'));
  const path = fields
    .find((entry) => entry.includes(`branch refs/heads/${branch}`))?.[0]
    ?.slice('worktree '.length);
  if (path === undefined || !existsSync(path)) return null;
  // For a submodule, and a checkout whose git folder lies elsewhere, git lists that folder.
  return path === project.topLevel || path === project.folders.own ? project : openProject(path, project.env);
}

/** Throws what the user has to put right before the branch can move. Returns the checkout that is on it. */
export async function requireMovable(project: Project, { branch, from, to }: Move): Promise<Project | null> {
  const holder = await holderOf(project, branch);
  refuseIfBusy(project, branch, holder);
  if (!holder) return null;
  const [changes, uncommitted] = await Promise.all([
    changedEntries(project.repository, { from, to }),
    uncommittedIn(holder),
  ]);
  // What is staged just as it will be committed is what an interrupted move left.
  const inTheWay = [...changes].filter(
    ([path, { after }]) => uncommitted.has(path) && uncommitted.get(path) !== after,
  );
  if (inTheWay.length === 0) return holder;
  const files = nameSome(inTheWay.map(([path]) => readable(path)));
  throw new ExecutorError('cannot-land', say('work-in-the-way', { checkout: holder.topLevel, files }));
}

/** Resolves to false, having changed nothing, if the branch is no longer at `from`. */
export async function moveBranch(project: Project, move: Move): Promise<boolean> {
  const { branch, from, to } = move;
  const hasMoved = async (): Promise<boolean> => (await tipOf(project, branch)) !== from;
  try {
    const holder = await requireMovable(project, move);
    // A fast-forward would also succeed from an earlier commit, and undo the user's reset.
    if (holder && (await hasMoved())) return false;
    if (holder) await fastForward(holder, move);
    else await project.git.text(['update-ref', '-m', REFLOG, `refs/heads/${branch}`, to, from]);
    return true;
  } catch (error) {
    if (await hasMoved()) return false;
    if (error instanceof ExecutorError && error.code === 'cannot-land') throw error;
    throw new ExecutorError('cannot-land', say('base-not-moved', { branch, cause: saidOf(error) }));
  }
}

async function fastForward(checkout: Project, { branch, to }: Move): Promise<void> {
  const setup = { config: [`branch.${branch}.mergeOptions=`], variables: { GIT_REFLOG_ACTION: REFLOG } };
  // Without these git overwrites an ignored file, or leaves conflicts in the user's checkout.
  const flags = ['--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures', '--quiet'];
  await checkout.git.with(setup).text(['merge', ...flags, to]);
}

export async function requireFreeBranchName(project: Project, branch: string): Promise<void> {
  const checked = await project.git.attempt(['check-ref-format', '--branch', branch]);
  if (checked.code !== 0 || checked.stdout !== branch)
    throw new ExecutorError('usage', say('bad-branch-name', { branch }));
  if (await tipOf(project, branch)) throw new ExecutorError('cannot-land', say('branch-exists', { branch }));
}

export async function createBranch(project: Project, branch: string, commit: string): Promise<void> {
  await project.git.text(['update-ref', '-m', REFLOG, `refs/heads/${branch}`, commit, '']).catch((error) => {
    throw new ExecutorError('cannot-land', say('base-not-moved', { branch, cause: saidOf(error) }));
  });
}

import { realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Baseline, ChangedFile, FilePatch } from '../../contract/changes.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { checkoutAt, findCheckout } from '../../shared/git-folder.ts';
import type { Env } from '../../shared/paths.ts';
import { type Comparison, countLines, emptyTreeOf, readHunks } from './git-diff.ts';
import { openRepository, type Repository } from './git-run.ts';
import { type DirtyPath, fingerprintOf, readFingerprints, readStatus, statOrNull } from './git-status.ts';

const PATCH_LINES_PER_FILE = 20_000;
const PATCH_LINES_IN_ALL = 200_000;
const PATCH_CHARS_PER_FILE = 2 ** 20;

interface Change extends Comparison {
  /** Relative to the session's folder, which may lie below the top level. */
  shownPath: string;
  existed: boolean;
}

/** Null for a folder that is in no repository. */
export async function takeBaseline(cwd: string, env: Env): Promise<Baseline | null> {
  const checkout = findCheckout(cwd, env);
  if (!checkout) return null;
  const repository = await openRepository(checkout.topLevel, env);
  const { head, dirty } = await readStatus(repository);
  return { head, dirty: Object.fromEntries(await readFingerprints(repository, dirty.keys())) };
}

/** The paths that differ from the baseline, relative to `cwd` and sorted. */
export async function changedPaths(cwd: string, baseline: Baseline, env: Env): Promise<string[]> {
  const changes = await findChanges(await reopen(cwd, env), cwd, baseline);
  return changes.map((change) => change.shownPath);
}

/** A baseline keeps hashes, not contents, so lines are counted against its commit. */
export async function changedFiles(cwd: string, baseline: Baseline, env: Env): Promise<ChangedFile[]> {
  const repository = await reopen(cwd, env);
  const described = await describe(repository, await findChanges(repository, cwd, baseline));
  return described.map(({ file }) => file);
}

export async function filePatches(cwd: string, baseline: Baseline, env: Env): Promise<FilePatch[]> {
  const repository = await reopen(cwd, env);
  const described = await describe(repository, await findChanges(repository, cwd, baseline));
  const shown = new Set<Change>();
  let linesLeft = PATCH_LINES_IN_ALL;
  for (const { change, file } of described) {
    if (file.added === null || file.removed === null) continue;
    const lines = file.added + file.removed;
    if (lines > Math.min(PATCH_LINES_PER_FILE, linesLeft)) continue;
    linesLeft -= lines;
    shown.add(change);
  }
  const hunks = await readHunks(repository, [...shown]);
  return described.map(({ change, file }) => {
    const patch = hunks.get(change.path) ?? '';
    return { ...file, patch: shown.has(change) && patch.length <= PATCH_CHARS_PER_FILE ? patch : null };
  });
}

function reopen(cwd: string, env: Env): Promise<Repository> {
  const checkout = findCheckout(cwd, env);
  if (checkout) return openRepository(checkout.topLevel, env);
  throw new ExecutorError(
    'git',
    `${cwd} is no longer a git checkout. Run \`git worktree repair\` in its repository.`,
  );
}

async function findChanges(repository: Repository, cwd: string, baseline: Baseline): Promise<Change[]> {
  const suspects = await differencesFrom(repository, baseline.head);
  const dirtyBefore = new Map(Object.entries(baseline.dirty));
  const paths = [...new Set([...suspects.keys(), ...dirtyBefore.keys()])];
  const toCompare = paths.filter((path) => dirtyBefore.has(path) || suspects.get(path)?.uncertain);
  const now = await readFingerprints(repository, toCompare);
  const realCwd = realpathSync.native(cwd);
  const changes = paths.flatMap((path): Change[] => {
    const suspect = suspects.get(path);
    const before = dirtyBefore.has(path) ? dirtyBefore.get(path) : suspect?.committed;
    if (now.has(path) && now.get(path) === before) return [];
    const shownPath =
      realCwd === repository.topLevel
        ? path
        : relative(realCwd, join(repository.topLevel, path)).replaceAll(sep, '/');
    // A path that git finds clean was put back as it was committed.
    return [
      {
        path,
        shownPath,
        existed: before !== null,
        committed: suspect ? suspect.committed : (now.get(path) ?? null),
      },
    ];
  });
  return changes.sort((a, b) => (a.shownPath < b.shownPath ? -1 : 1));
}

/** What may differ between `commit` and the files on disk, whether committed since or not. */
async function differencesFrom(
  repository: Repository,
  commit: string | null,
): Promise<Map<string, DirtyPath>> {
  const { head, dirty } = await readStatus(repository);
  if (head === commit) return dirty;
  const trees = [commit, head].map((id) => id ?? emptyTreeOf(repository));
  const output = await repository.git([
    'diff-tree',
    '-r',
    '-z',
    '--no-renames',
    '--ignore-submodules=none',
    ...trees,
  ]);
  for (const [, mode, objectId, path = ''] of output.matchAll(/:(\d+) \d+ (\w+) \w+ \w\0([^\0]+)\0/g)) {
    dirty.set(path, { committed: fingerprintOf(mode, objectId), uncertain: dirty.has(path) });
  }
  return dirty;
}

async function describe(
  repository: Repository,
  changes: Change[],
): Promise<{ change: Change; file: ChangedFile }[]> {
  const counts = await countLines(repository, changes);
  return changes.map((change) => {
    const path = join(repository.topLevel, change.path);
    const stats = statOrNull(path);
    const isRepository = stats?.isDirectory() && checkoutAt(path) !== null;
    const exists = stats !== null && (isRepository || !stats.isDirectory());
    const uncounted = isRepository ? null : 0;
    const lines = counts.get(change.path) ?? { added: uncounted, removed: uncounted };
    const status = !change.existed ? 'added' : exists ? 'modified' : 'deleted';
    return { change, file: { path: change.shownPath, status, ...lines } };
  });
}

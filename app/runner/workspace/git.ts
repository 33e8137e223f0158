import { findCheckout } from '../../shared/git-folder.ts';
import type { Env } from '../../shared/paths.ts';
import { openRepository } from './git-run.ts';
import { readStatus } from './git-status.ts';

export interface FolderFacts {
  isRepo: boolean;
  /** A linked worktree, as `git worktree add` makes. */
  isWorktree: boolean;
  /** The main checkout, for a linked worktree. */
  repoRoot: string | null;
  topLevel: string | null;
}

export async function inspectFolder(cwd: string, env: Env): Promise<FolderFacts> {
  const { topLevel = null, repoRoot = null } = findCheckout(cwd, env) ?? {};
  return { isRepo: topLevel !== null, isWorktree: repoRoot !== null, repoRoot, topLevel };
}

/** Null outside a repository. */
export async function isDirty(cwd: string, env: Env): Promise<boolean | null> {
  const checkout = findCheckout(cwd, env);
  return checkout && (await readStatus(await openRepository(checkout.topLevel, env))).dirty.size > 0;
}

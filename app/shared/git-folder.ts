import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ExecutorError } from '../contract/errors.ts';
import { type Env, homeOf } from './paths.ts';

export interface Checkout {
  topLevel: string;
  /** The main checkout, if this one is a linked worktree. */
  repoRoot: string | null;
}

export interface GitFolders {
  /** Holds this checkout's HEAD and index. */
  own: string;
  /** Holds the objects, refs and config. It is `own` too, except for a linked worktree. */
  common: string;
}

/** Read from git's own files, which is quicker than starting git. Null unless `topLevel` is the top of a checkout. */
export function gitFoldersOf(topLevel: string): GitFolders | null {
  const dotGit = join(topLevel, '.git');
  if (!existsSync(dotGit)) return null;
  const own = statSync(dotGit).isFile() ? followPointer(dotGit) : dotGit;
  if (!existsSync(join(own, 'HEAD'))) return null;
  if (!existsSync(join(own, 'commondir'))) return { own, common: own };
  return { own, common: realpathSync.native(followPointer(join(own, 'commondir'))) };
}

/** The checkout whose top level is `folder`. */
export function checkoutAt(folder: string): Checkout | null {
  const folders = gitFoldersOf(folder);
  if (!folders) return null;
  const { own, common } = folders;
  if (own === common) return { topLevel: folder, repoRoot: null };
  return { topLevel: folder, repoRoot: basename(common) === '.git' ? dirname(common) : common };
}

function followPointer(file: string): string {
  const target = readFileSync(file, 'utf8').replace(/^gitdir: |[\r\n]+$/g, '');
  return resolve(dirname(file), target);
}

/** The checkout that holds `cwd`. A repository of dotfiles in the home folder does not own every folder below it. */
export function findCheckout(cwd: string, env: Env): Checkout | null {
  if (!existsSync(cwd)) throw new ExecutorError('worktree-gone', `The folder ${cwd} no longer exists.`);
  const home = existsSync(homeOf(env)) ? realpathSync.native(homeOf(env)) : null;
  for (let folder = realpathSync.native(cwd); ; folder = dirname(folder)) {
    const checkout = checkoutAt(folder);
    if (checkout || dirname(folder) === folder || dirname(folder) === home) return checkout;
  }
}

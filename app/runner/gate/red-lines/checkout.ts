import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findCheckout, type GitFolders, gitFoldersOf } from '../../../shared/git-folder.ts';
import { isInside } from '../../../shared/paths.ts';
import type { Disk } from './disk.ts';
import type { Surroundings } from './red-line.ts';
import { entryOnDisk } from './resolve-path.ts';

/** The git checkout that holds the session's folder, which may be a subfolder of it. */
export class SessionCheckout {
  readonly topLevel: string;
  readonly folders: GitFolders;
  /** Its stash, config and refs are the user's. Only a task's clone has its own. */
  readonly isShared: boolean;

  private constructor(topLevel: string, folders: GitFolders, mainCheckout: string | null) {
    this.topLevel = topLevel;
    this.folders = folders;
    this.isShared = mainCheckout === null || mainCheckout === topLevel || folders.own !== folders.common;
  }

  /** Null outside a repository. */
  static find({
    worktree,
    mainCheckout,
    env,
  }: Pick<Surroundings, 'worktree' | 'mainCheckout' | 'env'>): SessionCheckout | null {
    const topLevel = findCheckout(worktree, env)?.topLevel;
    const folders = topLevel && gitFoldersOf(topLevel);
    return topLevel && folders ? new SessionCheckout(topLevel, folders, mainCheckout) : null;
  }

  /** Whether git finds this checkout from a resolved path, and not one that is nested in it. */
  isFoundFrom(path: string, disk: Disk): boolean {
    if (isInside(this.folders.common, path)) return true;
    if (!isInside(this.topLevel, path)) return false;
    for (let folder = path; folder !== this.topLevel; folder = dirname(folder))
      if (disk.entryAt(folder) !== 'file' && disk.entryAt(join(folder, '.git')) !== 'missing') return false;
    return true;
  }

  /** `name` may be short or start with `refs/heads/`. */
  isOwnBranch(name: string): boolean {
    const head = readFileSync(join(this.folders.own, 'HEAD'), 'utf8').trim();
    return ['HEAD', '@'].includes(name) || head === `ref: ${name}` || head === `ref: refs/heads/${name}`;
  }

  /** A branch that exists, other than the one that is checked out. */
  isOtherBranch(name: string): boolean {
    if (this.isOwnBranch(name) || /\.\.|\0/.test(name)) return false;
    const { common } = this.folders;
    const packed = join(common, 'packed-refs');
    if (entryOnDisk(join(common, 'refs', 'heads', name)) === 'file') return true;
    return existsSync(packed) && readFileSync(packed, 'utf8').includes(` refs/heads/${name}\n`);
  }
}

import { existsSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type GitFolders, gitFoldersOf } from '../../../shared/git-folder.ts';
import { isInside } from '../../../shared/paths.ts';
import { listFolder, readText } from '../../store/files.ts';
import type { Wishes } from './layout.ts';
import { realOf } from './links.ts';

/** Whose git folder a checkout has: one made for a task, a linked worktree's, or the user's own. */
export interface GitFolder extends GitFolders {
  kind: 'clone' | 'linked' | 'users';
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** `project` may also be a bare repository. */
function commonFolderOf(project: string): string {
  const isBare = isFile(join(project, 'HEAD')) && existsSync(join(project, 'objects'));
  return realOf(gitFoldersOf(project)?.common ?? (isBare ? project : join(project, '.git')));
}

/** Both are real paths. What the checkout's own files say is believed only if it leads into the project. */
export function gitFolderOf(checkout: string, project: string): GitFolder {
  const common = commonFolderOf(project);
  const dotGit = join(checkout, '.git');
  if (isFile(dotGit)) {
    const own = realOf(gitFoldersOf(checkout)?.own ?? dotGit);
    if (dirname(own) === join(common, 'worktrees')) return { kind: 'linked', own, common };
  } else if (checkout !== project && realOf(dotGit) === dotGit) return { kind: 'clone', own: dotGit, common };
  return { kind: 'users', own: dotGit, common };
}

function alternatesOf(gitFolder: string): string[] {
  const objects = join(gitFolder, 'objects');
  const file = join(objects, 'info', 'alternates');
  const lines = isFile(file) ? (readText(file) ?? '').split('\n') : [];
  return lines.filter(Boolean).map((line) => realOf(resolve(objects, line)));
}

export function objectsBorrowedBy(project: string): string[] {
  return alternatesOf(commonFolderOf(project));
}

/** They may lie anywhere, also inside a bare repository, which is readable. */
export function otherWorktrees(checkout: string, { common }: GitFolder): string[] {
  const list = join(common, 'worktrees');
  const pointers = (listFolder(list) ?? []).map((name) => join(list, name, 'gitdir')).filter(isFile);
  const folders = pointers.map((file) => dirname(resolve(dirname(file), readText(file)?.trim() ?? '')));
  return folders.filter((folder) => realOf(folder) !== checkout && existsSync(join(folder, '.git')));
}

/** A checkout and its git data. The user's refs, stash and config are never writable. */
export function checkoutFiles(
  checkout: string,
  project: string,
  { kind, own, common }: GitFolder,
  mayConfigure: boolean,
): Wishes {
  const inOwn = (names: string): string[] => names.split(' ').map((name) => join(own, name));
  const dotGit = join(checkout, '.git');
  const borrowed = alternatesOf(common);
  if (kind === 'users') return { write: [checkout], read: [common, ...borrowed], lock: [dotGit] };
  if (kind === 'linked') {
    // Linux can protect only a file that exists.
    writeFileSync(join(own, 'config.worktree'), '', { flag: 'a' });
    const lock = [dotGit, ...inOwn('HEAD commondir gitdir config.worktree modules')];
    return { write: [checkout, own], read: [common, ...borrowed], lock };
  }
  const ofSubmodules = alternatesOf(own).filter(
    (objects) =>
      [common, project].some((folder) => isInside(folder, objects)) &&
      basename(objects) === 'objects' &&
      isFile(join(objects, '..', 'HEAD')),
  );
  const stores = [join(common, 'objects'), ...borrowed, ...ofSubmodules];
  return {
    write: [checkout, own],
    read: stores.flatMap((objects) => [objects, join(objects, '..', 'lfs', 'objects')]),
    lock: mayConfigure ? [] : inOwn('config hooks'),
  };
}

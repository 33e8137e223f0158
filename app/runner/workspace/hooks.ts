import { statSync } from 'node:fs';
import { join } from 'node:path';
import { hooksFolderOf, type Project } from './project.ts';

/** The hooks that can refuse a commit. */
export const COMMIT_HOOKS = ['pre-commit', 'commit-msg'];

export function hasCommitHooks(checkout: Project): boolean {
  return COMMIT_HOOKS.some((name) => {
    const folder = hooksFolderOf(checkout);
    const stats = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? statSync(join(folder, name), { throwIfNoEntry: false })
      : undefined;
    return stats?.isFile() && (process.platform === 'win32' || (stats.mode & 0o100) !== 0);
  });
}

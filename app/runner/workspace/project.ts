import { join, resolve } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { type GitFolders, gitFoldersOf } from '../../shared/git-folder.ts';
import { type Env, expandHome, homeOf } from '../../shared/paths.ts';
import { type GitConfig, readConfig } from './git-config.ts';
import { Repository } from './repository.ts';
import { Git } from './run-git.ts';

/** `merge-tree --write-tree` came with it. */
const OLDEST_GIT = [2, 38] as const;

/** A checkout of the user's. Git runs in it with their own settings and environment. */
export interface Project {
  topLevel: string;
  folders: GitFolders;
  env: Env;
  config: GitConfig;
  git: Git;
  repository: Repository;
}

export async function openProject(topLevel: string, env: Env): Promise<Project> {
  const folders = gitFoldersOf(topLevel);
  if (!folders) throw new ExecutorError('worktree-gone', say('repository-gone', { folder: topLevel }));
  const git = new Git({ cwd: topLevel, env });
  const repository = new Repository(folders.common, env);
  return { topLevel, folders, env, config: await readConfig(git), git, repository };
}

export async function requireRecentGit({ git }: Project): Promise<void> {
  const version = await git.text(['version']);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major < OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor < OLDEST_GIT[1]))
    throw new ExecutorError('git', say('git-too-old', { version, needed: OLDEST_GIT.join('.') }));
}

/** Where the user's own `git commit` looks for hooks. */
export function hooksFolderOf({ topLevel, folders, config, env }: Project): string {
  const path = config.get('core.hookspath');
  return path ? resolve(topLevel, expandHome(path, homeOf(env))) : join(folders.common, 'hooks');
}

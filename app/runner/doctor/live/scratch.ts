// The live check's own data folder and repository, so that none of it shows among the user's sessions.
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../../../shared/paths.ts';
import { type Config, configPathOf } from '../../store/config.ts';
import { makePrivateFolder, writeJson } from '../../store/files.ts';
import { Git } from '../../workspace/run-git.ts';
import { REPOSITORY } from './task.ts';

const IDENTITY = ['user.name=zcode-executor', 'user.email=zcode-executor@example.invalid'];
/** The user's templates, filters and signing have no business here. */
const NO_SETTINGS = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

export function scratchDataDirOf(folder: string): string {
  return join(folder, 'data');
}

/** Returns a linked worktree, as real work has. */
export async function makeScratch(folder: string, config: Config, env: Env): Promise<string> {
  const dataDir = scratchDataDirOf(folder);
  const repository = join(folder, 'repository');
  const worktree = join(dataDir, 'worktrees', 'check');
  for (const path of [folder, dataDir, repository]) makePrivateFolder(path);
  mkdirSync(join(dataDir, 'worktrees'));
  // With review off, each request that is not allowed in code comes to the check itself, and Jev's key stays put.
  writeJson(configPathOf(dataDir), {
    ...config,
    allowedRoots: undefined,
    backgroundWaitSec: 0,
    review: { enabled: false },
  });
  for (const [name, content] of Object.entries(REPOSITORY)) writeFileSync(join(repository, name), content);
  const git = new Git({ cwd: repository, env, variables: NO_SETTINGS, config: IDENTITY });
  await git.text(['init', '-q']);
  await git.text(['add', '--force', '.']);
  await git.text(['commit', '-q', '-m', 'Start']);
  await git.text(['worktree', 'add', '-q', '-b', 'check', worktree]);
  return realpathSync.native(worktree);
}

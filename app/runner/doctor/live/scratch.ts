// The live check's own data folder and repository, so that none of it shows among the user's sessions.
import { execFile } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ExecutorError, messageOf } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { type Config, configPathOf } from '../../store/config.ts';
import { makePrivateFolder, writeJson } from '../../store/files.ts';
import { REPOSITORY } from './task.ts';

const IDENTITY = ['-c', 'user.name=zcode-executor', '-c', 'user.email=zcode-executor@example.invalid'];

export function scratchDataDirOf(folder: string): string {
  return join(folder, 'data');
}

/** Without the user's settings: their hooks, templates and signing have no business here. */
async function git(repository: string, env: Env, args: string[]): Promise<void> {
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(?!EXEC_PATH$)/i.test(name));
  await promisify(execFile)('git', ['-C', repository, ...IDENTITY, ...args], {
    env: { ...Object.fromEntries(kept), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' },
    windowsHide: true,
  }).catch((error) => {
    throw new ExecutorError('git', say('live-no-repository', { cause: messageOf(error).trim() }));
  });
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
  await git(repository, env, ['init', '-q']);
  await git(repository, env, ['add', '--force', '.']);
  await git(repository, env, ['commit', '-q', '-m', 'Start']);
  await git(repository, env, ['worktree', 'add', '-q', '-b', 'check', worktree]);
  return realpathSync.native(worktree);
}

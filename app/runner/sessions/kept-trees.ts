import type { SessionEntry } from '../../contract/sessions.ts';
import { gitFoldersOf } from '../../shared/git-folder.ts';
import type { Env } from '../../shared/paths.ts';
import { RunFolder } from '../store/run-folder.ts';
import { Repository } from '../workspace/repository.ts';
import { repositoryOf } from '../workspace/trees/tracker.ts';
import { originOf } from './task-origin.ts';

/** In a session's run folder. */
export const TREES = 'trees';

/** Call it before a session's run folder is deleted. What it returns takes its refs out of the user's repository. */
export function releaserOfTrees(dataDir: string, entry: SessionEntry, env: Env): () => Promise<void> {
  const { id, task } = entry;
  // A task has refs before it has a worktree.
  const common = task && gitFoldersOf(originOf(entry))?.common;
  const repository = common
    ? new Repository(common, env)
    : repositoryOf(new RunFolder(dataDir, id).file(TREES), env);
  return async () => repository?.release(id);
}

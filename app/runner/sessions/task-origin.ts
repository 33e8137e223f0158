import type { SessionEntry } from '../../contract/sessions.ts';
import { gitFoldersOf } from '../../shared/git-folder.ts';

/** The user's checkout that a task takes its settings from. A linked one may be deleted while the task is open. */
export function originOf({ task, repoRoot, cwd }: SessionEntry): string {
  return task && gitFoldersOf(task.checkout) ? task.checkout : (repoRoot ?? cwd);
}

import { ExecutorError, saidOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { isOn } from './git-config.ts';
import type { Project } from './project.ts';

const IDENTITY = /^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)$/;

/** Makes a commit as the user's own `git commit` would, less its hooks. No branch moves. */
export async function commitAsUser(
  project: Project,
  { tree, parent, message }: { tree: string; parent: string; message: string },
): Promise<string> {
  // Unlike `commit`, `commit-tree` does not read this setting.
  const sign = isOn(project.config, 'commit.gpgsign') ? ['--gpg-sign'] : [];
  const variables = Object.fromEntries(Object.entries(project.env).filter(([name]) => IDENTITY.test(name)));
  try {
    const git = project.git.with({ variables });
    return await git.text(['commit-tree', ...sign, '-p', parent, tree], `${message.trim()}\n`);
  } catch (error) {
    const cause = saidOf(error);
    throw new ExecutorError('cannot-land', say(sign.length ? 'signing-failed' : 'commit-failed', { cause }));
  }
}

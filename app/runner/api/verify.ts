import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { requireWorktree } from '../sessions/prepare.ts';
import type { Session } from '../sessions/session.ts';
import { filePatches } from '../workspace/git-changes.ts';
import type { Handler } from './context.ts';

/** The session's cwd is a real path, while a task file may have been named through a link. */
function taskFilesOf({ entry, view }: Session): string[] {
  return view.taskFiles.map((path) => {
    let real = path;
    try {
      real = join(realpathSync.native(dirname(path)), basename(path));
    } catch {
      // Its folder is gone, and the name as given is all there is.
    }
    return relative(entry.cwd, real).replaceAll(sep, '/');
  });
}

function requireFinished({ entry: { id }, queue }: Session): void {
  if (queue.length === 0) return;
  throw new ExecutorError(
    'not-verifiable',
    `Session ${id} has an unfinished dispatch. Wait for it with \`zcode-executor follow ${id}\`, or cancel it.`,
  );
}

export const verifyPlan: Handler<'verifyPlan'> = ({ sessions }, { id }) => {
  const session = sessions.get(id);
  const { entry, view } = session;
  requireFinished(session);
  requireWorktree(entry);
  if (!view.firstBaseline) {
    throw new ExecutorError(
      'not-verifiable',
      `Session ${id} has no baseline to compare with. Send it a task first; its folder must be in a git repository.`,
    );
  }
  const { firstBaseline: baseline, scopes, checks, unseenEdits: unclearedEdits } = view;
  const { sessionId, cwd } = entry;
  return { id, sessionId, cwd, baseline, scopes, checks, taskFiles: taskFilesOf(session), unclearedEdits };
};

export const recordVerify: Handler<'recordVerify'> = ({ sessions }, { id, result }) => {
  const session = sessions.get(id);
  requireFinished(session);
  session.record({ type: 'executor.verify', result });
  return null;
};

export const changes: Handler<'changes'> = async (context, { id }, caller) => {
  const { entry, view } = context.sessions.get(id);
  if (!view.firstBaseline) return { files: [] };
  requireWorktree(entry);
  return {
    files: context.secrets.scrubData(
      await filePatches(entry.cwd, view.firstBaseline, await context.envs.of(caller, id)),
    ),
  };
};

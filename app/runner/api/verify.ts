import { existsSync } from 'node:fs';
import { currentVerdictOf, isMerged } from '../journal/standing.ts';
import type { Session } from '../sessions/session.ts';
import { verifyTask } from '../tasks/verify-task.ts';
import { checkOutputOf, diffOf, filePatchOf } from '../verify/diff.ts';
import { recheck as recheckSession } from '../verify/recheck.ts';
import { verifySession } from '../verify/verify-session.ts';
import type { ApiContext, Handler } from './context.ts';

/** The session, after a look at whether its verdict still holds. */
export async function rechecked({ sessions, envs }: ApiContext, id: string): Promise<Session> {
  const session = sessions.get(id);
  await recheckSession(session, () => envs.of({}, id));
  return session;
}

export async function isOvertaken(context: ApiContext, id: string): Promise<boolean> {
  const { view, verifying, entry } = await rechecked(context, id);
  return view.verify !== null || verifying !== null || isMerged(view) || !existsSync(entry.cwd);
}

export const verify: Handler<'verify'> = async (context, { id, unreviewed = false }, caller) => {
  const session = context.sessions.get(id);
  const env = await context.envs.of(caller, id);
  context.envs.remember(id, env);
  return (session.view.task ? verifyTask : verifySession)(context, session, {
    env,
    unreviewed,
    signal: caller.door === 'cli' ? caller.signal : undefined,
    onProgress: (progress) => void caller.push(progress),
  });
};

export const recheck: Handler<'recheck'> = async (context, { id }) => ({
  standing: currentVerdictOf((await rechecked(context, id)).view)?.standing ?? null,
});

export const checkOutput: Handler<'checkOutput'> = ({ sessions }, { id, index, offset }) =>
  checkOutputOf(sessions.get(id), index, offset);

export const diff: Handler<'diff'> = async (context, { id, sinceLast, patch: withPatch }, caller) => {
  const session = context.sessions.get(id);
  const env = await context.envs.of(caller, id);
  const { listing, patch } = await diffOf(context, session, { env, sinceLast, signal: caller.signal });
  for await (const text of withPatch ? patch : []) {
    caller.signal.throwIfAborted();
    if (text !== '') await caller.push(text);
  }
  return listing;
};

export const filePatch: Handler<'filePatch'> = async (context, { id, ...file }, caller) =>
  filePatchOf(context, context.sessions.get(id), { ...file, env: await context.envs.of(caller, id) });

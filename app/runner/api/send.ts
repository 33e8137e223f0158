import * as admission from '../sessions/admission.ts';
import type { Handler } from './context.ts';

export const send: Handler<'send'> = async (context, { task, funding = 'plan', ...message }, caller) => {
  const env = await context.envs.of(caller, message.id);
  return admission.send(
    context,
    { ...message, task: task === undefined ? task : { path: task }, funding },
    env,
  );
};

export const resume: Handler<'resume'> = async (context, { id, funding }, caller) => {
  const env = await context.envs.of(caller, id);
  return admission.resume(context, context.sessions.get(id), env, funding);
};

export const cancel: Handler<'cancel'> = async (context, { id }, caller) => {
  const session = context.sessions.get(id);
  if (caller.door === 'cli') context.bareAnswerTargets.delete(id);
  const outcome = await admission.cancel(context, session, () => context.envs.of(caller, id));
  return { id, sessionId: session.entry.sessionId, ...outcome };
};

export const settleTickets: Handler<'settleTickets'> = ({ sessions, worktrees, envs }, { id }, caller) => {
  const session = sessions.get(id);
  return worktrees.hold(session.entry, async () => ({
    warnings:
      session.queue.length > 0 ? [] : await session.funding.settleLeftovers(() => envs.of(caller, id)),
  }));
};

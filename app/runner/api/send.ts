import { ExecutorError, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { SendReceipt } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import * as admission from '../sessions/admission.ts';
import type { Session } from '../sessions/session.ts';
import { taskFieldsOf } from '../sessions/task-detail.ts';
import { realFolder } from '../store/folders.ts';
import * as tasks from '../tasks/controls.ts';
import type { Handler } from './context.ts';
import { matcherOf } from './list.ts';

function withTaskState(session: Session, receipt: SendReceipt): SendReceipt {
  return { ...receipt, taskState: taskFieldsOf(session).taskState ?? undefined };
}

export const send: Handler<'send'> = async (context, { task, funding = 'plan', ...params }, caller) => {
  const env = await context.envs.of(caller, params.id);
  const message = { ...params, task: task === undefined ? task : { path: task }, funding };
  if (!context.registry.get(params.id).task) return admission.send(context, message, env);
  const session = context.sessions.get(params.id);
  return withTaskState(session, await tasks.send(context, session, message, env));
};

export const resume: Handler<'resume'> = async (context, { id, funding }, caller) => {
  const env = await context.envs.of(caller, id);
  const session = context.sessions.get(id);
  return withTaskState(
    session,
    await (session.view.task ? tasks : admission).resume(context, session, env, funding),
  );
};

/** In the order in which they were made, so that each follows the task that it waits for. */
export const resumeAll: Handler<'resumeAll'> = async (context, { project }, caller) => {
  if (project !== undefined && realFolder(project) === null)
    throw new ExecutorError('usage', say('project-not-a-folder', { project }));
  const { entries } = context.registry.all();
  const unfinished = new Set(context.sessions.unfinished.map(({ entry }) => entry.id));
  const candidates = entries
    .filter(({ id, task }) => unfinished.has(id) || (task && !task.closed))
    .filter(matcherOf('', project));
  const outcome = { resumed: [] as string[], refused: [] as string[], warnings: [] as Message[] };
  for (const { id } of candidates) {
    try {
      if (!context.sessions.get(id).staleness) continue;
      await resume(context, { id }, { ...caller, push: async () => {} });
      outcome.resumed.push(id);
    } catch (error) {
      context.stopping.throwIfAborted();
      outcome.refused.push(id);
      outcome.warnings.push(say('not-resumed', { id, cause: saidOf(error) }));
    }
  }
  return outcome;
};

export const cancel: Handler<'cancel'> = async (context, { id }, caller) => {
  const session = context.sessions.get(id);
  if (caller.door === 'cli') context.bareAnswerTargets.delete(id);
  const outcome = await (session.view.task ? tasks : admission).cancel(context, session, () =>
    context.envs.of(caller, id),
  );
  return { id, sessionId: session.entry.sessionId, taskState: taskFieldsOf(session).taskState, ...outcome };
};

export const settleTickets: Handler<'settleTickets'> = ({ sessions, worktrees, envs }, { id }, caller) => {
  const session = sessions.get(id);
  return worktrees.hold(session.entry, async () => ({
    warnings:
      session.queue.length > 0 ? [] : await session.funding.settleLeftovers(() => envs.of(caller, id)),
  }));
};

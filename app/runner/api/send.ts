import type { Params } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { SendReceipt } from '../../contract/results.ts';
import type { Env } from '../../shared/paths.ts';
import type { Admission } from '../funding/funding.ts';
import {
  admitOffPeak,
  isMeantForOffPeak,
  missedSteerError,
  requireNoOffPeak,
  requireOffPeak,
} from '../funding/offpeak/admission.ts';
import { settleLeftovers } from '../funding/offpeak/session-ledger.ts';
import { admitStartPlan } from '../funding/start-plan.ts';
import { prepare } from '../sessions/prepare.ts';
import type { Session } from '../sessions/session.ts';
import { steer } from '../sessions/steer.ts';
import { readTaskFile } from '../sessions/task.ts';
import type { NewQueueItem } from '../store/run-folder.ts';
import type { ApiContext, Handler } from './context.ts';
import { worktreeOf } from './worktree-locks.ts';

function receipt(session: Session, dispatchId: string, more: Partial<SendReceipt> = {}): SendReceipt {
  const { id, sessionId } = session.entry;
  return {
    id,
    sessionId,
    dispatchId,
    queued: session.queue.length,
    spawned: false,
    pid: process.pid,
    warnings: [],
    ...more,
  };
}

function checkText(text: string): void {
  if (text.trim() === '')
    throw new ExecutorError('usage', 'The message is blank. Say what the agent is to do.');
  if (Buffer.byteLength(text) > LIMITS.messageBytes) {
    throw new ExecutorError(
      'limit',
      'The message is over 1 MiB. Put the bulk in a file in the worktree, and point to it.',
    );
  }
}

function requireRoom({ sessions }: ApiContext, session: Session): void {
  const { id } = session.entry;
  if (session.staleReason !== null) {
    const flags = session.queue[0]?.item.offpeak ? '--offpeak --resume' : '--resume';
    throw new ExecutorError(
      'stale',
      `Session ${id} has an interrupted dispatch. Go on with \`zcode-executor send ${id} ${flags}\`, or drop it with \`zcode-executor cancel ${id}\`.`,
    );
  }
  if (session.queue.length >= LIMITS.queuedDispatches) {
    throw new ExecutorError(
      'limit',
      `Session ${id} already has ${LIMITS.queuedDispatches} dispatches queued. Wait for some to end, or cancel them.`,
    );
  }
  const rival = sessions.unfinished.find(
    (other) => other !== session && worktreeOf(other.entry) === worktreeOf(session.entry),
  );
  if (rival) {
    throw new ExecutorError(
      'busy',
      `Session ${rival.entry.id} has an unfinished dispatch in ${rival.entry.cwd}. Wait for it, run \`zcode-executor cancel ${rival.entry.id}\`, or give this task a worktree of its own.`,
    );
  }
}

/** The first reply to this send was lost, and the sender is still there: the one case in which a crash is resumed unasked. */
function repeatReceipt(session: Session, dispatchId: string, env: Env): SendReceipt | null {
  const steered = session.view.deliveredSteers.find(({ steerId }) => steerId === dispatchId);
  if (steered) return receipt(session, steered.dispatchId, { steered: true });
  const item = session.queue.find(({ id }) => id === dispatchId)?.item;
  if (!item) return session.view.endedDispatches.includes(dispatchId) ? receipt(session, dispatchId) : null;
  if (session.wasLeftByCrash) session.resume(env);
  return receipt(session, dispatchId, {
    offpeak: item.offpeak ?? undefined,
    startPlan: item.startPlan ?? undefined,
  });
}

/** Off-peak and Start Plan refuse a send that has no login, also when the session's key went with it. */
function refuseIfLoggedOut(mode: Params<'send'>['mode'], error: unknown): never {
  const needsLogin = mode === 'offpeak' || mode === 'start-plan';
  if (!needsLogin || !(error instanceof ExecutorError) || error.code !== 'no-provider') throw error;
  throw new ExecutorError(`${mode}-refused`, error.message);
}

async function admit(context: ApiContext, params: Params<'send'>, env: Env): Promise<SendReceipt> {
  const { dispatchId, mode, task = null, timeoutSec } = params;
  const session = context.sessions.get(params.id);
  context.stopping.throwIfAborted();
  const repeated = repeatReceipt(session, dispatchId, env);
  if (repeated) return repeated;
  const taskText = task === null ? null : readTaskFile(task);
  requireRoom(context, session);
  if (mode === 'plan' || mode === 'start-plan') requireNoOffPeak(session);
  const prepared = await prepare(context, session.entry, env).catch((error) =>
    refuseIfLoggedOut(mode, error),
  );
  context.stopping.throwIfAborted();
  session.folder.prepare();
  const item: NewQueueItem = {
    dispatchId,
    text: context.secrets.scrub(params.text),
    task,
    taskSha256: taskText === null ? undefined : session.folder.saveTask(context.secrets.scrub(taskText)),
    timeoutSec: timeoutSec ?? prepared.config.waitTimeoutSec,
    steer: false,
    queuedAt: new Date().toISOString(),
  };
  const warnings: string[] = [];
  if (mode === 'steer') {
    const [missedDispatch] = session.queue;
    const isOffPeak = isMeantForOffPeak(session);
    const outcome = await steer(session, item);
    if ('joined' in outcome) return receipt(session, outcome.joined, { steered: true });
    if (missedDispatch && session.view.cancelledDispatches.includes(missedDispatch.id)) {
      throw new ExecutorError(
        'busy',
        'The turn was cancelled before the steer reached it. To run the message by itself, send it without --steer.',
      );
    }
    if (isOffPeak) throw missedSteerError(session, outcome.missed);
    const paidBy = missedDispatch?.fundingKind === 'start-plan' ? ', on plan quota' : '';
    warnings.push(`${outcome.missed} The message was queued as a turn of its own${paidBy}.`);
    context.stopping.throwIfAborted();
  }
  let admission: Admission = {};
  if (mode === 'start-plan') admission = await admitStartPlan(context.secrets, prepared);
  // The lock keeps other sends out, but ZCode may have died meanwhile.
  requireRoom(context, session);
  if (mode === 'offpeak') admission = await admitOffPeak(session, dispatchId, prepared);
  const spawned = session.queue.length === 0;
  session.enqueue({ ...item, ...admission.item }, { ...prepared, funding: admission.funding });
  context.envs.remember(session.entry.id, env);
  return receipt(session, dispatchId, { spawned, warnings, ...admission.receipt });
}

export const send: Handler<'send'> = async (context, params, caller) => {
  checkText(params.text);
  const env = await context.envs.of(caller, params.id);
  return context.worktrees.hold(context.registry.get(params.id), () => admit(context, params, env));
};

export const resume: Handler<'resume'> = async (context, { id, offPeakOnly }, caller) => {
  const env = await context.envs.of(caller, id);
  const session = context.sessions.get(id);
  return context.worktrees.hold(session.entry, async () => {
    const [current] = session.queue;
    if (!current || session.staleReason === null || (offPeakOnly && !current.item.offpeak)) {
      const what = offPeakOnly ? 'interrupted off-peak dispatch' : 'interrupted dispatch';
      throw new ExecutorError(
        'nothing-to-resume',
        `Session ${id} has no ${what}. See \`zcode-executor status ${id}\`.`,
      );
    }
    // A fault that can be put right is reported now, and the dispatch stays resumable.
    const prepared = await prepare(context, session.entry, env);
    if (current.item.offpeak) await requireOffPeak(session, prepared);
    if (current.item.startPlan) await admitStartPlan(context.secrets, prepared);
    context.stopping.throwIfAborted();
    session.resume(env);
    context.envs.remember(id, env);
    const offpeak = current.item.offpeak ? { ...current.item.offpeak, resumed: true as const } : undefined;
    return receipt(session, current.id, { spawned: true, resumed: true, offpeak });
  });
};

export const cancel: Handler<'cancel'> = async (context, { id }, caller) => {
  const session = context.sessions.get(id);
  // Waiting for the lock also lets an off-peak send that is taking its ticket reach the queue, and be cancelled.
  const leftovers =
    session.queue.length > 0
      ? []
      : await context.worktrees.hold(session.entry, () =>
          settleLeftovers(session, () => context.envs.of(caller, id)),
        );
  // Only a stale queue needs an environment to end in, and reading the login shell's takes a while.
  const env = session.staleReason === null ? {} : await context.envs.of(caller, id);
  context.stopping.throwIfAborted();
  if (caller.door === 'cli') context.bareAnswerTargets.delete(id);
  const dispatches = session.cancel(env);
  await session.until(
    () => session.staleReason !== null || dispatches.every((dispatch) => !session.queue.includes(dispatch)),
  );
  const results = dispatches.flatMap(({ result }) => result ?? []);
  return {
    id,
    sessionId: session.entry.sessionId,
    cancelled: results.filter(({ outcome }) => outcome === 'cancelled').length,
    warnings: [
      ...leftovers,
      ...results.flatMap(({ warnings }) => warnings),
      ...(session.staleReason ? [session.staleReason] : []),
    ],
  };
};

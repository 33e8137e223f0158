import { ExecutorError } from '../../contract/errors.ts';
import type { FundingKind } from '../../contract/funding.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Message } from '../../contract/message.ts';
import type { SendReceipt } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import { checkPayment, receiptOf } from '../funding/session-funding.ts';
import type { Delivery } from './queue-files.ts';
import type { Runtime } from './runtime.ts';
import type { Session } from './session.ts';
import type { Sessions } from './sessions.ts';
import { steer } from './steer.ts';
import { readTaskFile } from './task-file.ts';
import { worktreeOf } from './worktree-locks.ts';

export interface Desk extends Pick<Runtime, 'secrets' | 'registry' | 'envs' | 'worktrees' | 'stopping'> {
  sessions: Sessions;
}

export interface Send {
  id: string;
  /** Chosen by the sender, so that repeating a send whose reply was lost delivers it only once. */
  dispatchId: string;
  text: string;
  /** The part of `text` that is the user's own, if the host has added to it. */
  intent?: string;
  /** A file, or the text itself of a task that has none. */
  task?: { path: string } | { text: string };
  timeoutSec?: number;
  steer?: boolean;
  /** A steer for this dispatch alone, which is refused rather than queued. */
  steerInto?: string;
  funding: FundingKind;
  /** A round of a task, whose sender must call `settleLeftovers` when the task comes to rest. */
  isRound?: boolean;
}

function receipt(session: Session, dispatchId: string, more: Partial<SendReceipt> = {}): SendReceipt {
  const { id, sessionId } = session.entry;
  const queued = session.queue.length;
  return { id, sessionId, dispatchId, queued, spawned: false, pid: process.pid, warnings: [], ...more };
}

function checkText(text: string): void {
  if (text.trim() === '') throw new ExecutorError('usage', say('message-blank'));
  if (Buffer.byteLength(text) > LIMITS.messageBytes)
    throw new ExecutorError('limit', say('message-too-long'));
}

function requireRoom(sessions: Sessions, session: Session): void {
  const { id } = session.entry;
  if (session.interruption)
    throw new ExecutorError('stale', say('session-stale', { id, flags: session.funding.resumeFlags }));
  if (session.queue.length >= LIMITS.queuedDispatches)
    throw new ExecutorError('limit', say('queue-full', { id, limit: LIMITS.queuedDispatches }));
  requireSoleUse(sessions, session);
}

/** Throws if another session is at work in this one's worktree, or any session is being verified there. */
export function requireSoleUse(sessions: Sessions, session: Session): void {
  const rival = sessions.unfinished.find(
    (other) =>
      (other !== session || other.verifying) && worktreeOf(other.entry) === worktreeOf(session.entry),
  );
  if (!rival) return;
  const { id, cwd } = rival.entry;
  throw new ExecutorError(
    'busy',
    say(rival.verifying ? 'worktree-being-verified' : 'worktree-taken', { id, cwd }),
  );
}

/** The first reply to this send was lost, and the sender is still there: the one case in which a crash is resumed unasked. */
function repeatReceipt(session: Session, dispatchId: string, env: Env): SendReceipt | null {
  const steered = session.view.deliveredSteers.find(({ steerId }) => steerId === dispatchId);
  if (steered) return receipt(session, steered.dispatchId, { steered: true });
  const item = session.queue.find(({ id }) => id === dispatchId)?.item;
  if (!item) return session.view.endedDispatches.includes(dispatchId) ? receipt(session, dispatchId) : null;
  if (session.interruption?.cause === 'host-crashed') session.resume(env);
  return receipt(session, dispatchId, receiptOf(item.payment));
}

/** The dispatch that it joined, or the warning under which it runs by itself. Throws if it must not. */
async function trySteer(
  session: Session,
  delivery: Delivery,
  only: string | undefined,
): Promise<{ joined: string } | { warning: Message }> {
  const [meantFor] = session.queue;
  const whenMissed = session.funding.ruleForMissedSteer();
  const outcome =
    only && only !== meantFor?.id ? { missed: say('steer-no-turn') } : await steer(session, delivery);
  if ('joined' in outcome) return outcome;
  if (only) throw new ExecutorError('busy', say('steer-not-sent', { why: outcome.missed }));
  if (meantFor && session.view.cancelledDispatches.includes(meantFor.id))
    throw new ExecutorError('busy', say('steer-turn-cancelled'));
  return { warning: whenMissed(outcome.missed) };
}

async function admit(
  { sessions, secrets, envs, stopping }: Desk,
  send: Send,
  env: Env,
): Promise<SendReceipt> {
  const { id, dispatchId, task, funding } = send;
  const session = sessions.get(id);
  stopping.throwIfAborted();
  const repeated = repeatReceipt(session, dispatchId, env);
  if (repeated) return repeated;
  const taskText = task && ('path' in task ? readTaskFile(task.path) : task.text);
  requireRoom(sessions, session);
  const isSteer = send.steer || send.steerInto !== undefined;
  if (!isSteer) session.funding.requirePlaceFor(funding);
  const prepared = await session
    .prepare(env)
    .catch((error) => Promise.reject(session.funding.explainUnprepared(funding, error)));
  stopping.throwIfAborted();
  session.folder.prepare();
  const delivery: Delivery = {
    dispatchId,
    text: secrets.scrub(send.text),
    intent: send.intent && secrets.scrub(send.intent),
    task: task && 'path' in task ? task.path : null,
    taskSha256: taskText === undefined ? null : session.folder.saveTask(secrets.scrub(taskText)),
    timeoutSec: send.timeoutSec ?? prepared.config.waitTimeoutSec,
    queuedAt: new Date().toISOString(),
  };
  const steered = isSteer ? await trySteer(session, delivery, send.steerInto) : null;
  if (steered && 'joined' in steered) return receipt(session, steered.joined, { steered: true });
  stopping.throwIfAborted();
  const admission = await session.funding.admit(
    funding,
    { dispatchId, isRound: send.isRound ?? false },
    prepared,
  );
  // The lock keeps other sends out, but ZCode may have died meanwhile.
  requireRoom(sessions, session);
  const spawned = session.queue.length === 0;
  session.enqueue(delivery, admission.payment, { prepared, funding: admission.funding });
  envs.remember(id, env);
  return receipt(session, dispatchId, {
    spawned,
    warnings: steered ? [steered.warning] : [],
    ...admission.receipt,
  });
}

/** Accepts a message or refuses it. One that is accepted is on disk when this resolves. */
export async function send(desk: Desk, message: Send, env: Env): Promise<SendReceipt> {
  checkText(message.text);
  return desk.worktrees.hold(desk.registry.get(message.id), () => admit(desk, message, env));
}

/** With `only`, a dispatch that is paid for in another way counts as none. */
export function resume(desk: Desk, session: Session, env: Env, only?: FundingKind): Promise<SendReceipt> {
  return desk.worktrees.hold(session.entry, async () => {
    const [current] = session.queue;
    const payment = current?.item.payment;
    if (!current || !payment || !session.interruption || (only ?? payment.kind) !== payment.kind)
      throw new ExecutorError('nothing-to-resume', session.funding.nothingToResume(only));
    // A fault that can be put right is reported now, and the dispatch stays resumable.
    const sender = await session.prepare(env);
    await checkPayment(payment.kind, desk.secrets, async () => sender);
    desk.stopping.throwIfAborted();
    session.resume(env);
    desk.envs.remember(session.entry.id, env);
    return receipt(session, current.id, { spawned: true, resumed: true, ...receiptOf(payment, true) });
  });
}

/** Resolves when the dispatches have ended. `envOf` is slow for the panel, and is called only when it is needed. */
export async function cancel(
  desk: Desk,
  session: Session,
  envOf: () => Promise<Env>,
): Promise<{ cancelled: number; warnings: Message[] }> {
  const { verifying } = session;
  await verifying?.stop();
  // Waiting for the lock also lets a send that is still being admitted reach the queue, and be cancelled.
  const leftovers =
    session.queue.length > 0
      ? []
      : await desk.worktrees.hold(session.entry, () => session.funding.settleLeftovers(envOf));
  const env = session.interruption ? await envOf() : {};
  desk.stopping.throwIfAborted();
  const dispatches = session.cancel(env);
  await session.until(
    () => session.interruption || dispatches.every((dispatch) => !session.queue.includes(dispatch)),
  );
  const results = dispatches.flatMap(({ result }) => result ?? []);
  const stuck = session.interruption ? [session.interruption.reason] : [];
  return {
    cancelled: results.filter(({ outcome }) => outcome === 'cancelled').length + (verifying ? 1 : 0),
    warnings: [...leftovers, ...results.flatMap(({ warnings }) => warnings), ...stuck],
  };
}

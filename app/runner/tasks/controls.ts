import { ExecutorError } from '../../contract/errors.ts';
import type { FundingKind } from '../../contract/funding.ts';
import type { Message } from '../../contract/message.ts';
import type { SendReceipt } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import { gitFoldersOf } from '../../shared/git-folder.ts';
import type { Env } from '../../shared/paths.ts';
import { isClosed, isUnderWay, type TaskRecord } from '../journal/task-record.ts';
import * as admission from '../sessions/admission.ts';
import type { Session } from '../sessions/session.ts';
import { originOf } from '../sessions/task-origin.ts';
import { worktreeOf } from '../sessions/worktree-locks.ts';
import { holdsCommit } from '../workspace/base-branch.ts';
import { openProject } from '../workspace/project.ts';
import type { Driver } from './driver.ts';
import { failed, moveOn, taskOf } from './life.ts';
import { readTaskText, storedTaskText, storeTaskText } from './task-text.ts';
import { failureOf, type Host } from './workshop.ts';

// What `send`, `resume` and `cancel` mean for a task.

export interface TaskDesk extends Host {
  driver: Driver;
}

export function requireOpen(session: Session): TaskRecord {
  const task = taskOf(session);
  if (!isClosed(task)) return task;
  const code = task.step.name === 'landed' ? 'task-has-landed' : 'task-was-discarded';
  throw new ExecutorError('wrong-state', say(code, { id: session.entry.id }));
}

export function requireNoRival({ sessions }: Host, session: Session): void {
  const rival = sessions.unfinished.find(
    (other) => other !== session && worktreeOf(other.entry) === session.entry.cwd,
  )?.entry;
  if (rival) throw new ExecutorError('busy', say('worktree-taken', { id: rival.id, cwd: rival.cwd }));
}

/** Within a command, which itself keeps the task from looking stale. */
export function refusalWhileUnderWay({ driver }: TaskDesk, session: Session): ExecutorError {
  const { id } = session.entry;
  const isRunning = driver.runOf(session) !== null && !session.interruption;
  return isRunning
    ? new ExecutorError('busy', say('task-busy', { id }))
    : new ExecutorError('stale', say('task-stale', { id }));
}

export function requireAtRest(desk: TaskDesk, session: Session): TaskRecord {
  const task = requireOpen(session);
  if (isUnderWay(task) || session.queue.length > 0) throw refusalWhileUnderWay(desk, session);
  requireNoRival(desk, session);
  return task;
}

/** Has the task wait for its queue, and then check what came of it. Such a turn starts no rounds. */
async function followQueue({ driver }: TaskDesk, session: Session, env: Env): Promise<void> {
  if (driver.runOf(session) && taskOf(session).step.name === 'work') return;
  await driver.halt(session);
  const isAtWork = taskOf(session).step.name === 'work';
  void driver.start(session, env, isAtWork ? undefined : { step: { name: 'work', dispatchId: null } });
}

export function send(
  desk: TaskDesk,
  session: Session,
  message: admission.Send,
  env: Env,
): Promise<SendReceipt> {
  return desk.driver.command(session, async () => {
    const task = requireOpen(session);
    const isRepeat = [...session.queue.map(({ id }) => id), ...session.view.endedDispatches].includes(
      message.dispatchId,
    );
    const takesSends = desk.driver.runOf(session)
      ? ['work', 'check'].includes(task.step.name)
      : !isUnderWay(task);
    if (!takesSends && !isRepeat) throw refusalWhileUnderWay(desk, session);
    if (task.unfinished) throw new ExecutorError('wrong-state', say('task-not-set-up', { id: message.id }));
    // The gate and the verdict must go by one header.
    const given = message.task && readTaskText(message.task);
    const source = message.task ?? { text: storedTaskText(session, task).source };
    // Its verdict would be out of date before it came.
    if (task.step.name === 'check' && !isRepeat) await desk.driver.halt(session);
    const receipt = await admission.send(desk, { ...message, task: source }, env).catch((error) => {
      if (takesSends && isUnderWay(taskOf(session)) && !desk.driver.runOf(session))
        void desk.driver.start(session, env);
      throw error;
    });
    if (given)
      session.record({ type: 'executor.task', taskSha256: storeTaskText(session, given, desk.secrets) });
    if (session.queue.length > 0 && !session.interruption) await followQueue(desk, session, env);
    return receipt;
  });
}

export function resume(desk: TaskDesk, session: Session, env: Env, only?: FundingKind): Promise<SendReceipt> {
  return desk.driver.command(session, async () => {
    const task = taskOf(session);
    const isBetweenTurns = session.queue.length === 0 && isUnderWay(task) && !desk.driver.runOf(session);
    if (!isBetweenTurns || (only ?? task.funding) !== task.funding) {
      const receipt = await admission.resume(desk, session, env, only);
      await followQueue(desk, session, env);
      return receipt;
    }
    session.record({ type: 'executor.resumed' });
    void desk.driver.start(session, env);
    const { id, sessionId } = session.entry;
    return {
      id,
      sessionId,
      dispatchId: task.callId,
      queued: 0,
      spawned: false,
      pid: process.pid,
      resumed: true,
      warnings: [],
    };
  });
}

/** For a caller who was there when the host crashed, and still is. */
export async function resumeAfterCrash(desk: TaskDesk, session: Session, env: Env): Promise<void> {
  // Another such caller may have come first. If it is refused, the task stays stale and says so.
  if (session.staleness?.cause === 'host-crashed') await resume(desk, session, env).catch(() => {});
}

/** Within a command. A `land` that a crash cut off may have reached its branch, and then the task has landed. */
export async function noticeLanding(
  { driver }: TaskDesk,
  session: Session,
  envOf: () => Promise<Env>,
): Promise<void> {
  const { step, offered } = taskOf(session);
  if (step.name !== 'land' || !offered || !gitFoldersOf(originOf(session.entry))) return;
  const project = await openProject(originOf(session.entry), await envOf());
  if (!(await holdsCommit(project, offered.branch, offered.commit))) return;
  moveOn(session, { step: { name: 'landed', ...offered } });
  driver.close(session);
}

/** Within a command. Ends the step and the agent's turn, and leaves the task where it was. */
export async function stopWork(
  desk: TaskDesk,
  session: Session,
  envOf: () => Promise<Env>,
): Promise<{ cancelled: number; warnings: Message[] }> {
  await desk.driver.halt(session);
  const { cancelled, warnings } = await admission.cancel(desk, session, envOf);
  // A round keeps its ticket for the next one.
  return {
    cancelled,
    warnings: cancelled > 0 ? [...warnings, ...(await desk.driver.settle(session, envOf))] : warnings,
  };
}

export function cancel(
  desk: TaskDesk,
  session: Session,
  envOf: () => Promise<Env>,
): Promise<{ cancelled: number; warnings: Message[] }> {
  return desk.driver.command(session, async () => {
    const outcome = await stopWork(desk, session, envOf);
    await noticeLanding(desk, session, envOf);
    const task = taskOf(session);
    if (!isUnderWay(task) || session.queue.length > 0) return outcome;
    const isLanding = task.step.name === 'land';
    moveOn(
      session,
      isLanding ? { step: { name: 'ready' } } : failed(task, failureOf('cancelled', say('task-cancelled'))),
    );
    return { ...outcome, cancelled: Math.max(1, outcome.cancelled) };
  });
}

import type { Params, Results } from '../../contract/api.ts';
import { codeOf, ExecutorError, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { LANDING_FAILURES, Landing, type LandResult } from '../../contract/tasks.ts';
import type { Env } from '../../shared/paths.ts';
import type { TaskRecord } from '../journal/task-record.ts';
import type { Session } from '../sessions/session.ts';
import { originOf } from '../sessions/task-origin.ts';
import { removeFolder } from '../store/folders.ts';
import { requireFreeBranchName } from '../workspace/base-branch.ts';
import { openProject } from '../workspace/project.ts';
import {
  noticeLanding,
  requireAtRest,
  requireNoRival,
  requireOpen,
  stopWork,
  type TaskDesk,
} from './controls.ts';
import { moveOn, taskOf } from './life.ts';
import { openPredecessorOf, warningsOfLanding } from './predecessor.ts';

function requireLandable(desk: TaskDesk, session: Session): TaskRecord {
  const { step } = taskOf(session);
  if (step.name === 'land') return taskOf(session);
  const task = requireAtRest(desk, session);
  if (step.name === 'failed' && !LANDING_FAILURES.includes(step.failure.cause))
    throw new ExecutorError('cannot-land', say('not-verified', { id: session.entry.id }));
  const after = openPredecessorOf(desk, task);
  if (after) throw new ExecutorError('cannot-land', say('lands-after', { id: session.entry.id, after }));
  return task;
}

export async function land(
  desk: TaskDesk,
  session: Session,
  params: Params<'land'>,
  env: Env,
): Promise<LandResult> {
  const { driver } = desk;
  const { id, branch = null } = params;
  if (params.message?.trim() === '' || params.message?.includes('\0'))
    throw new ExecutorError('usage', say('commit-message-blank'));
  const landing = await driver.command(session, async () => {
    const { step } = taskOf(session);
    // Another caller's landing is this one's too.
    if (step.name === 'landed' || (step.name === 'land' && driver.runOf(session)))
      return { done: driver.runOf(session) };
    const task = requireLandable(desk, session);
    if (branch !== null && branch !== task.offered?.branch)
      await requireFreeBranchName(await openProject(originOf(session.entry), env), branch);
    // Without flags, it finishes what an interrupted `land` was asked to do.
    const asked = step.name === 'land' ? step : { message: task.commitMessage, newBranch: null };
    const message = params.message ?? asked.message;
    const move = { name: 'land' as const, message, newBranch: branch ?? asked.newBranch };
    return { done: driver.start(session, env, { step: move, commitMessage: message }) };
  });
  const refusal = await landing.done;
  const { step, base } = taskOf(session);
  const warnings = warningsOfLanding(desk, taskOf(session));
  if (step.name === 'landed') {
    if (!refusal) driver.close(session);
    return {
      id,
      base,
      taskState: 'landed',
      ...Landing.parse(step),
      warnings: refusal ? [...warnings, saidOf(refusal.error)] : warnings,
    };
  }
  if (refusal) throw refusal.error;
  if (step.name === 'failed')
    return { id, base, taskState: 'failed', commit: null, failure: step.failure, warnings };
  throw new ExecutorError('cannot-land', say('landing-cancelled'));
}

export function discard(
  desk: TaskDesk,
  session: Session,
  envOf: () => Promise<Env>,
): Promise<Results['discard']> {
  const { id, cwd } = session.entry;
  return desk.driver.command(session, async () => {
    const warnings: Message[] = [];
    if (taskOf(session).step.name !== 'discarded') {
      requireNoRival(desk, session);
      await desk.driver.halt(session);
      await noticeLanding(desk, session, envOf);
      requireOpen(session);
      // On a full disk nothing can be recorded until the worktree has made room.
      const stop = async (): Promise<void> =>
        void warnings.push(...(await stopWork(desk, session, envOf)).warnings);
      const stopped = await stop().then(
        () => true,
        (error) => (codeOf(error) === 'storage' ? false : Promise.reject(error)),
      );
      if (session.view.firstBaseline && session.work.isLive) {
        const lost = (error: unknown): unknown =>
          warnings.push(say('diff-not-kept', { cause: saidOf(error) }));
        await session.work.look(await envOf()).catch(lost);
      }
      await removeFolder(cwd);
      if (!stopped || session.queue.length > 0) await stop();
      moveOn(session, { step: { name: 'discarded' } });
    }
    desk.driver.close(session);
    return { id, taskState: 'discarded', warnings };
  });
}

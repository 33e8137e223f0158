import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { sayFinding } from '../../contract/say-finding.ts';
import type { VerifyReport } from '../../contract/verdict.ts';
import { currentVerdictOf } from '../journal/standing.ts';
import type { Session } from '../sessions/session.ts';
import { diffOf } from '../verify/diff.ts';
import { factsOf, type VerifyOrder } from '../verify/verify-session.ts';
import { requireAtRest, type TaskDesk } from './controls.ts';
import { taskOf } from './life.ts';

/** Judges the task's files as they are now, and starts no round. It goes on if the caller leaves. */
export async function verifyTask(
  desk: TaskDesk,
  session: Session,
  { env, unreviewed, onProgress }: VerifyOrder,
): Promise<VerifyReport> {
  const { driver } = desk;
  const { view, entry } = session;
  const earlier = view.verify;
  const run = await driver.command(session, async () => {
    // A `send` is followed by a check in any case.
    const { step } = taskOf(session);
    const isChecking =
      step.name === 'check' ? !step.mayRework : step.name === 'work' && step.dispatchId === null;
    if (isChecking && driver.runOf(session) && session.queue.length === 0 && !unreviewed)
      return { done: driver.runOf(session) };
    if (isChecking && session.queue.length === 0) await driver.halt(session);
    else if (requireAtRest(desk, session).unfinished)
      throw new ExecutorError('not-verifiable', say('task-not-set-up', { id: entry.id }));
    return { done: driver.start(session, env, { step: { name: 'check', mayRework: false, unreviewed } }) };
  });
  let shown = session.verifying;
  const unsubscribe = session.subscribe(() => {
    if (session.verifying && session.verifying !== shown) onProgress(session.verifying.progress);
    shown = session.verifying;
  });
  const fault = await Promise.resolve(run.done).finally(unsubscribe);
  if (fault) throw fault.error;

  const { step } = taskOf(session);
  const facts = { ...factsOf(session), beforehand: [], warnings: [] };
  const verdict = view.verify === earlier ? null : currentVerdictOf(view);
  if (verdict)
    return {
      ...facts,
      outcome: 'judged',
      ...verdict,
      reasons: verdict.findings.map(sayFinding),
      hasScope: true,
    };
  const failure = step.name === 'failed' ? step.failure : null;
  if (failure?.cause === 'fault') throw new ExecutorError('not-verifiable', failure.reason);
  if (failure?.cause !== 'unreviewed')
    return {
      ...facts,
      outcome: 'cancelled',
      ok: false,
      refusal: say('verify-cancelled'),
      files: [],
      edits: [],
    };
  const { files } = (await diffOf(desk, session, { env })).listing;
  return {
    ...facts,
    outcome: 'uncleared',
    ok: false,
    refusal: failure.reason,
    files,
    edits: view.unseenEdits,
  };
}

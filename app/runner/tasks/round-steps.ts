import { say } from '../../contract/say.ts';
import type { Work } from '../../contract/trees.ts';
import type { Finding, Verdict } from '../../contract/verdict.ts';
import type { Briefing, StepOf, TaskRecord } from '../journal/task-record.ts';
import type { Send } from '../sessions/admission.ts';
import type { Session } from '../sessions/session.ts';
import { leftBehind } from '../verify/left-behind.ts';
import { newOutputFolder, recordVerdict } from '../verify/verify-session.ts';
import { failureOfVerdict, inCleanCheckout, judgeIn } from './clean-checkout.ts';
import { failed, type Move, nextRound } from './life.ts';
import { privateFilesIn } from './private-files.ts';
import { intentOf, roundMessage } from './round-message.ts';
import { failureOf, joined, type Workshop } from './workshop.ts';

/** The shell's codes for a command that cannot be run, or found. No change to the code would mend that. */
const CANNOT_RUN: (number | null)[] = [126, 127];

const NOTHING_TO_TELL = { note: null, failure: null, conflicts: null };

/** A note holds until the work has passed: told only the task again, the agent might undo what the note asked. */
function noteAlone({ briefing: { note } }: TaskRecord): Briefing {
  return { ...NOTHING_TO_TELL, note };
}

/** Null when the turn was interrupted. */
export async function work(
  shop: Workshop,
  { dispatchId }: StepOf<'work'>,
  session: Session,
  send: (message: Send) => Promise<unknown>,
): Promise<Move | null> {
  const { id, task, text, signal } = shop;
  const isSent = (): boolean =>
    [...session.queue.map((dispatch) => dispatch.id), ...session.view.endedDispatches].some(
      (sent) => sent === dispatchId,
    );
  if (dispatchId !== null && !isSent()) {
    const round = { ...text, base: task.base, briefing: task.briefing, isConfined: shop.confinement.enabled };
    signal.throwIfAborted();
    await send({
      id,
      dispatchId,
      text: roundMessage(round),
      intent: intentOf(round),
      task: { text: text.source },
      timeoutSec: task.timeoutSec ?? undefined,
      funding: task.funding,
      isRound: true,
    });
  }
  await session.until(() => session.queue.length === 0 || session.interruption, signal);
  const { last } = session.view;
  if (session.interruption) return null;
  if (last?.outcome === 'done')
    return { step: { name: 'check', mayRework: dispatchId !== null }, briefing: noteAlone(task) };
  const cause = last?.outcome === 'cancelled' ? 'cancelled' : 'turn';
  return failed(task, failureOf(cause, last?.reason ?? say('task-cancelled')));
}

function afterFailedVerdict({ task }: Workshop, { mayRework }: StepOf<'check'>, verdict: Verdict): Move {
  const failure = failureOfVerdict('verdict', verdict, task.base);
  const giveUp = (why: 'round-changed-nothing' | 'check-cannot-run'): Move =>
    failed(task, { ...failure, reason: joined([failure.reason, say(why)]) });
  if (verdict.checks.some(({ exitCode }) => CANNOT_RUN.includes(exitCode))) return giveUp('check-cannot-run');
  if (!mayRework || verdict.problems.includes('nothing-changed')) return failed(task, failure);
  if (verdict.tree === task.judged?.tree) return giveUp('round-changed-nothing');
  if (task.round >= task.maxRounds) return failed(task, failure);
  return { ...nextRound(task), briefing: { ...noteAlone(task), failure } };
}

/** A file that the agent wrote and git ignores would go with the worktree, whether or not a check needs it. */
async function workToJudge(
  shop: Workshop,
  { entry, view }: Session,
): Promise<{ work: Work; findings: Finding[] }> {
  const { task, text, signal } = shop;
  const orphan = shop.orphanedWork();
  if (orphan?.snapshot.head === task.ancestor) return { work: orphan, findings: [] };
  const look = await shop.look();
  const bounds = { subfolder: '', scopes: [text.scope], taskFiles: [] };
  const { findings } = await leftBehind({
    ...look,
    ...bounds,
    written: view.writtenFiles,
    since: entry.createdAt,
    signal,
  });
  return { work: look.work, findings };
}

export async function check(shop: Workshop, step: StepOf<'check'>, session: Session): Promise<Move> {
  const { task, text, signal } = shop;
  const uncleared = [...new Set(session.view.unseenEdits.map(({ path }) => path))];
  if (uncleared.length > 0 && !step.unreviewed)
    return failed(task, failureOf('unreviewed', say('task-unreviewed', { files: uncleared.join(', ') })));
  const parent = task.ancestor;
  const { work, findings } = await workToJudge(shop, session);
  const { snapshot } = work;
  findings.push(...(await privateFilesIn(shop.project, work.all)));
  const outputFolder = newOutputFolder(session);
  const verdict = await inCleanCheckout(shop, { tree: snapshot.tree, parent }, outputFolder, (checkout) =>
    judgeIn(shop, checkout, { snapshot, parent, scopes: [text.scope] }, findings),
  );
  signal.throwIfAborted();
  recordVerdict(session, verdict, work, outputFolder);
  const judged = { tree: snapshot.tree, ok: verdict.ok, size: verdict.size };
  const move: Move = verdict.ok
    ? { step: { name: 'ready' }, briefing: NOTHING_TO_TELL }
    : afterFailedVerdict(shop, step, verdict);
  return { ...move, judged, ...(judged.tree !== task.judged?.tree && { offered: null }) };
}

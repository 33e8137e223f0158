import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Params } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { Conflict, TaskFailure, TaskReceipt } from '../../contract/tasks.ts';
import type { Env } from '../../shared/paths.ts';
import type { Briefing, StepOf, TaskRecord } from '../journal/task-record.ts';
import type { Session } from '../sessions/session.ts';
import { nameSome } from '../workspace/base-branch.ts';
import { mergeTrees } from '../workspace/merge.ts';
import { requireAtRest, resumeAfterCrash, type TaskDesk } from './controls.ts';
import { requireTip } from './land-step.ts';
import { type Move, nextRound, taskOf } from './life.ts';
import { DEFAULT_ROUNDS, receiptOf } from './open.ts';
import { openPredecessorOf } from './predecessor.ts';
import { readTaskText, storeTaskText, titleOf } from './task-text.ts';
import { openWorkshop, type Workshop } from './workshop.ts';

/** Failures that the work itself caused. The agent can do nothing about the others. */
const AGENT_CAN_MEND: TaskFailure['cause'][] = ['verdict', 'landing'];

/** The base is left out unless it stands in the way: bringing it in means another set-up. */
async function planMerge(
  { id, task, project, worktree, look, orphanedWork }: Workshop,
  failure: TaskFailure | null,
): Promise<{ step: StepOf<'merge'>; conflicts: Conflict[] } | null> {
  const orphan = orphanedWork();
  const ancestor = orphan?.snapshot.head ?? task.ancestor;
  const commit = await requireTip(project, task.base);
  if (commit === ancestor) return null;
  const from = (orphan ?? (await look()).work).snapshot.tree;
  const { tree: to, conflicts } = await mergeTrees(project, id, { ancestor, work: from, base: commit });
  if (conflicts.length === 0 && failure?.cause !== 'landing' && failure?.cause !== 'conflict') return null;
  await project.repository.keep(id, 'merged', to, commit);
  return {
    step: { name: 'merge', from: existsSync(join(worktree, '.git')) ? from : null, to, commit },
    conflicts,
  };
}

/** What a round that never finished was to be told is told again. */
function briefingFor({ briefing, step }: TaskRecord, note: string | null): Briefing {
  const failure = step.name === 'failed' && AGENT_CAN_MEND.includes(step.failure.cause) ? step.failure : null;
  return { note: note ?? briefing.note, failure: failure ?? briefing.failure, conflicts: briefing.conflicts };
}

async function firstMove(
  desk: TaskDesk,
  shop: Workshop,
  callId: string,
  briefing: Briefing,
  hasNewHeader: boolean,
): Promise<Move> {
  const { task, project } = shop;
  // No agent has run, so it starts afresh, with whatever the user has committed to mend the set-up.
  if (task.round === 0 && task.after) return { step: { name: 'follow' } };
  if (task.round === 0) return { step: { name: 'clone' }, ancestor: await requireTip(project, task.base) };
  const isGone = !existsSync(shop.worktree);
  if (task.unfinished && !isGone) return { step: task.unfinished };
  const orphan = shop.orphanedWork()?.snapshot;
  // To bring the base in would take out the work that this task builds on.
  const merge =
    openPredecessorOf(desk, task) === null &&
    (!isGone || orphan !== undefined) &&
    (await planMerge(shop, task.step.name === 'failed' ? task.step.failure : null));
  if (merge) return { step: merge.step, briefing: { ...briefing, conflicts: merge.conflicts } };
  if (isGone) {
    const commit = orphan?.head ?? task.ancestor;
    return { step: { name: 'merge', from: null, to: orphan?.tree ?? commit, commit } };
  }
  return hasNewHeader ? { step: { name: 'set-up' } } : nextRound({ ...task, callId });
}

function namedForAPerson(conflicts: Conflict[]): Message[] {
  const paths = conflicts.filter(({ kind }) => kind !== 'text').map(({ path }) => path);
  return paths.length > 0 ? [say('conflicts-for-a-person', { files: nameSome(paths) })] : [];
}

export async function rework(
  desk: TaskDesk,
  session: Session,
  params: Params<'rework'>,
  env: Env,
): Promise<TaskReceipt> {
  const { callId } = params;
  if (taskOf(session).callId === callId) {
    await resumeAfterCrash(desk, session, env);
    return receiptOf(session);
  }
  const note = params.note?.trim() || null;
  if (note && Buffer.byteLength(note) > LIMITS.taskFileBytes)
    throw new ExecutorError('limit', say('note-too-long', { limit: LIMITS.taskFileBytes / 1024 }));
  const text = params.task && readTaskText(params.task);

  return desk.driver.command(session, async () => {
    const task = requireAtRest(desk, session);
    const shop = await openWorkshop(desk, desk.driver.places, session, env, desk.stopping, text);
    const briefing = briefingFor(task, note);
    const first = await firstMove(desk, shop, callId, briefing, text !== undefined);
    if (task.step.name === 'ready' && !note && !text && !first.briefing)
      throw new ExecutorError('wrong-state', say('rework-needs-note', { id: shop.id }));
    void desk.driver.start(session, env, {
      briefing,
      ...first,
      ...(text && { taskSha256: storeTaskText(session, text, desk.secrets), commitMessage: titleOf(text) }),
      callId,
      maxRounds: task.round + (params.rounds ?? DEFAULT_ROUNDS),
      funding: params.funding ?? task.funding,
      timeoutSec: params.timeoutSec ?? task.timeoutSec,
    });
    return receiptOf(session, namedForAPerson(first.briefing?.conflicts ?? []));
  });
}

import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { TaskChange, TaskRecord, TaskStep } from '../journal/task-record.ts';
import type { Session } from '../sessions/session.ts';

type Name = TaskStep['name'];

/** Where a task goes next, and what it learned on the way. */
export type Move = TaskChange & { step: TaskStep };

/** Where `rework`, `send`, `verify` and `land` take a task that is at rest. */
const ON_REQUEST: Name[] = ['merge', 'set-up', 'work', 'check', 'land'];

const NEXT: Record<Name, Name[]> = {
  follow: ['clone', 'failed', 'discarded'],
  clone: ['set-up', 'failed', 'discarded'],
  merge: ['set-up', 'failed', 'discarded'],
  'set-up': ['work', 'failed', 'discarded'],
  work: ['check', 'failed', 'discarded'],
  check: ['ready', 'check', 'work', 'failed', 'discarded'],
  // A refusal leaves it ready, and `land` again takes over from one that was interrupted.
  land: ['landed', 'ready', 'land', 'failed', 'discarded'],
  ready: [...ON_REQUEST, 'discarded'],
  failed: [...ON_REQUEST, 'follow', 'clone', 'discarded'],
  landed: [],
  discarded: [],
};

export function taskOf({ view, entry }: Session): TaskRecord {
  if (!view.task) throw new ExecutorError('wrong-state', say('not-a-task', { id: entry.id }));
  return view.task;
}

/** It is in the log when this returns. */
export function moveOn(session: Session, move: Move): void {
  const from = session.view.task?.step.name;
  if (from && !NEXT[from].includes(move.step.name))
    throw new Error(`A task cannot go from ${from} to ${move.step.name}.`);
  session.record({ type: 'executor.task', ...move });
  session.changed();
}

export function nextRound({ round, callId }: Pick<TaskRecord, 'round' | 'callId'>): Move {
  return { step: { name: 'work', dispatchId: `${callId}.${round + 1}` }, round: round + 1 };
}

/** A step that leaves the worktree unfit to work in is noted, for `rework` to do again. */
export function failed(
  { step }: TaskRecord,
  failure: Extract<TaskStep, { name: 'failed' }>['failure'],
): Move {
  const isPreparing = ['follow', 'clone', 'merge', 'set-up'].includes(step.name);
  return { step: { name: 'failed', failure }, ...(isPreparing && { unfinished: step }) };
}

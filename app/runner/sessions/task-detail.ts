import { Landing, type TaskDetail, type TaskFields, type TaskProgress } from '../../contract/tasks.ts';
import type { TaskRecord } from '../journal/task-record.ts';
import type { Session } from './session.ts';

function progressOf({ step, wait }: TaskRecord, { queue: [current], funding, place }: Session): TaskProgress {
  if (place.isAwaited) return { state: 'waiting', waitsFor: { for: 'place' } };
  if (current?.stage.name === 'waiting-for-ticket') {
    const { allowanceAt: until, position = null } = funding.offPeak ?? {};
    return { state: 'waiting', waitsFor: until ? { for: 'allowance', until } : { for: 'ticket', position } };
  }
  // A `send` reaches the queue a moment before the task learns of it.
  if (current) return { state: 'working' };
  if (wait) return { state: 'waiting', waitsFor: wait };
  switch (step.name) {
    case 'follow':
    case 'clone':
    case 'merge':
    case 'set-up':
      return { state: 'setting-up' };
    case 'work':
      return { state: 'working' };
    case 'check':
    case 'land':
      return { state: 'checking', purpose: step.name === 'land' ? 'landing' : 'verdict' };
    case 'failed':
      return { state: 'failed', failure: step.failure };
    case 'landed':
      return { state: 'landed', ...Landing.parse(step) };
    default:
      return { state: step.name };
  }
}

export function taskDetailOf(session: Session, task: TaskRecord): TaskDetail {
  const { base, after, round, maxRounds, commitMessage, createdAt, since } = task;
  const size = task.judged?.size ?? null;
  return {
    ...progressOf(task, session),
    base,
    after,
    round,
    maxRounds,
    size,
    commitMessage,
    createdAt,
    since,
    tokens: session.view.totals.tokens,
    paidBy: [...session.view.paidBy],
  };
}

export function taskFieldsOf(session: Session): TaskFields {
  const taskDetail = session.view.task && taskDetailOf(session, session.view.task);
  return { taskState: taskDetail?.state ?? null, taskDetail };
}

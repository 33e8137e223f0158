import { saidOf } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { TaskOutcome } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { TaskDetail } from '../../contract/tasks.ts';
import type { Env } from '../../shared/paths.ts';
import { currentVerdictOf } from '../journal/standing.ts';
import type { Session } from '../sessions/session.ts';
import { taskDetailOf } from '../sessions/task-detail.ts';
import { diffOf } from '../verify/diff.ts';
import { taskOf } from './life.ts';
import type { Host } from './workshop.ts';

function endingOf(task: TaskDetail, { view: { last } }: Session): TaskOutcome['outcome'] {
  if (task.state === 'discarded') return 'cancelled';
  if (task.state === 'waiting') return 'failed';
  if (task.state !== 'failed') return 'done';
  if (task.failure.cause === 'cancelled') return 'cancelled';
  return task.failure.cause === 'turn' && last?.outcome === 'timeout' ? 'timeout' : 'failed';
}

/** It waits for a task that will not become ready unless someone acts. */
export function isHeldUp({ view: { task } }: Session): boolean {
  return task?.wait?.for === 'task' && task.wait.trouble !== null;
}

/** Of a task that is at rest or held up, less its diff. */
export function outcomeOf(session: Session): TaskOutcome {
  const taskDetail = taskDetailOf(session, taskOf(session));
  const { last } = session.view;
  const wasIdle = taskDetail.state === 'ready' && taskDetail.round > 1 && last?.summary.files.length === 0;
  return {
    kind: 'task',
    outcome: endingOf(taskDetail, session),
    taskDetail,
    cwd: session.entry.cwd,
    base: taskDetail.base,
    rounds: taskDetail.round,
    verify: currentVerdictOf(session.view),
    diff: null,
    diffIsCut: false,
    last,
    warnings: [...(last?.warnings ?? []), ...(wasIdle ? [say('round-changed-nothing')] : [])],
  };
}

/** Adds the diff. Reading it also shows whether the verdict still holds. */
export async function withEvidence(
  host: Host,
  session: Session,
  outcome: TaskOutcome,
  env: Env,
): Promise<TaskOutcome> {
  if (host.stopping.aborted || outcome.taskDetail.state === 'waiting') return outcome;
  try {
    let diff = '';
    for await (const text of (await diffOf(host, session, { env })).patch) {
      diff += text;
      if (diff.length > LIMITS.resultDiffChars) break;
    }
    const diffIsCut = diff.length > LIMITS.resultDiffChars;
    const shown = diffIsCut ? diff.slice(0, diff.lastIndexOf('\n', LIMITS.resultDiffChars - 1) + 1) : diff;
    return { ...outcome, verify: currentVerdictOf(session.view), diff: shown, diffIsCut };
  } catch (error) {
    return { ...outcome, warnings: [...outcome.warnings, say('diff-not-read', { cause: saidOf(error) })] };
  }
}

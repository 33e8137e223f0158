import { ExecutorError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { findCheckout } from '../../shared/git-folder.ts';
import { isClosed, type StepOf, type TaskRecord } from '../journal/task-record.ts';
import type { Session } from '../sessions/session.ts';
import { originOf } from '../sessions/task-origin.ts';
import type { Project } from '../workspace/project.ts';
import { requireTip } from './land-step.ts';
import { failed, type Move, taskOf } from './life.ts';
import { failureOf, type Host, type Workshop } from './workshop.ts';

// What `--after` means: a task starts from its predecessor's verified tree, and lands after it.

type Registers = Pick<Host, 'registry' | 'sessions'>;

/** Null when it follows none, or that one has been removed. */
function predecessorOf({ registry, sessions }: Registers, { after }: TaskRecord): Session | null {
  return after !== null && registry.has(after) ? sessions.get(after) : null;
}

/** For `run`. Returns the base, which the two share. */
export function baseAfter(
  { sessions }: Registers,
  id: string,
  project: Project,
  asked: string | undefined,
): string {
  const session = sessions.get(id);
  const { step, base } = taskOf(session);
  const repositoryOf = (folder: string): string | undefined => {
    const checkout = findCheckout(folder, {});
    return checkout?.repoRoot ?? checkout?.topLevel;
  };
  const refuse = (message: Message): never => {
    throw new ExecutorError('wrong-state', message);
  };
  if (step.name === 'discarded') refuse(say('task-was-discarded', { id }));
  if (repositoryOf(originOf(session.entry)) !== repositoryOf(project.topLevel))
    refuse(say('after-other-repository', { id, checkout: originOf(session.entry) }));
  return (asked ?? base) === base ? base : refuse(say('after-other-base', { id, base }));
}

/** Why it will not become ready unless someone acts. */
function troubleWith(session: Session): Message | null {
  const { id } = session.entry;
  const { step, wait } = taskOf(session);
  if (session.staleness) return say('predecessor-interrupted', { id });
  if (step.name === 'failed') return say('predecessor-failed', { id });
  return wait?.for === 'task' ? wait.trouble : null;
}

/** Resolves with the predecessor's record once it is ready or closed, and tells the task what it waits for meanwhile. */
async function untilSettled(
  session: Session,
  predecessor: Session,
  signal: AbortSignal,
): Promise<TaskRecord> {
  const { id, title } = predecessor.entry;
  return predecessor.until(() => {
    const task = taskOf(predecessor);
    if ((task.step.name === 'ready' && predecessor.queue.length === 0) || isClosed(task)) return task;
    const { wait } = taskOf(session);
    const trouble = troubleWith(predecessor);
    if (!signal.aborted && (wait?.for !== 'task' || wait.trouble?.text !== trouble?.text)) {
      session.tryRecord({ type: 'executor.task', wait: { for: 'task', id, title, trouble } });
      session.changed();
    }
    return null;
  }, signal);
}

/** The first step of a task that follows another. The workshop is opened only once the wait is over. */
export async function follow(
  host: Registers,
  session: Session,
  openShop: () => Promise<Workshop>,
  signal: AbortSignal,
): Promise<Move> {
  const task = taskOf(session);
  const predecessor = predecessorOf(host, task);
  const earlier = predecessor && (await untilSettled(session, predecessor, signal));
  if (!earlier?.judged || earlier.step.name === 'discarded') {
    const gone = say('predecessor-gone', { after: task.after ?? '', base: task.base });
    return { ...failed(task, failureOf('setup', gone)), after: null };
  }
  const { id, project } = await openShop();
  const { step, judged, ancestor } = earlier;
  const startOf = ({ branch, commit }: StepOf<'landed'>): Promise<string> | string =>
    branch === task.base ? requireTip(project, branch) : commit;
  const start =
    step.name === 'landed' ? startOf(step) : project.repository.keep(id, 'start', judged.tree, ancestor);
  return { step: { name: 'clone' }, ancestor: await start };
}

/** The id of a predecessor that has yet to land. Its work is in this task's files, and not in the base. */
export function openPredecessorOf(host: Registers, task: TaskRecord): string | null {
  const predecessor = predecessorOf(host, task);
  return predecessor && !isClosed(taskOf(predecessor)) ? predecessor.entry.id : null;
}

/** Only a task's own changes land, so they are checked again on a base that may lack what they were built on. */
export function warningsOfLanding(host: Registers, task: TaskRecord): Message[] {
  const step = predecessorOf(host, task)?.view.task?.step;
  const isMissing = step?.name === 'discarded' || (step?.name === 'landed' && step.branch !== task.base);
  return isMissing ? [say('predecessor-not-landed', { after: task.after ?? '', base: task.base })] : [];
}

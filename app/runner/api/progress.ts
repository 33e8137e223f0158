import type { Progress } from '../../contract/results.ts';
import type { Caller } from '../base/host-services.ts';
import type { SessionEvent } from '../journal/events.ts';
import { isUnderWay, sayStep, type TaskRecord } from '../journal/task-record.ts';
import type { DispatchStatus } from '../sessions/dispatch.ts';
import type { Session } from '../sessions/session.ts';
import { modelActivityOf } from '../sessions/snapshot.ts';

/** Progress is only a courtesy: a reader that falls this far behind misses some, and the host does not grow. */
const MOST_UNREAD_PUSHES = 1000;

/** How a task ends is left to the result. */
function stepOf(task: TaskRecord): Progress | undefined {
  const { step, round, maxRounds, briefing } = task;
  if (step.name === 'work' && step.dispatchId !== null)
    return { type: 'round', round, maxRounds, failure: briefing.failure };
  const said = isUnderWay(task) ? sayStep(step) : null;
  return said ? { type: 'step', step: said } : undefined;
}

/**
 * Pushes a task's steps, and one dispatch's, or each one's, text, tool calls, waits for the model and place in the
 * off-peak queue. Returns the function that stops it.
 */
export function streamProgress(
  session: Session,
  only: DispatchStatus | undefined,
  caller: Caller<'wait'>,
): () => void {
  let unread = 0;
  let lastOffPeak = '';
  let lastModel = '';

  const progressOf = (event: SessionEvent | undefined): Progress | undefined => {
    if (event?.type === 'text') return { type: 'text', delta: event.delta };
    if (event?.type === 'call' && event.step === 'scheduled') {
      const call = session.view.tools.findLast(({ toolCallId }) => toolCallId === event.toolCallId);
      return call && { type: 'tool', toolName: call.toolName, summary: call.summary };
    }
    const offpeak =
      !event && session.queue[0]?.item.payment.kind === 'offpeak' ? session.funding.offPeak : null;
    if (!offpeak || offpeak.taking || (offpeak.settledAt && offpeak.phase !== 'done')) return undefined;
    // While the ticket is queued, each check is news.
    const news = `${offpeak.ticketId} ${offpeak.phase === 'queued' ? offpeak.updatedAt : offpeak.phase}`;
    if (news === lastOffPeak) return undefined;
    lastOffPeak = news;
    return { type: 'offpeak', offpeak };
  };

  const modelNews = (): Progress | undefined => {
    const model = modelActivityOf(session);
    const news = model ? `${model.state} ${model.state !== 'starting' && model.attempt}` : '';
    const isNews = news !== lastModel;
    lastModel = news;
    return model && isNews ? { type: 'model', model } : undefined;
  };

  const push = (progress: Progress | undefined): void => {
    if (!progress || unread >= MOST_UNREAD_PUSHES) return;
    unread += 1;
    void caller.push(progress).then(() => --unread);
  };

  const report = (event?: SessionEvent): void => {
    const { task } = session.view;
    if (task && event?.type === 'executor.task' && event.step) push(stepOf(task));
    const [current] = session.queue;
    if (!current || current !== (only ?? current)) return;
    push(progressOf(event));
    push(modelNews());
  };

  report();
  return session.subscribe(report);
}

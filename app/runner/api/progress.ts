import type { Progress } from '../../contract/results.ts';
import type { Caller } from '../base/host-services.ts';
import type { SessionEvent } from '../journal/events.ts';
import type { Dispatch } from '../sessions/dispatch.ts';
import { offPeakOf } from '../sessions/snapshot.ts';

/** Progress is only a courtesy: a reader that falls this far behind misses some, and the host does not grow. */
const MOST_UNREAD_PUSHES = 1000;

/** Pushes a dispatch's text, tool calls and place in the off-peak queue. Returns the function that stops it. */
export function streamProgress(dispatch: Dispatch, caller: Caller<'wait'>): () => void {
  const { session } = dispatch;
  let unread = 0;
  let lastOffPeak = '';

  const progressOf = (event: SessionEvent | undefined): Progress | undefined => {
    if (event?.type === 'model.streaming' && event.payload.kind === 'text_delta')
      return { type: 'text', delta: event.payload.delta ?? '' };
    if (event?.type === 'tool.updated' && event.payload.kind === 'scheduled') {
      const call = session.view.tools.findLast(({ toolCallId }) => toolCallId === event.payload.toolCallId);
      return call && { type: 'tool', toolName: call.toolName, summary: call.summary };
    }
    const offpeak = !event && dispatch.fundingKind === 'offpeak' ? offPeakOf(session) : null;
    if (!offpeak || offpeak.taking || (offpeak.settledAt && offpeak.phase !== 'done')) return undefined;
    // While the ticket is queued, each check is news.
    const news = `${offpeak.ticketId} ${offpeak.phase === 'queued' ? offpeak.updatedAt : offpeak.phase}`;
    if (news === lastOffPeak) return undefined;
    lastOffPeak = news;
    return { type: 'offpeak', offpeak };
  };

  const report = (event?: SessionEvent): void => {
    const progress =
      session.queue[0] === dispatch && unread < MOST_UNREAD_PUSHES ? progressOf(event) : undefined;
    if (!progress) return;
    unread += 1;
    void caller.push(progress).then(() => --unread);
  };

  report();
  return session.subscribe(report);
}

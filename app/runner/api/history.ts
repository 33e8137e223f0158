import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { TimelineEntry } from '../../contract/sessions.ts';
import { readRowDetail } from '../journal/row-detail.ts';
import type { LogRecord } from '../journal/stored-events.ts';
import { TimelineBuilder } from '../journal/timeline.ts';
import type { Session } from '../sessions/session.ts';
import type { Handler } from './context.ts';

/** Other calls get their turn after this much of a log. */
const STRETCH_BYTES = 256 * 1024;
/** How far past its start a row may still be completed. It keeps one call that never ends from holding back the rest. */
const LOOK_AHEAD_BYTES = 4 * 2 ** 20;
/** A read that starts in the middle of the log may begin inside a message or a few parallel calls. */
const DOUBTFUL_FIRST_ROWS = 20;

/** The finished rows that start in `[start, end)`, a batch at a time. */
async function* readRows(session: Session, start: number, end: number): AsyncGenerator<TimelineEntry[]> {
  const builder = new TimelineBuilder(session.entry.cwd);
  const isWanted = ({ key }: TimelineEntry): boolean => key < end;
  let pausedAt = start;
  for (const line of session.history.records(start)) {
    builder.add(line);
    if (line.offset - pausedAt < STRETCH_BYTES) continue;
    pausedAt = line.offset;
    const firstOpen = builder.entries.findIndex(
      (entry) => builder.isOpen(entry) && line.offset - entry.key < LOOK_AHEAD_BYTES,
    );
    yield builder.entries.splice(0, firstOpen === -1 ? builder.entries.length : firstOpen).filter(isWanted);
    if (line.offset >= end && !builder.entries.some(isWanted)) return;
    await letOthersRun();
  }
  yield builder.entries.filter(isWanted);
}

export const log: Handler<'log'> = async ({ sessions }, { id }, caller) => {
  const session = sessions.get(id);
  for await (const rows of readRows(session, 0, session.history.size)) {
    caller.signal.throwIfAborted();
    if (rows.length > 0) await caller.push(rows);
  }
  return { id, sessionId: session.entry.sessionId };
};

export const timeline: Handler<'timeline'> = async ({ sessions }, { id, before, limit }, caller) => {
  const session = sessions.get(id);
  const end = before ?? session.history.size;
  for (let stretch = STRETCH_BYTES; ; stretch *= 4) {
    const start = Math.max(0, end - stretch);
    let rows: TimelineEntry[] = [];
    for await (const batch of readRows(session, start, end))
      rows = rows.concat(batch).slice(-limit - DOUBTFUL_FIRST_ROWS);
    caller.signal.throwIfAborted();
    if (start > 0 && rows.length < limit + DOUBTFUL_FIRST_ROWS) continue;
    const entries = rows.slice(-limit);
    return { entries, before: rows.length > limit ? (entries[0]?.key ?? null) : null };
  }
};

async function* recordsFrom(session: Session, start: number): AsyncGenerator<LogRecord> {
  let pausedAt = start;
  for (const record of session.history.records(start)) {
    yield record;
    if (record.offset - pausedAt < STRETCH_BYTES) continue;
    pausedAt = record.offset;
    await letOthersRun();
  }
}

export const rowDetail: Handler<'rowDetail'> = ({ sessions }, { id, key }) => {
  const session = sessions.get(id);
  return readRowDetail(recordsFrom(session, key), (hash) => session.readTask(hash));
};

export const reply: Handler<'reply'> = ({ sessions }, { id }) => {
  const { view, queue } = sessions.get(id);
  const { message, messageIsCut, dispatchId } = view.dispatch;
  const latest = queue[0]?.id ?? view.last?.dispatchId;
  return { markdown: message, cut: messageIsCut, earlier: latest !== dispatchId };
};

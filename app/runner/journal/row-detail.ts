import type { RowDetail } from '../../contract/sessions.ts';
import type { LogRecord } from './stored-events.ts';

const KEPT_OUTPUT_CHARS = 100_000;

function excerptOf(output: string): RowDetail['output'] {
  const omitted = Math.max(0, output.length - 2 * KEPT_OUTPUT_CHARS);
  const ends = [output.slice(0, KEPT_OUTPUT_CHARS), output.slice(-KEPT_OUTPUT_CHARS)];
  return { text: omitted > 0 ? ends.join('\n…\n') : output, omitted };
}

/** `records` begin with the one that made the row. They are read until its call, or its turn, has ended. */
export async function readRowDetail(
  records: AsyncIterable<LogRecord>,
  readTask: (sha256: string) => string | null,
): Promise<RowDetail> {
  const detail: RowDetail = { input: null, output: null, taskText: null };
  let callId: string | null = null;
  for await (const { events } of records) {
    for (const event of events) {
      if (callId === null && 'taskSha256' in event)
        return { ...detail, taskText: event.taskSha256 ? readTask(event.taskSha256) : null };
      if (event.type === 'turn-ended' || event.type === 'executor.send') return detail;
      if (!('toolCallId' in event)) continue;
      callId ??= event.toolCallId;
      if (event.toolCallId !== callId) continue;
      if (event.type === 'call') detail.input ??= event.input;
      else if (event.type === 'call-ended') return { ...detail, output: excerptOf(event.output) };
    }
    if (callId === null) break;
  }
  return detail;
}

import { maskCutSecret, type Secrets } from '../base/secrets.ts';
import type { RawEvent } from './protocol.ts';

/** Event types and kinds. A tool's result is not among them: it can come while the agent is in mid-word. */
const ENDS_A_MESSAGE = new Set<unknown>(['turn.completed', 'turn.failed', 'tool_call', 'scheduled']);
const NOT_STORED = {
  // A model request repeats the whole prompt, which would make the log grow with the square of the turn.
  messages: undefined,
  // A tail of output can begin or end in the middle of a secret.
  outputTail: undefined,
  stdoutTail: undefined,
  stderrTail: undefined,
};

/** Keeps a secret out of the log when streaming cuts it in two: what may be its start waits for the next piece. */
export class StreamScrubber {
  readonly #secrets: Secrets;
  /** By kind of stream: the event that the text was taken from, with only that text left in it. */
  readonly #held = new Map<unknown, { event: RawEvent; text: string }>();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** The events to store in place of this one. */
  pass(event: RawEvent): RawEvent[] {
    const { kind, delta, assistantMessageId } = event.payload ?? {};
    if (event.type === 'session.updated' || kind === 'progress')
      return [{ ...event, payload: { ...event.payload, ...NOT_STORED } }];
    if (typeof delta !== 'string')
      return ENDS_A_MESSAGE.has(event.type) || ENDS_A_MESSAGE.has(kind) ? [...this.flush(), event] : [event];
    const isNewMessage =
      this.#held.has(kind) && this.#held.get(kind)?.event.payload?.assistantMessageId !== assistantMessageId;
    const earlier = isNewMessage ? this.flush() : [];
    const text = this.#secrets.scrub((this.#held.get(kind)?.text ?? '') + delta);
    const safeLength = text.length - this.#secrets.unfinishedLength(text);
    if (safeLength < text.length) this.#held.set(kind, { event, text: text.slice(safeLength) });
    else this.#held.delete(kind);
    return safeLength > 0 ? [...earlier, withDelta(event, text.slice(0, safeLength))] : earlier;
  }

  flush(): RawEvent[] {
    const events = [...this.#held.values()].map(({ event, text }) => withDelta(event, maskCutSecret(text)));
    this.#held.clear();
    return events;
  }
}

function withDelta(event: RawEvent, delta: string): RawEvent {
  return { ...event, payload: { ...event.payload, delta } };
}

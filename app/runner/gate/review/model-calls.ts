import { SaidError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import { AwakeTimer } from '../../base/awake-timer.ts';
import type { GeneratedText } from '../../zcode/protocol.ts';
import type { Message } from './prompt.ts';
import type { Reply } from './replies.ts';

export interface ModelCall {
  messages: Message[];
  maxOutputTokens: number;
}

/** Aborting cancels the call, and rejects at once. */
export type Generate = (call: ModelCall, signal: AbortSignal) => Promise<GeneratedText>;

const FINISHED = /^(?:stop|stop.sequence|end.turn|completed?)$/i;

/**
 * ZCode runs one call at a time. They queue here rather than there, so that a call's time-out starts with the
 * call, and so that a cancel is never stuck behind a call that is still waiting.
 */
export class ModelCalls {
  readonly #generate: Generate;
  readonly #timeoutMs: number;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(generate: Generate, timeoutMs: number) {
    this.#generate = generate;
    this.#timeoutMs = timeoutMs;
  }

  /** Tries twice. Rejects if both tries fail or time out, or once `signal` aborts. */
  ask(call: ModelCall, signal: AbortSignal): Promise<Reply> {
    const attempt = (): Promise<Reply> => this.#attempt(call, signal);
    const reply = this.#queue.then(attempt).catch(attempt);
    this.#queue = reply.catch(() => {});
    return reply;
  }

  async #attempt(call: ModelCall, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const limit = new AbortController();
    const timer = new AwakeTimer(this.#timeoutMs, () =>
      limit.abort(new SaidError(say('review-timed-out', { ms: this.#timeoutMs }))),
    ).run();
    try {
      const { text, finishReason } = await this.#generate(call, AbortSignal.any([signal, limit.signal]));
      return { text, cutOff: finishReason !== undefined && !FINISHED.test(finishReason) };
    } finally {
      timer.pause();
    }
  }
}

import { createHash } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import * as z from 'zod';
import { messageOf, SaidError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { say } from '../../contract/say.ts';
import { LineSplitter, LineTooLongError } from '../../shared/lines.ts';
import { parseJson } from '../store/files.ts';

export const METHOD_NOT_FOUND = -32601;

const Frame = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() }).optional(),
});
type Frame = z.infer<typeof Frame>;
type EnvelopeId = string | number;

/** ZCode answered with an error. */
export class RpcError extends Error {
  readonly code: number;
  readonly data: unknown;

  constructor(error: NonNullable<Frame['error']>) {
    super(error.message);
    this.code = error.code;
    this.data = error.data;
  }
}

/** The process has died, or its output can no longer be followed. */
export class ZcodeLostError extends SaidError {}

export interface RpcDelegate {
  onNotification(method: string, params: unknown): void;
  /**
   * Called once for a request, however often ZCode repeats it. Returns undefined for an unknown method.
   * The promise resolves to the reply, or to null when the request no longer needs one.
   */
  onRequest(method: string, params: unknown): Promise<object | null> | undefined;
  /** The conversation cannot go on. */
  onFault(error: Error): void;
}

/** ZCode decodes its input chunk by chunk, so a character of several bytes could be torn. */
function toAsciiJson(frame: object): string {
  return JSON.stringify(frame).replace(
    /[\u007f-\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Requests and replies in both directions over ZCode's stdio, one JSON object a line. */
export class Rpc {
  readonly #input: Writable;
  readonly #delegate: RpcDelegate;
  readonly #calls = new Map<EnvelopeId, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #asked = new Map<string, { latestId: EnvelopeId; reply?: object }>();
  #nextId = 1;
  #failure: Error | null = null;

  constructor(input: Writable, output: Readable, delegate: RpcDelegate) {
    this.#input = input;
    this.#delegate = delegate;
    const lines = new LineSplitter(LIMITS.zcodeLineBytes);
    output.on('data', (chunk: Buffer) => {
      try {
        for (const line of this.#failure ? [] : lines.push(chunk)) this.#receive(line);
      } catch (error) {
        this.#fault(
          error instanceof LineTooLongError
            ? new ZcodeLostError(say('zcode-line-too-long', { cause: error.message }))
            : error,
        );
      }
    });
  }

  request(method: string, params: object): Promise<unknown> {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      this.#calls.set(id, { resolve, reject });
      this.#write({ id, method, params });
    });
  }

  /** Rejects every open and later call. */
  fail(error: Error): void {
    this.#failure ??= error;
    for (const call of this.#calls.values()) call.reject(this.#failure);
    this.#calls.clear();
  }

  #fault(cause: unknown): void {
    const error = cause instanceof Error ? cause : new Error(messageOf(cause));
    this.fail(error);
    this.#delegate.onFault(error);
  }

  #write(frame: object): void {
    if (this.#input.writable) this.#input.write(`${toAsciiJson(frame)}\n`);
  }

  #receive(line: string): void {
    const frame = line.startsWith('{') ? parseJson(line, Frame) : null;
    if (!frame) return;
    const { id, method, params, error } = frame;
    if (method !== undefined) {
      if (id === undefined) this.#delegate.onNotification(method, params);
      else this.#answer(id, method, params);
      return;
    }
    // The call that ZCode could not read will never get a reply of its own.
    if (error && (id === 'parse-error' || id === 'invalid-message')) throw new RpcError(error);
    const call = this.#calls.get(id ?? '');
    this.#calls.delete(id ?? '');
    if (error) call?.reject(new RpcError(error));
    else call?.resolve(frame.result);
  }

  #answer(id: EnvelopeId, method: string, params: unknown): void {
    // A repeat has the same parameters under a new envelope id. Keying on all of them, not on `requestId` alone,
    // means that an answer never reaches a different action.
    const key = createHash('sha256')
      .update(JSON.stringify([method, params]))
      .digest('base64');
    const known = this.#asked.get(key);
    if (known) {
      known.latestId = id;
      if (known.reply) this.#write({ id, result: known.reply });
      return;
    }
    const handled = this.#delegate.onRequest(method, params);
    if (!handled) {
      this.#write({ id, error: { code: METHOD_NOT_FOUND, message: `Method not found: ${method}` } });
      return;
    }
    const asked: { latestId: EnvelopeId; reply?: object } = { latestId: id };
    this.#asked.set(key, asked);
    handled.then(
      (reply) => {
        if (!reply) return void this.#asked.delete(key);
        asked.reply = reply;
        this.#write({ id: asked.latestId, result: reply });
      },
      (error) => this.#fault(error),
    );
  }
}

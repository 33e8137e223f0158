import { StringDecoder } from 'node:string_decoder';
import { maskCutSecret, type Secrets } from '../base/secrets.ts';

/** Turns a stream of bytes into text with no secret in it, also where a chunk ends in the middle of one. */
export class CleanText {
  readonly #secrets: Secrets;
  readonly #decoder = new StringDecoder();
  #held = '';

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  take(chunk: Buffer | string): string {
    const text = this.#secrets.scrub(this.#held + this.#decoder.write(chunk));
    const safeLength = text.length - this.#secrets.unfinishedLength(text);
    this.#held = text.slice(safeLength);
    return text.slice(0, safeLength);
  }

  finish(): string {
    return maskCutSecret(this.#held) + this.#decoder.end();
  }
}

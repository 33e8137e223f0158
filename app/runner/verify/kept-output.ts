import { closeSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../../contract/limits.ts';
import type { Secrets } from '../base/secrets.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../store/files.ts';
import { CleanText } from './clean-text.ts';
import { Excerpt } from './excerpt.ts';

const LONGEST_COLOUR_CODE = 32;

/** A command's output, scrubbed and without colours: its two ends in a file, and an excerpt of all of it. */
export class KeptOutput {
  readonly #file: number;
  readonly #decoder = new StringDecoder();
  readonly #clean: CleanText;
  readonly #excerpt = new Excerpt();
  /** What may be the start of a colour code. */
  #unfinished = '';
  #bytes = 0;
  /** Holds the latest of what came after the first part, and wraps around. */
  #ring: Buffer | null = null;
  #fault: unknown = null;

  constructor(path: string, secrets: Secrets) {
    makePrivateFolder(dirname(path));
    this.#file = openSync(path, 'w', PRIVATE_FILE);
    this.#clean = new CleanText(secrets);
  }

  /** Never throws: `close` reports a full disk. */
  add(chunk: Buffer): void {
    const text = this.#unfinished + this.#decoder.write(chunk);
    const code = text.slice(-LONGEST_COLOUR_CODE).split('\x1b').slice(1).at(-1);
    this.#unfinished = code !== undefined && /^\[?[\d;]*$/.test(code) ? `\x1b${code}` : '';
    const whole = text.slice(0, text.length - this.#unfinished.length);
    // Colours go first, since they can lie inside a secret.
    this.#keep(this.#clean.take(whole.includes('\x1b') ? stripVTControlCharacters(whole) : whole));
  }

  close(): { bytes: number; excerpt: string } {
    this.#keep(this.#clean.finish());
    if (this.#ring) {
      const { length } = this.#ring;
      const later = this.#bytes - LIMITS.checkOutputBytes;
      if (later > length) this.#write(Buffer.from(`\n[${later - length} bytes left out]\n`));
      if (later >= length) this.#write(this.#ring.subarray(later % length));
      this.#write(this.#ring.subarray(0, later % length));
    }
    closeSync(this.#file);
    if (this.#fault) throw this.#fault;
    return { bytes: this.#bytes, excerpt: this.#excerpt.finish() };
  }

  #keep(text: string): void {
    this.#excerpt.add(text);
    const bytes = Buffer.from(text);
    const first = bytes.subarray(0, Math.max(0, LIMITS.checkOutputBytes - this.#bytes));
    if (first.length > 0) this.#write(first);
    for (let at = first.length; at < bytes.length; ) {
      this.#ring ??= Buffer.alloc(LIMITS.checkOutputBytes);
      at += bytes.copy(this.#ring, (this.#bytes + at) % this.#ring.length, at);
    }
    this.#bytes += bytes.length;
  }

  #write(bytes: Buffer): void {
    try {
      writeFileSync(this.#file, bytes);
    } catch (error) {
      this.#fault ??= error;
    }
  }
}

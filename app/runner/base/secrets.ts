import { Said } from '../../contract/message.ts';

const MASK = '<redacted>';
// Anything shorter would also match ordinary words.
const SHORTEST_SECRET = 8;
/** What people enter for a local model, which needs no key. Masking `placeholder` would garble their messages. */
const STAND_IN = /^([a-z_-]{0,19}|[A-Z_-]{0,19})$/;

/** For the start of a secret whose rest never came. A few characters of it are there by chance. */
export function maskCutSecret(start: string): string {
  return start.length < SHORTEST_SECRET ? start : MASK;
}

/** The keys and tokens that this host has read. They are removed, by value, from all that it stores or shows. */
export class Secrets {
  #values: string[] = [];
  /** The values as they stand inside a JSON string. */
  readonly #escaped: string[] = [];

  get values(): readonly string[] {
    return this.#values;
  }

  add(...candidates: (string | undefined)[]): void {
    for (const value of candidates.map((candidate) => candidate?.trim() ?? '')) {
      if (value.length < SHORTEST_SECRET || STAND_IN.test(value) || this.#values.includes(value)) continue;
      // Longest first, so that one secret inside another leaves nothing behind.
      this.#values = [...this.#values, value].sort((a, b) => b.length - a.length);
      this.#escaped.push(JSON.stringify(value).slice(1, -1));
    }
  }

  scrub(text: string): string {
    return this.#values.reduce((clean, secret) => clean.replaceAll(secret, MASK), text);
  }

  /** A copy of JSON data with every string scrubbed, or the value itself when it is clean. */
  scrubData<T>(value: T, json: string = JSON.stringify(value)): T {
    if (!this.#escaped.some((secret) => json.includes(secret))) return value;
    // String by string: in the JSON text, a match could also lie in a number or begin inside an escape.
    const copy = { value };
    this.#scrubFields(copy);
    return copy.value;
  }

  /** Replaces each field of a fresh copy by a scrubbed copy of its own. */
  #scrubFields(holder: Record<string, unknown>): void {
    const scrubbed = (item: unknown): unknown => {
      if (typeof item === 'string') return this.scrub(item);
      if (typeof item !== 'object' || item === null) return item;
      if (Array.isArray(item)) return item.map(scrubbed);
      if (item instanceof Said) {
        const params = { ...item.params };
        this.#scrubFields(params);
        return new Said({ code: item.code, params, text: this.scrub(item.text) });
      }
      return Object.fromEntries(
        Object.entries(item).map(([key, field]) => [this.scrub(key), scrubbed(field)]),
      );
    };
    for (const [key, field] of Object.entries(holder)) holder[key] = scrubbed(field);
  }

  /** How many characters at the end of `text` could be the start of a secret. */
  unfinishedLength(text: string): number {
    let longest = 0;
    for (const secret of this.#values) {
      const first = secret.charAt(0);
      let at = text.indexOf(first, Math.max(0, text.length - secret.length + 1));
      while (at !== -1 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at !== -1) longest = Math.max(longest, text.length - at);
    }
    return longest;
  }
}

import { whenAborted } from './deferred.ts';

/** Actions under one key run one at a time, in the order in which they came. */
export class KeyedLock {
  readonly #tails = new Map<string, Promise<unknown>>();

  get isHeld(): boolean {
    return this.#tails.size > 0;
  }

  async released(): Promise<void> {
    await Promise.all(this.#tails.values());
  }

  /** `signal` gives up the wait, and no more. */
  hold<T>(key: string, action: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    const before = this.#tails.get(key) ?? Promise.resolve();
    const result = (signal ? Promise.race([before, whenAborted(signal)]) : before).then(() => {
      signal?.throwIfAborted();
      return action();
    });
    const tail: Promise<unknown> = Promise.allSettled([before, result]).then(
      () => this.#tails.get(key) === tail && this.#tails.delete(key),
    );
    this.#tails.set(key, tail);
    return result;
  }
}

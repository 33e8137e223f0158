import { type Deferred, deferred } from '../base/deferred.ts';

interface Waiter {
  id: string;
  /** Its turn has begun, or its ticket has been called: it goes before those that have yet to start. */
  urgent: boolean;
  admitted: Deferred<boolean>;
}

/** The places in which a host's tasks work or check, and the line for them. */
export class WaitingList {
  readonly #holders = new Set<string>();
  #line: Waiter[] = [];
  #places = 0;

  isWaiting(id: string): boolean {
    return this.#line.some((waiter) => waiter.id === id);
  }

  /** True once it has a place, and false if it leaves the line first. `places` is the latest setting. */
  take(id: string, { places, urgent }: { places: number; urgent: boolean }): Promise<boolean> {
    if (this.#holders.has(id)) return Promise.resolve(true);
    this.#places = places;
    const waiter = this.#line.find((other) => other.id === id) ?? {
      id,
      urgent,
      admitted: deferred<boolean>(),
    };
    if (!this.isWaiting(id)) this.#line.push(waiter);
    this.#admit();
    return waiter.admitted.promise;
  }

  /** Gives up a place that it holds, and stays in the line if it is there. */
  release(id: string): void {
    if (this.#holders.delete(id)) this.#admit();
  }

  leave(id: string): void {
    this.#line.find((waiter) => waiter.id === id)?.admitted.resolve(false);
    this.#line = this.#line.filter((waiter) => waiter.id !== id);
    this.release(id);
  }

  #admit(): void {
    while (this.#holders.size < this.#places) {
      const next = this.#line.find(({ urgent }) => urgent) ?? this.#line[0];
      if (!next) return;
      this.#line = this.#line.filter((waiter) => waiter !== next);
      this.#holders.add(next.id);
      next.admitted.resolve(true);
    }
  }
}

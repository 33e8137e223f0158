/** Lets callers wait for a condition on some state, whose owner calls `recheck` after each change. */
export class Conditions {
  readonly #checks = new Set<() => void>();

  /** Resolves with the condition's first truthy value, and rejects if the signal is aborted first. */
  until<T>(condition: () => T | false | null | undefined, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const value = condition();
        if (!value && !signal?.aborted) return;
        this.#checks.delete(check);
        signal?.removeEventListener('abort', check);
        if (value) resolve(value);
        else reject(signal?.reason);
      };
      this.#checks.add(check);
      signal?.addEventListener('abort', check);
      check();
    });
  }

  recheck(): void {
    for (const check of this.#checks) check();
  }

  /** Those who wait now are never told. */
  clear(): void {
    this.#checks.clear();
  }
}

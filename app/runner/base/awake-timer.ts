const TICK_MS = 500;
// A tick that comes later than this was held up by sleep or a stopped process, not by load.
const LONGEST_COUNTED_TICK_MS = 2 * TICK_MS;

/** A time limit that counts only while the process is awake, so that nothing times out because a lid was closed. */
export class AwakeTimer {
  readonly #onExpiry: () => void;
  #remainingMs: number;
  #tick: { handle: NodeJS.Timeout; since: number } | null = null;

  constructor(limitMs: number, onExpiry: () => void) {
    this.#remainingMs = limitMs;
    this.#onExpiry = onExpiry;
  }

  /** Starts counting, or goes on after `pause`. */
  run(): this {
    if (this.#tick || this.#remainingMs <= 0) return this;
    const onTick = (): void => {
      this.#count();
      if (this.#remainingMs > 1) return void this.run();
      this.#remainingMs = 0;
      this.#onExpiry();
    };
    this.#tick = {
      handle: setTimeout(onTick, Math.min(TICK_MS, this.#remainingMs)),
      since: performance.now(),
    };
    return this;
  }

  pause(): void {
    this.#count();
  }

  #count(): void {
    if (!this.#tick) return;
    clearTimeout(this.#tick.handle);
    const elapsed = Math.min(performance.now() - this.#tick.since, LONGEST_COUNTED_TICK_MS);
    // Only a tick may spend the last millisecond, because only a tick reports the expiry.
    this.#remainingMs = Math.max(1, this.#remainingMs - elapsed);
    this.#tick = null;
  }
}

/** The promise's value, or undefined once `limitMs` of awake time has passed. */
export async function within<T>(limitMs: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: AwakeTimer | undefined;
  const expiry = new Promise<undefined>((resolve) => {
    timer = new AwakeTimer(limitMs, () => resolve(undefined)).run();
  });
  try {
    return await Promise.race([promise, expiry]);
  } finally {
    timer?.pause();
  }
}

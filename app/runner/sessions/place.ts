import type { WaitingList } from './waiting-list.ts';

/** One task's standing on the waiting list. */
export class Place {
  readonly #list: WaitingList;
  readonly #id: string;
  readonly #onChange: () => void;
  #places = 1;

  constructor(list: WaitingList, id: string, onChange: () => void) {
    this.#list = list;
    this.#id = id;
    this.#onChange = onChange;
  }

  get isAwaited(): boolean {
    return this.#list.isWaiting(this.#id);
  }

  /** Rejects if the signal is aborted first. */
  async take(places: number, urgent: boolean, signal: AbortSignal): Promise<void> {
    const leave = (): void => this.leave();
    this.#places = places;
    signal.addEventListener('abort', leave);
    while (!signal.aborted && !(await this.#wait(urgent)));
    signal.removeEventListener('abort', leave);
    signal.throwIfAborted();
  }

  /** For a turn that a person has let go on. False if the turn is stopped first. */
  retake(): Promise<boolean> {
    return this.#wait(true);
  }

  release(): void {
    this.#list.release(this.#id);
  }

  leave(): void {
    this.#list.leave(this.#id);
  }

  async #wait(urgent: boolean): Promise<boolean> {
    const admitted = this.#list.take(this.#id, { places: this.#places, urgent });
    if (!this.isAwaited) return admitted;
    this.#onChange();
    return admitted.finally(this.#onChange);
  }
}

import type { SessionEntry } from '../../contract/sessions.ts';
import { KeyedLock } from '../base/keyed-lock.ts';

export function worktreeOf(entry: SessionEntry): string {
  return entry.worktreeRoot ?? entry.cwd;
}

/** Admits work to a worktree one call at a time, so that what a call has checked still holds when it acts. */
export class WorktreeLocks {
  readonly #lock = new KeyedLock();

  get isHeld(): boolean {
    return this.#lock.isHeld;
  }

  released(): Promise<void> {
    return this.#lock.released();
  }

  hold<T>(entry: SessionEntry, action: () => T | Promise<T>): Promise<T> {
    return this.#lock.hold(worktreeOf(entry), action);
  }
}

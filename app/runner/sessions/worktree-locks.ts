import type { SessionEntry } from '../../contract/sessions.ts';

export function worktreeOf(entry: SessionEntry): string {
  return entry.worktreeRoot ?? entry.cwd;
}

/** Admits work to a worktree one call at a time, so that what a call has checked still holds when it acts. */
export class WorktreeLocks {
  readonly #tails = new Map<string, Promise<unknown>>();

  get isHeld(): boolean {
    return this.#tails.size > 0;
  }

  async released(): Promise<void> {
    await Promise.all(this.#tails.values());
  }

  async hold<T>(entry: SessionEntry, action: () => T | Promise<T>): Promise<T> {
    const worktree = worktreeOf(entry);
    const result = (this.#tails.get(worktree) ?? Promise.resolve()).then(action);
    const tail = result.catch(() => {});
    this.#tails.set(worktree, tail);
    try {
      return await result;
    } finally {
      if (this.#tails.get(worktree) === tail) this.#tails.delete(worktree);
    }
  }
}

import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { workDirOf } from '../../shared/paths.ts';
import { listFolder, makePrivateFolder } from '../store/files.ts';
import { removeFolder } from '../store/folders.ts';

/** The folders that tasks make, and their deletion. */
export class Places {
  readonly #worktrees: string;
  /** Clean checkouts, and worktrees on their way out. Nothing here outlives its host. */
  readonly #passing: string;
  readonly #report: (problem: string) => void;
  readonly #deletions = new Set<Promise<void>>();

  constructor(dataDir: string, report: (problem: string) => void) {
    this.#worktrees = join(workDirOf(dataDir), 'worktrees');
    this.#passing = join(workDirOf(dataDir), 'checkouts');
    this.#report = report;
  }

  worktreeFor(id: string, checkout: string): string {
    makePrivateFolder(this.#worktrees);
    // Build tools are upset by less than a space.
    const name = basename(checkout)
      .replace(/[^\w-]+/g, '')
      .slice(0, 30);
    return join(realpathSync.native(this.#worktrees), name ? `${name}-${id}` : id);
  }

  /** A path that does not exist yet. */
  passing(id: string): string {
    makePrivateFolder(this.#passing);
    return join(realpathSync.native(this.#passing), `${id}-${randomUUID().slice(0, 8)}`);
  }

  /** The path is free when this returns. Its files go later: 100 MB of packages take seconds. */
  throwAway(id: string, path: string): void {
    if (!existsSync(path)) return;
    try {
      const aside = this.passing(id);
      renameSync(path, aside);
      this.deleteSoon(aside);
    } catch {
      // A full disk may have no room for a new name.
      this.deleteSoon(path);
    }
  }

  deleteSoon(path: string): void {
    const deletion = removeFolder(path)
      .catch((error) => this.#report(`Could not delete ${path}: ${error}`))
      .finally(() => this.#deletions.delete(deletion));
    this.#deletions.add(deletion);
  }

  /** Deletes what an earlier host left. */
  clearLeftovers(): void {
    for (const name of listFolder(this.#passing) ?? []) this.deleteSoon(join(this.#passing, name));
  }

  async deleted(): Promise<void> {
    await Promise.all(this.#deletions);
  }
}

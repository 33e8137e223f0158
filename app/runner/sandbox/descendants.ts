import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeText } from '../store/files.ts';
import { killMarked, listProcesses, treeOf } from './process-tree.ts';

const LOOK_EVERY_MS = 1000;

/**
 * Records who descends from a marked process while the line of parents is whole. The marker alone does not
 * find a detached process whose environment is cleared, or hidden, as macOS hides that of `/bin/sh`.
 */
export class Descendants {
  readonly #folder: string;
  readonly #byToken = new Map<string, string[]>();
  #timer: NodeJS.Timeout | undefined;

  /** `folder` keeps the records, for a host that follows a crash. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  watch(token: string): void {
    this.#byToken.set(token, []);
    this.#timer ??= setInterval(() => this.look(), LOOK_EVERY_MS).unref();
  }

  /** One listing serves all that are watched. Never rejects. */
  async look(): Promise<void> {
    try {
      const rows = await listProcesses();
      for (const [token, known] of this.#byToken) {
        const unmarked = treeOf(rows, token, known).filter((row) => row.token !== token);
        const identities = unmarked.map((row) => row.identity);
        if (identities.every((identity) => known.includes(identity))) continue;
        this.#byToken.set(token, identities);
        writeText(this.#recordOf(token), identities.join('\n'));
      }
    } catch {
      // The next look tries again, and the marker still finds the rest.
    }
  }

  /** Kills the whole tree, also one that an earlier host watched, and forgets it. */
  async kill(token: string): Promise<void> {
    const known = this.#byToken.get(token) ?? readText(this.#recordOf(token))?.split('\n');
    this.#byToken.delete(token);
    if (this.#byToken.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    await killMarked(token, known);
    rmSync(this.#recordOf(token), { force: true });
  }

  #recordOf(token: string): string {
    return join(this.#folder, `${token}.descendants`);
  }
}

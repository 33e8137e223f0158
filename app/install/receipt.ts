import {
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { INSTALL_PARTS } from '../contract/install.ts';
import { isInside } from '../shared/paths.ts';
import { replaceFile } from '../shared/replace-file.ts';

const Entry = z.object({
  part: z.enum(INSTALL_PARTS),
  path: z.string(),
  /** A launcher's text, or the target of a link to the skill. */
  content: z.string(),
  /** The copy of the program that it leads to. */
  source: z.string(),
  version: z.string(),
});
export type Entry = z.infer<typeof Entry>;

const Stored = z.object({ entries: z.array(Entry), folders: z.array(z.string()) });

/** Whether the disk holds exactly this entry. */
export function isOnDisk({ part, path, content }: Entry): boolean {
  try {
    if (part === 'skill') return resolve(dirname(path), readlinkSync(path)) === content;
    const stats = lstatSync(path);
    return (
      stats.isFile() && stats.size === Buffer.byteLength(content) && readFileSync(path, 'utf8') === content
    );
  } catch {
    return false;
  }
}

/** A broken link counts. */
export function isTaken(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

/** `install.json` in the data folder: what we made. Nothing else is ever replaced or removed. */
export class Receipt {
  readonly #path: string;
  #entries: Entry[] = [];
  #folders: string[] = [];

  constructor(dataDir: string) {
    this.#path = join(dataDir, 'install.json');
    try {
      const stored = Stored.parse(JSON.parse(readFileSync(this.#path, 'utf8')));
      this.#entries = stored.entries;
      this.#folders = stored.folders;
    } catch {
      // With no receipt, everything counts as the user's.
    }
  }

  /** Includes those that the user has since changed or deleted. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  /** What we made at this path, if it is still as we left it. */
  ours(path: string): Entry | undefined {
    return this.#entries.find((entry) => entry.path === path && isOnDisk(entry));
  }

  /** Throws, rather than replace something that is not ours. */
  make(entry: Entry): void {
    const { part, path, content } = entry;
    if (this.ours(path)) unlinkSync(path);
    for (let folder = dirname(path); !isTaken(folder) && folder !== dirname(folder); folder = dirname(folder))
      this.#folders.push(folder);
    this.#entries = [...this.#entries.filter((each) => each.path !== path), entry];
    // First, so that an interruption leaves nothing that we would later take for the user's.
    this.#save();
    mkdirSync(dirname(path), { recursive: true });
    // Only Windows heeds the type: a junction needs no privilege.
    if (part === 'skill') symlinkSync(content, path, 'junction');
    else writeFileSync(path, content, { flag: 'wx', mode: 0o755 });
  }

  /** Also removes the folders that we made for it, once they are empty. */
  remove(path: string): void {
    if (this.ours(path)) unlinkSync(path);
    this.#entries = this.#entries.filter((entry) => entry.path !== path);
    const unneeded = this.#folders.filter((folder) => !this.#entries.some((e) => isInside(folder, e.path)));
    this.#folders = this.#folders.filter((folder) => !unneeded.includes(folder));
    for (const folder of unneeded.toSorted().toReversed()) {
      try {
        rmdirSync(folder);
      } catch {
        // It holds something of the user's by now.
      }
    }
    if (this.#entries.length > 0) this.#save();
    else rmSync(this.#path, { force: true });
  }

  #save(): void {
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    const stored = { entries: this.#entries, folders: [...new Set(this.#folders)] };
    replaceFile(this.#path, `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
  }
}

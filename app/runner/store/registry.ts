import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { SessionEntry } from '../../contract/sessions.ts';
import { parseJson, readText, writeJson } from './files.ts';

// Entries are checked one at a time, as they are used: a damaged one costs only its session, and is written back as it was.
const RegistryFile = z.looseObject({
  sessions: z.custom<Record<string, unknown>>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  ),
});
type RegistryFile = z.infer<typeof RegistryFile>;

/** An id names a folder that `remove` deletes, so it must be a plain name. */
const PLAIN_NAME = /^[\w-]+$/;

/** `sessions.json`. It is read again whenever someone else has changed it, and never written while damaged. */
export class Registry {
  readonly #path: string;
  readonly #upgrade: (entry: unknown) => unknown;
  #file: RegistryFile = { sessions: {} };
  #stamp = 'none';
  readonly #checked = new Map<string, SessionEntry | null>();
  readonly #removed = new Set<string>();

  /** `upgrade` gives an entry of any release its present form. */
  constructor(dataDir: string, upgrade: (entry: unknown) => unknown) {
    this.#upgrade = upgrade;
    this.#path = join(dataDir, 'sessions.json');
  }

  get(id: string): SessionEntry {
    this.#refresh();
    const entry = this.#entry(id);
    if (entry) return entry;
    if (this.has(id)) {
      throw new ExecutorError('storage', say('registry-entry-damaged', { id, path: this.#path }));
    }
    throw new ExecutorError('unknown-session', say('session-unknown', { id }));
  }

  /** As of the last read. */
  has(id: string): boolean {
    return Object.hasOwn(this.#file.sessions, id);
  }

  /** In the order of their creation. */
  all(): { entries: SessionEntry[]; damaged: string[] } {
    this.#refresh();
    const ids = Object.keys(this.#file.sessions);
    return {
      entries: ids.flatMap((id) => this.#entry(id) ?? []),
      damaged: ids.filter((id) => !this.#entry(id)),
    };
  }

  newId(): string {
    this.#refresh();
    for (;;) {
      const id = `x_${randomBytes(4).toString('hex')}`;
      if (!this.has(id)) return id;
    }
  }

  put(entry: SessionEntry): void {
    this.#refresh();
    this.#write({ ...this.#file, sessions: { ...this.#file.sessions, [entry.id]: entry } });
    this.#checked.delete(entry.id);
  }

  /** It is gone at once, and from the file with `saveRemovals`, so that a thousand of them cost one write. */
  remove(id: string): void {
    this.#refresh();
    this.#removed.add(id);
    delete this.#file.sessions[id];
    this.#checked.delete(id);
  }

  saveRemovals(): void {
    this.#refresh();
    if (this.#removed.size > 0) this.#write(this.#file);
  }

  #write(file: RegistryFile): void {
    writeJson(this.#path, file, { durable: true });
    this.#file = file;
    this.#stamp = this.#currentStamp();
    this.#removed.clear();
  }

  #entry(id: string): SessionEntry | null {
    if (!this.has(id)) return null;
    let entry = this.#checked.get(id);
    if (entry === undefined) {
      const parsed = SessionEntry.safeParse(this.#upgrade(this.#file.sessions[id])).data;
      entry = parsed?.id === id && PLAIN_NAME.test(id) ? parsed : null;
      this.#checked.set(id, entry);
    }
    return entry;
  }

  #currentStamp(): string {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : 'none';
  }

  #refresh(): void {
    const stamp = this.#currentStamp();
    if (stamp === this.#stamp) return;
    const file = parseJson(readText(this.#path) ?? '{"sessions":{}}', RegistryFile);
    if (!file) {
      throw new ExecutorError('storage', say('registry-damaged', { path: this.#path }));
    }
    for (const id of this.#removed) delete file.sessions[id];
    this.#file = file;
    this.#stamp = stamp;
    this.#checked.clear();
  }
}

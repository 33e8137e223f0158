import { messageOf } from '../../contract/errors.ts';
import type { DispatchResult } from '../../contract/results.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import type { Payment } from '../funding/funding.ts';
import { RunFolder } from '../store/run-folder.ts';
import { type Delivery, type QueueItem, readQueue, storeItem } from './queue-files.ts';
import type { Runtime } from './runtime.ts';

type Stores = Pick<Runtime, 'dataDir' | 'registry' | 'unfinished' | 'report'>;

/** What a session keeps on disk beside its log: its entry in the registry, its queue and its last result. */
export class SessionFiles {
  readonly folder: RunFolder;
  readonly #stores: Stores;
  #entry: SessionEntry;

  constructor(stores: Stores, entry: SessionEntry) {
    this.#stores = stores;
    this.#entry = entry;
    this.folder = new RunFolder(stores.dataDir, entry.id);
  }

  get entry(): Readonly<SessionEntry> {
    return this.#entry;
  }

  rereadEntry(): void {
    this.#entry = this.#stores.registry.get(this.#entry.id);
  }

  updateEntry(patch: Partial<SessionEntry>): void {
    const entry = { ...this.#entry, ...patch };
    this.#stores.registry.put(entry);
    this.#entry = entry;
  }

  /** What an earlier host left in the queue, less the dispatches that already have their result. */
  readLeftovers({
    endedDispatches,
    last,
  }: {
    endedDispatches: string[];
    last: DispatchResult | null;
  }): QueueItem[] {
    const stored = readQueue(this.folder);
    const hasEnded = (item: QueueItem): boolean => endedDispatches.includes(item.dispatchId);
    for (const item of stored.filter(hasEnded)) this.afterResult(item, last);
    return stored.filter((item) => !hasEnded(item));
  }

  enqueue(delivery: Delivery, payment: Payment, after: QueueItem | undefined): QueueItem {
    this.#stores.unfinished.add(this.#entry.id);
    return storeItem(this.folder, delivery, payment, after);
  }

  /** The result's event is what ends a dispatch. This follows from it, and is done again after a crash. */
  afterResult(item: QueueItem, last: DispatchResult | null): void {
    this.tolerate('store the last result', () => {
      this.folder.mirror('last.json', last);
      this.updateEntry({ lastOutcome: last?.outcome ?? null, lastEndedAt: last?.endedAt ?? null });
    });
    this.tolerate('remove an ended dispatch from the queue', () => this.folder.dequeue(item.file));
  }

  noteQueueEmpty(): void {
    this.tolerate('update the unfinished list', () => this.#stores.unfinished.remove(this.#entry.id));
  }

  /** For a failure that must not stop the work and that has no caller to tell. */
  tolerate(what: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#stores.report(`${this.#entry.id}: could not ${what}: ${messageOf(error)}`);
    }
  }
}

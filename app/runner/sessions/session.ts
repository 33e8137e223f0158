import { messageOf, toErrorBody } from '../../contract/errors.ts';
import type { DispatchResult } from '../../contract/results.ts';
import type { Phase, SessionEntry } from '../../contract/sessions.ts';
import type { Env } from '../../shared/paths.ts';
import type { SessionEvent } from '../journal/events.ts';
import { Journal } from '../journal/journal.ts';
import type { View } from '../journal/view.ts';
import { type NewQueueItem, type QueueItem, RunFolder } from '../store/run-folder.ts';
import { Dispatch } from './dispatch.ts';
import { PendingRequests } from './pending-requests.ts';
import type { Prepared } from './prepare.ts';
import type { Runtime } from './runtime.ts';
import { StateMirror } from './state-mirror.ts';

const HOST_CRASHED = 'The host stopped before this dispatch had ended.';
const CANCELLED = { outcome: 'cancelled', reason: 'The dispatch was cancelled.' } as const;

/** Gets the event, if one caused the change. */
type Listener = (event?: SessionEvent) => void;

/** One session: its queue, run one dispatch at a time, and those who want to hear of changes. */
export class Session {
  readonly runtime: Runtime;
  readonly folder: RunFolder;
  readonly journal: Journal;
  readonly requests: PendingRequests;
  entry: SessionEntry;
  /** Unfinished dispatches; the first is the current one. */
  queue: Dispatch[] = [];
  /** Why the queue stands still. Only `resume` and `cancel` clear it: running it again spends money. */
  staleReason: string | null = null;
  readonly #listeners = new Set<Listener>();
  readonly #mirror: StateMirror;
  #working: Promise<void> | null = null;

  constructor(runtime: Runtime, entry: SessionEntry) {
    this.runtime = runtime;
    this.entry = entry;
    this.folder = new RunFolder(runtime.dataDir, entry.id);
    this.journal = new Journal(this.folder, entry.cwd, runtime.secrets, (event) => this.changed(event));
    this.requests = new PendingRequests(this.journal, () => this.changed());
    for (const item of this.folder.readQueue()) {
      if (this.view.endedDispatches.includes(item.dispatchId)) this.#afterResult(item);
      else this.queue.push(new Dispatch(this, item, {}));
    }
    if (this.queue.length > 0) this.staleReason = this.view.interruption?.reason ?? HOST_CRASHED;
    this.#mirror = new StateMirror(this);
  }

  get view(): View {
    return this.journal.view;
  }

  get phase(): Phase {
    if (this.staleReason !== null) return 'stale';
    if (this.queue.length > 0) return this.requests.count > 0 ? 'pending' : 'running';
    return this.view.last || this.entry.lastOutcome ? 'exited' : 'idle';
  }

  get phaseSince(): string | null {
    return this.#mirror.phaseSince;
  }

  get isBusy(): boolean {
    return this.queue.length > 0 && this.staleReason === null;
  }

  /** Stale for no reason that anyone recorded. */
  get wasLeftByCrash(): boolean {
    return this.staleReason === HOST_CRASHED;
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves with the condition's first truthy value. It is tried now, and after every change. */
  until<T>(condition: () => T | false | null | undefined, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const value = condition();
        if (!value && !signal?.aborted) return;
        this.#listeners.delete(check);
        signal?.removeEventListener('abort', check);
        if (value) resolve(value);
        else reject(signal?.reason);
      };
      this.#listeners.add(check);
      signal?.addEventListener('abort', check);
      check();
    });
  }

  changed(event?: SessionEvent): void {
    if (!event) this.#mirror.update();
    for (const listener of this.#listeners) listener(event);
  }

  updateEntry(patch: Partial<SessionEntry>): void {
    const entry = { ...this.entry, ...patch };
    this.runtime.registry.put(entry);
    this.entry = entry;
  }

  /** Not for a stale session. The item is on disk when this returns. */
  enqueue(item: NewQueueItem, prepared: Prepared): Dispatch {
    this.runtime.unfinished.add(this.entry.id);
    const stored = this.folder.enqueue(item, this.queue.at(-1)?.item.file);
    const dispatch = new Dispatch(this, stored, prepared.env, this.queue.length === 0 ? prepared : undefined);
    this.queue.push(dispatch);
    this.#work();
    return dispatch;
  }

  resume(env: Env): void {
    if (this.staleReason === null) return;
    this.journal.record({ type: 'executor.resumed' });
    this.#revive(env);
    this.#work();
  }

  /** Cancels all that is in the queue now. That is on disk when this returns; the dispatches end soon after. */
  cancel(env: Env): Dispatch[] {
    if (this.queue.length === 0) return [];
    this.journal.record({ type: 'executor.cancel', dispatchIds: this.queue.map(({ id }) => id) });
    if (this.staleReason !== null) this.#revive(env);
    const cancelled = [...this.queue];
    for (const dispatch of cancelled) dispatch.stop(CANCELLED);
    for (const { request } of this.requests.all)
      this.requests.settle(request, { action: 'deny', reason: CANCELLED.reason }, 'cancel');
    this.#work();
    return cancelled;
  }

  /** Ends the dispatches whose cancel was accepted just before a crash, and leaves the others stale. */
  finishCancelling(env: Env): void {
    const isCancelled = ({ id }: Dispatch): boolean => this.view.cancelledDispatches.includes(id);
    if (this.staleReason === null || !this.queue.some(isCancelled)) return;
    const reason = this.staleReason;
    this.#revive(env);
    for (const dispatch of this.queue)
      dispatch.stop(isCancelled(dispatch) ? CANCELLED : { outcome: 'interrupted', reason });
    this.#work();
  }

  /** Ends ZCode and leaves the queue stale. */
  async interrupt(reason: string): Promise<void> {
    if (this.isBusy) for (const dispatch of this.queue) dispatch.stop({ outcome: 'interrupted', reason });
    await this.#working;
  }

  /** The event is what ends a dispatch. The rest follows from it, and is done again after a crash. */
  storeResult(item: QueueItem, result: DispatchResult): void {
    this.journal.record({ type: 'executor.result', outcome: result.outcome, reason: result.reason, result });
    this.#afterResult(item);
  }

  /** For a failure that must not stop the work and that has no caller to tell. */
  tolerate(what: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      this.runtime.report(`${this.entry.id}: could not ${what}: ${messageOf(error)}`);
    }
  }

  #afterResult(item: QueueItem): void {
    const { last } = this.view;
    this.tolerate('store the last result', () => {
      this.folder.mirror('last.json', last);
      this.updateEntry({ lastOutcome: last?.outcome ?? null, lastEndedAt: last?.endedAt ?? null });
    });
    this.tolerate('remove an ended dispatch from the queue', () => this.folder.dequeue(item));
  }

  #revive(env: Env): void {
    this.queue = this.queue.map(({ item }) => new Dispatch(this, item, env));
    this.staleReason = null;
  }

  #work(): void {
    this.changed();
    this.#working ??= this.#drainQueue();
  }

  async #drainQueue(): Promise<void> {
    for (let [current] = this.queue; current && this.staleReason === null; [current] = this.queue) {
      const interruption = await current.run().catch((error) => ({ reason: toErrorBody(error).message }));
      if (interruption) this.#becomeStale(this.runtime.secrets.scrub(interruption.reason));
      else this.queue.shift();
      if (this.isBusy) this.changed();
    }
    this.#working = null;
    this.changed();
    if (this.queue.length === 0)
      this.tolerate('update the unfinished list', () => this.runtime.unfinished.remove(this.entry.id));
    // After the waiting callers have been told.
    setImmediate(() => this.journal.checkpoint());
  }

  #becomeStale(reason: string): void {
    this.staleReason = reason;
    if (reason !== HOST_CRASHED)
      this.tolerate('record an interruption', () =>
        this.journal.record({ type: 'executor.interrupted', reason }),
      );
  }
}

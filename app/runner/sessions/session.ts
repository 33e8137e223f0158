import { say } from '../../contract/say.ts';
import type { Phase, SessionEntry } from '../../contract/sessions.ts';
import type { Verifying } from '../../contract/verdict.ts';
import type { Env } from '../../shared/paths.ts';
import { Conditions } from '../base/conditions.ts';
import type { Payment } from '../funding/funding.ts';
import { SessionFunding } from '../funding/session-funding.ts';
import type { Interruption, NewEvent, SessionEvent } from '../journal/events.ts';
import { Journal } from '../journal/journal.ts';
import { hashedFormsOf } from '../journal/older-formats.ts';
import { isClosed, isUnderWay } from '../journal/task-record.ts';
import type { View } from '../journal/view.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { DispatchStatus, HeadStart } from './dispatch.ts';
import { DispatchQueue } from './dispatch-queue.ts';
import { dispatchPortOf, fundingPortOf } from './make-ports.ts';
import { PendingRequests } from './pending-requests.ts';
import { Place } from './place.ts';
import { type Prepared, prepare } from './prepare.ts';
import type { Delivery } from './queue-files.ts';
import type { Runtime } from './runtime.ts';
import { SessionFiles } from './session-files.ts';
import { StateMirror } from './state-mirror.ts';
import { SessionWork } from './work.ts';

/** Gets the event, if one caused the change. */
type Listener = (event?: SessionEvent) => void;

export interface RunningVerify {
  progress: Verifying;
  signal: AbortSignal;
  /** Resolves once it has ended. */
  stop(): Promise<void>;
}

/** One session: its log, its queue and its waiting requests, and those who want to hear of changes. */
export class Session {
  readonly folder: RunFolder;
  readonly requests: PendingRequests;
  readonly funding: SessionFunding;
  readonly work: SessionWork;
  readonly place: Place;
  readonly #runtime: Runtime;
  readonly #files: SessionFiles;
  readonly #journal: Journal;
  readonly #queue: DispatchQueue;
  readonly #mirror: StateMirror;
  readonly #listeners = new Set<Listener>();
  readonly #conditions = new Conditions();
  /** For each piece of work beside the queue, the function that stops it. */
  readonly #occupations = new Set<() => Promise<void>>();
  #verifying: RunningVerify | null = null;
  /** What stopped its task, for when the log could not be written. */
  #unrecorded: Interruption | null = null;
  #phase: { name: Phase; since: string };

  constructor(runtime: Runtime, entry: SessionEntry) {
    this.#runtime = runtime;
    this.#files = new SessionFiles(runtime, entry);
    this.folder = this.#files.folder;
    this.#journal = new Journal(this.folder, entry.cwd, runtime.secrets, (event) => this.changed(event));
    this.#mirror = new StateMirror(this.folder);
    this.place = new Place(runtime.waitingList, entry.id, () => this.changed());
    this.requests = new PendingRequests(this.#journal, () => this.changed(), {
      pause: () => this.place.release(),
      goOn: async () => !this.isInRound || this.queue[0]?.stage.name !== 'running' || this.place.retake(),
    });
    const parts = { runtime, files: this.#files, journal: this.#journal };
    this.funding = new SessionFunding(fundingPortOf(this, parts), runtime.offPeak);
    this.work = new SessionWork({
      ...runtime,
      entry: () => this.#files.entry,
      folder: this.folder,
      journal: this.#journal,
      task: () => this.view.task && { ancestor: this.view.task.ancestor, isOver: isClosed(this.view.task) },
    });
    const { view } = this;
    const left = this.#files.readLeftovers(view);
    this.#queue = new DispatchQueue(dispatchPortOf(this, parts), left, (interruption) =>
      this.#onRest(interruption),
    );
    const since = view.interruption?.at ?? (left[0] && view.dispatch.startedAt) ?? view.last?.endedAt;
    this.#phase = { name: this.phase, since: since ?? entry.createdAt };
    if (this.interruption)
      this.#files.tolerate('remove an old pending.json', () => this.folder.mirror('pending.json', null));
  }

  get entry(): Readonly<SessionEntry> {
    return this.#files.entry;
  }

  get view(): Readonly<View> {
    return this.#journal.view;
  }

  get history(): Pick<Journal, 'size' | 'records' | 'findResult'> {
    return this.#journal;
  }

  /** Unfinished dispatches; the first is the current one. */
  get queue(): readonly DispatchStatus[] {
    return this.#queue.all;
  }

  get interruption(): Interruption | null {
    return this.#queue.interruption;
  }

  /** Why it stands still: its dispatch was interrupted, or its task was, between two turns. */
  get staleness(): Interruption | null {
    if (this.isUnfinished || !isUnderWay(this.view.task)) return this.interruption;
    return (
      this.#unrecorded ??
      this.view.interruption ?? { cause: 'host-crashed', reason: say('task-host-crashed') }
    );
  }

  get phase(): Phase {
    if (this.staleness) return 'stale';
    if (this.queue.length > 0 || isUnderWay(this.view.task))
      return this.requests.count > 0 ? 'pending' : 'running';
    return this.view.last || this.#files.entry.lastOutcome ? 'exited' : 'idle';
  }

  get phaseSince(): string {
    return this.#phase.since;
  }

  /** It has a queue, interrupted or not, or other work is under way. */
  get isUnfinished(): boolean {
    return this.queue.length > 0 || this.#occupations.size > 0;
  }

  get isBusy(): boolean {
    return (this.queue.length > 0 && !this.interruption) || this.#occupations.size > 0;
  }

  /** Its current dispatch is a round of its task. What a `send` queued has no cap. */
  get isInRound(): boolean {
    const step = this.view.task?.step;
    return step?.name === 'work' && step.dispatchId === this.queue[0]?.id;
  }

  /** Returns when the event is in the log, and throws if it is not. */
  record(event: NewEvent): void {
    this.#journal.record(event);
  }

  /** For an event whose loss must stop nothing. */
  tryRecord(event: NewEvent): void {
    this.#files.tolerate(`log ${event.type}`, () => this.record(event));
  }

  get verifying(): RunningVerify | null {
    return this.#verifying;
  }

  showVerifying(verifying: RunningVerify | null): void {
    this.#verifying = verifying;
    this.changed();
  }

  /** Null when the snapshot is gone or no longer matches its hash. */
  readTask(sha256: string): string | null {
    return this.folder.readTask(sha256, hashedFormsOf);
  }

  /** Reads config and credentials afresh, and throws if a turn could not, or must not, start. */
  prepare(env: Env): Promise<Prepared> {
    return prepare(this.#runtime, this.#files.entry, env);
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves with the condition's first truthy value. It is tried now, and after every change. */
  until<T>(condition: () => T | false | null | undefined, signal?: AbortSignal): Promise<T> {
    return this.#conditions.until(condition, signal);
  }

  changed(event?: SessionEvent): void {
    if (!event && !this.isBusy) this.place.leave();
    if (!event) this.#updateMirror();
    for (const listener of this.#listeners) listener(event);
    this.#conditions.recheck();
  }

  /** Someone may have edited the registry since this session was loaded. */
  rereadEntry(): void {
    this.#files.rereadEntry();
  }

  updateEntry(patch: Partial<SessionEntry>): void {
    this.#files.updateEntry(patch);
  }

  /** Only admission calls this, and never for an interrupted session. The item is on disk when it returns. */
  enqueue(delivery: Delivery, payment: Payment, headStart: HeadStart): void {
    this.#queue.add(this.#files.enqueue(delivery, payment, this.queue.at(-1)?.item), headStart);
  }

  resume(env: Env): void {
    this.#queue.resume(env);
  }

  cancel(env: Env): readonly DispatchStatus[] {
    return this.#queue.cancel(env, () => {
      this.requests.denyAllForCancel();
      // An approval that still waits for a place must not reach the agent now.
      if (this.place.isAwaited) this.place.leave();
    });
  }

  finishCancelling(env: Env): void {
    this.#queue.finishCancelling(env);
  }

  /**
   * Marks work beside the queue, such as a check, until the returned function is called: the session stays in
   * memory and the host is busy. When the host quits it calls `stop`, and waits for it.
   */
  occupy(stop: () => Promise<void>): () => void {
    this.#occupations.add(stop);
    this.changed();
    return () => void (this.#occupations.delete(stop) && this.changed());
  }

  /** Its task cannot go on for now, and is to be resumed. */
  leaveStale(interruption: Interruption): void {
    if (this.queue.length > 0) return;
    this.#unrecorded = interruption;
    this.tryRecord({ type: 'executor.interrupted', ...interruption });
  }

  async interrupt(interruption: Interruption): Promise<void> {
    await Promise.all([...[...this.#occupations].map((stop) => stop()), this.#queue.interrupt(interruption)]);
  }

  #updateMirror(): void {
    const { entry, phase, staleness: interruption } = this;
    if (phase !== this.#phase.name) this.#phase = { name: phase, since: new Date().toISOString() };
    const current = interruption ? undefined : this.queue[0];
    const pending = this.requests.all.map(({ request }) => request);
    const state = {
      entry,
      phase,
      since: this.#phase.since,
      current,
      staleReason: interruption?.reason,
      pending,
    };
    this.#files.tolerate('write the state files', () => this.#mirror.update(state));
  }

  #onRest(interruption: Interruption | null): void {
    if (!interruption) this.#files.noteQueueEmpty();
    else if (interruption.cause !== 'host-crashed')
      this.tryRecord({ type: 'executor.interrupted', ...interruption });
    this.changed();
    // After the waiting callers have been told.
    setImmediate(() => this.#journal.checkpoint());
  }
}

import { ExecutorError, messageOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { Runtime } from './runtime.ts';
import { Session } from './session.ts';

/** `isEvent` marks the frequent kind of change, which never moves the phase, the queue or the requests. */
type Listener = (id: string, isEvent: boolean) => void;

/** A host's sessions. One with unfinished work stays in memory; any other is loaded when it is asked for. */
export class Sessions {
  readonly #runtime: Runtime;
  /** Weak, so that a session is never loaded twice while anything still uses it, and never kept for longer. */
  readonly #loaded = new Map<string, WeakRef<Session>>();
  readonly #unfinished = new Set<Session>();
  readonly #listeners = new Set<Listener>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Those with a queue, the interrupted ones included, or with other work under way. */
  get unfinished(): Session[] {
    return [...this.#unfinished];
  }

  get isBusy(): boolean {
    return this.unfinished.some((session) => session.isBusy);
  }

  /**
   * Finds what an earlier host left unfinished, and returns the sessions that had only their settling left.
   * One damaged session does not keep the others from loading.
   */
  recover(): Session[] {
    const unsettled: Session[] = [];
    for (const id of this.#runtime.unfinished.read()) {
      try {
        const session = this.get(id);
        if (session.queue.length > 0) session.finishCancelling(process.env);
        else {
          unsettled.push(session);
          this.#runtime.unfinished.remove(id);
        }
      } catch (error) {
        this.#runtime.report(`${id}: could not be recovered: ${messageOf(error)}`);
      }
    }
    return unsettled;
  }

  get(id: string): Session {
    const known = this.#loaded.get(id)?.deref();
    if (known && this.#unfinished.has(known)) return known;
    known?.rereadEntry();
    if (known) return known;
    const entry = this.#runtime.registry.get(id);
    let session: Session;
    try {
      session = new Session(this.#runtime, entry);
    } catch (error) {
      throw new ExecutorError('storage', say('session-unreadable', { id, cause: messageOf(error) }));
    }
    this.#loaded.set(id, new WeakRef(session));
    if (session.isUnfinished) this.#unfinished.add(session);
    session.subscribe((event) => {
      if (session.isUnfinished) this.#unfinished.add(session);
      else this.#unfinished.delete(session);
      this.announce(id, event !== undefined);
    });
    return session;
  }

  forget(id: string): void {
    const session = this.#loaded.get(id)?.deref();
    if (session) this.#unfinished.delete(session);
    this.#loaded.delete(id);
    this.announce(id);
  }

  /** Tells the listeners that this session was made, changed or removed. */
  announce(id: string, isEvent = false): void {
    for (const listener of this.#listeners) listener(id, isEvent);
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

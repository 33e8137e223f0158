import { isLive, isReadyToLand, placeOf } from '../../../contract/place.ts';
import type { SessionSnapshot, WatchEvent } from '../../../contract/sessions.ts';
import type { Announcement } from './notices.ts';

/** Long enough for a waiting CLI to report a question that has just arrived. */
const QUESTION_GRACE_MS = 1000;
/** Claude can often answer a question that a CLI has reported to it. */
const REPORTED_QUESTION_MS = 60_000;
/** How long `personWasTold` waits for a request to be pushed. One that was settled at once never is. */
const UNHEARD_REQUEST_MS = 5000;

export interface AnnouncerDelegate {
  /** Replaces whatever is shown under `key`. Resolves to whether the person can see it. */
  show(key: string, announcement: Announcement): Promise<boolean>;
  close(key: string): void;
}

interface TrackedRequest {
  told: Promise<boolean>;
  timer?: NodeJS.Timeout;
}

interface TrackedSession {
  snapshot: SessionSnapshot;
  /** The off-peak dispatch whose start is no longer news, however many tickets it goes on to take. */
  startedOffPeak: string | null;
}

function runningOffPeak({ dispatch, offpeak, phase }: SessionSnapshot): string | null {
  const isRunning = phase !== 'stale' && dispatch?.funding === 'offpeak' && offpeak?.phase === 'running';
  return isRunning ? dispatch.dispatchId : null;
}

/** Since when a task has been ready to land, or failed. */
function restOf(session: SessionSnapshot): string | undefined {
  return isReadyToLand(session) || placeOf(session) === 'failed' ? session.taskDetail?.since : undefined;
}

/** A landing that is refused leaves a task ready, as it was, and its caller is told why. */
function hasComeToRest(before: SessionSnapshot, session: SessionSnapshot): boolean {
  const isStillReady = placeOf(session) === 'ready' && before.verify?.at === session.verify?.at;
  return (
    restOf(session) !== undefined &&
    restOf(session) !== restOf(before) &&
    !(isStillReady && placeOf(before) === 'ready')
  );
}

/** Decides, from the host's snapshots, what to announce and when to take it back. */
export class Announcer {
  readonly #delegate: AnnouncerDelegate;
  readonly #sessions = new Map<string, TrackedSession>();
  readonly #requests = new Map<string, TrackedRequest>();
  readonly #arrivals = new EventTarget();

  constructor(delegate: AnnouncerDelegate) {
    this.#delegate = delegate;
  }

  take(event: WatchEvent): void {
    if (event.type === 'session') this.#update(event.session);
    else if (event.type === 'removed') {
      this.#withdrawRequests(event.id, []);
      this.#sessions.delete(event.id);
      this.#delegate.close(`session:${event.id}`);
    }
  }

  /** The host may ask before it has pushed the request. */
  async personWasTold(requestId: string): Promise<boolean> {
    if (!this.#requests.has(requestId)) {
      await new Promise<void>((resolve) => {
        const done = (): void => {
          clearTimeout(timer);
          this.#arrivals.removeEventListener(requestId, done);
          resolve();
        };
        const timer = setTimeout(done, UNHEARD_REQUEST_MS);
        this.#arrivals.addEventListener(requestId, done);
      });
    }
    return this.#requests.get(requestId)?.told ?? false;
  }

  #update(session: SessionSnapshot): void {
    const before = this.#sessions.get(session.id);
    this.#withdrawRequests(session.id, session.requests);
    const startedOffPeak = runningOffPeak(session) ?? before?.startedOffPeak ?? null;
    if (isLive(session)) this.#sessions.set(session.id, { snapshot: session, startedOffPeak });
    else this.#sessions.delete(session.id);

    for (const request of session.requests) {
      if (!this.#requests.has(request.requestId)) this.#announceRequest(session, request);
    }
    if (before) this.#announceChange(before.snapshot, session, startedOffPeak !== before.startedOffPeak);
  }

  /** A session has one notice at a time: its latest news. */
  #announceChange(before: SessionSnapshot, session: SessionSnapshot, offPeakStarted: boolean): void {
    const key = `session:${session.id}`;
    // A task's turns are no news: only where it comes to rest is.
    const ended =
      !session.taskState && session.last !== null && session.last.dispatchId !== before.last?.dispatchId;
    const wasStale = before.phase === 'stale';
    const isStale = session.phase === 'stale';
    if (isStale && !wasStale) void this.#delegate.show(key, { kind: 'interrupted', session });
    // Whoever cancelled knows already.
    else if (ended && session.last?.outcome === 'cancelled') this.#delegate.close(key);
    else if (ended) void this.#delegate.show(key, { kind: 'ended', session });
    else if (offPeakStarted) void this.#delegate.show(key, { kind: 'off-peak-started', session });
    else if (hasComeToRest(before, session)) void this.#delegate.show(key, { kind: 'task-at-rest', session });
    else if ((wasStale && !isStale) || restOf(before) !== restOf(session)) this.#delegate.close(key);
  }

  #announceRequest(session: SessionSnapshot, request: SessionSnapshot['requests'][number]): void {
    const { requestId } = request;
    const tracked: TrackedRequest = { told: Promise.resolve(false) };
    const show = (): void => {
      tracked.told = this.#delegate.show(`request:${requestId}`, { kind: 'request', session, request });
    };
    this.#requests.set(requestId, tracked);
    if (request.kind === 'permission') show();
    else {
      tracked.timer = setTimeout(() => {
        const latest = this.#sessions.get(session.id)?.snapshot.requests;
        if (!latest?.some((each) => each.requestId === requestId && each.reported)) show();
        else tracked.timer = setTimeout(show, REPORTED_QUESTION_MS - QUESTION_GRACE_MS);
      }, QUESTION_GRACE_MS);
    }
    this.#arrivals.dispatchEvent(new Event(requestId));
  }

  #withdrawRequests(id: string, stillPending: SessionSnapshot['requests']): void {
    for (const { requestId } of this.#sessions.get(id)?.snapshot.requests ?? []) {
      if (stillPending.some((each) => each.requestId === requestId)) continue;
      clearTimeout(this.#requests.get(requestId)?.timer);
      this.#requests.delete(requestId);
      this.#delegate.close(`request:${requestId}`);
    }
  }
}

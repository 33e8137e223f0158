import type { OffPeakClient } from './client.ts';
import { OffPeakError, type Ticket, unavailable } from './replies.ts';
import type { Sleep } from './sleep.ts';

const TICKETS_PER_CALL = 100;
const LONGEST_PAUSE_SEC = 60;
const PATIENCE_SEC = 30 * 60;

export interface TicketWatch {
  client: OffPeakClient;
  ticketId: string;
  /** The service's hint. At 0 the ticket is checked at once. */
  firstCheckSec: number;
  signal: AbortSignal;
  /** Called after each check that finds the ticket still queued. */
  onQueued(ticket: Ticket): void;
  /** Called after each check that got no answer, and that will be tried again. */
  onUnanswered?(): void;
}

interface Waiter extends TicketWatch {
  /** Pauses sat out since the last good reply. Counting these, not the clock, leaves out the machine's sleep. */
  unansweredSec: number;
  resolve(ticket: Ticket | null): void;
  reject(error: unknown): void;
}

export function pauseFor(nextPollAfterSec: number | null): number {
  return Math.min(Math.max(nextPollAfterSec ?? LONGEST_PAUSE_SEC, 1), LONGEST_PAUSE_SEC);
}

/** Watches the waiting tickets of every session, with one status call a round for each login. */
export class TicketPoller {
  readonly #rounds = new Map<string, Rounds>();
  readonly #sleep: Sleep;

  constructor(sleep: Sleep) {
    this.#sleep = sleep;
  }

  /** Resolves when the ticket is no longer queued; to null if the service left it out of its reply. */
  untilCalled(watch: TicketWatch): Promise<Ticket | null> {
    watch.signal.throwIfAborted();
    const { login } = watch.client;
    const rounds = this.#rounds.get(login) ?? new Rounds(this.#sleep, () => this.#rounds.delete(login));
    this.#rounds.set(login, rounds);
    return rounds.join(watch);
  }

  /** Deadlines ran on while the machine slept, so every ticket is checked now. */
  wake(): void {
    for (const rounds of this.#rounds.values()) rounds.wake();
  }
}

/** The status calls for one login. They last as long as a ticket waits. */
class Rounds {
  readonly #waiters = new Set<Waiter>();
  readonly #sleep: Sleep;
  readonly #onEmpty: () => void;
  /** The pauses that are running. The first to run out starts the next round, and ends the others. */
  readonly #pauses = new Set<AbortController>();
  #checking = false;
  #checkAgain = false;
  /** Rounds in a row in which a call has failed. */
  #failures = 0;

  constructor(sleep: Sleep, onEmpty: () => void) {
    this.#sleep = sleep;
    this.#onEmpty = onEmpty;
  }

  join(watch: TicketWatch): Promise<Ticket | null> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        watch.signal.removeEventListener('abort', onAbort);
        if (!this.#waiters.delete(waiter) || this.#waiters.size > 0) return;
        this.#endPauses();
        this.#onEmpty();
      };
      const onAbort = (): void => waiter.reject(watch.signal.reason);
      const waiter: Waiter = {
        ...watch,
        unansweredSec: 0,
        resolve(ticket) {
          leave();
          resolve(ticket);
        },
        reject(error) {
          leave();
          reject(error);
        },
      };
      watch.signal.addEventListener('abort', onAbort);
      this.#waiters.add(waiter);
      this.#checkAfter(watch.firstCheckSec);
    });
  }

  wake(): void {
    this.#failures = 0;
    this.#checkNow();
  }

  #checkNow(): void {
    this.#checkAgain = true;
    if (!this.#checking) void this.#check();
  }

  #checkAfter(seconds: number): void {
    const pause = new AbortController();
    this.#pauses.add(pause);
    this.#sleep(seconds * 1000, pause.signal).then(
      () => {
        for (const waiter of this.#waiters) waiter.unansweredSec += seconds;
        this.#checkNow();
      },
      () => {},
    );
  }

  #endPauses(): void {
    for (const pause of this.#pauses) pause.abort();
    this.#pauses.clear();
  }

  async #check(): Promise<void> {
    this.#checking = true;
    let pauseSec = LONGEST_PAUSE_SEC;
    while (this.#checkAgain) {
      this.#checkAgain = false;
      this.#endPauses();
      const waiters = [...this.#waiters];
      const calls: Promise<number | null>[] = [];
      while (waiters.length > 0) calls.push(askAbout(waiters.splice(0, TICKETS_PER_CALL)));
      const hints = await Promise.all(calls);
      // A called ticket lapses in five minutes, and the first call after waking often fails.
      const backOffSec = 2 ** this.#failures;
      this.#failures = hints.includes(null) ? this.#failures + 1 : 0;
      pauseSec = Math.min(LONGEST_PAUSE_SEC, ...hints.map((hint) => hint ?? backOffSec));
    }
    this.#checking = false;
    if (this.#waiters.size > 0) this.#checkAfter(pauseSec);
  }
}

/** Makes one status call, tells each waiter, and returns the seconds until the next; null if it failed. */
async function askAbout(waiters: Waiter[]): Promise<number | null> {
  const client = waiters[0]?.client;
  if (!client) return LONGEST_PAUSE_SEC;
  try {
    const { data } = await client.status(waiters.map((waiter) => waiter.ticketId));
    for (const waiter of waiters) tell(waiter, data.tickets);
    return pauseFor(data.next_poll_after);
  } catch (error) {
    for (const waiter of waiters) {
      if (!(error instanceof OffPeakError) || error.kind !== 'unavailable') waiter.reject(error);
      else if (waiter.unansweredSec >= PATIENCE_SEC) {
        waiter.reject(unavailable({ actual: `no answer for 30 minutes; last: ${error.details.actual}` }));
      } else orReject(waiter, () => waiter.onUnanswered?.());
    }
    return null;
  }
}

function tell(waiter: Waiter, tickets: Ticket[]): void {
  if (waiter.signal.aborted) return;
  waiter.unansweredSec = 0;
  const ticket = tickets.find(({ ticket_id }) => ticket_id === waiter.ticketId) ?? null;
  if (ticket?.state === 'queued') orReject(waiter, () => waiter.onQueued(ticket));
  else waiter.resolve(ticket);
}

function orReject(waiter: Waiter, callback: () => void): void {
  try {
    if (!waiter.signal.aborted) callback();
  } catch (error) {
    // One session's full disk is not the others' failure.
    waiter.reject(error);
  }
}

import { Conditions } from '../../base/conditions.ts';
import { OffPeakError } from './replies.ts';
import type { Sleep } from './sleep.ts';
import type { Tally } from './tally.ts';

/** Observed once; the service does not publish it. */
export const ESTIMATED_DAILY_LIMIT = 3;

const DAY_MS = 24 * 60 * 60 * 1000;
/** The service's day begins at midnight in UTC+8. */
const DAY_OFFSET_MS = 8 * 60 * 60 * 1000;
const SHORTEST_WAIT_MS = 1000;
/** A timer stands still while the machine sleeps, so the clock is read again this often. */
const LONGEST_NAP_MS = 60_000;

export interface Claim<Ticket> {
  sessionId: string;
  signal: AbortSignal;
  /** Called whenever the time that it waits for changes, and with null once it goes on. */
  onWait(until: string | null): void;
  take(): Promise<Ticket>;
}

function startOfServiceDay(): number {
  return Math.floor((Date.now() + DAY_OFFSET_MS) / DAY_MS) * DAY_MS - DAY_OFFSET_MS;
}

/** Shares the day's tickets among the tasks that wait for one: retakes first, then first come, first served. */
export class Allowance {
  readonly #tally: Pick<Tally, 'since' | 'add'>;
  readonly #sleep: Sleep;
  readonly #conditions = new Conditions();
  /** The sessions that have had a ticket for work that is not over. */
  readonly #holders = new Set<string>();
  #line: Pick<Claim<unknown>, 'sessionId'>[] = [];
  #taking = false;
  /** When the allowance returns, from the service's last refusal. Null once a take has succeeded. */
  #spentUntil: number | null = null;

  constructor(tally: Pick<Tally, 'since' | 'add'>, sleep: Sleep) {
    this.#tally = tally;
    this.#sleep = sleep;
  }

  noteTake(ticketId: string): void {
    const renewed = this.#spentUntil === null ? undefined : true;
    this.#spentUntil = null;
    this.#tally.add({ ticketId, at: new Date().toISOString(), renewed });
  }

  noteHolder(sessionId: string, holds: boolean): void {
    if (holds) this.#holders.add(sessionId);
    else this.#holders.delete(sessionId);
    this.#conditions.recheck();
  }

  /** Takes a ticket when it is this claim's turn, and waits for the allowance to return if it is spent. */
  async claim<Ticket>(claim: Claim<Ticket>): Promise<Ticket> {
    this.#line.push(claim);
    try {
      for (;;) {
        await this.#seizeTurn(claim);
        try {
          return await claim.take();
        } catch (error) {
          if (!(error instanceof OffPeakError && error.kind === 'quota')) throw error;
          const returnsAt = Date.parse(error.details.nextTakeAt ?? '') || startOfServiceDay() + DAY_MS;
          this.#spentUntil = Math.max(returnsAt, Date.now() + SHORTEST_WAIT_MS);
        } finally {
          this.#taking = false;
        }
      }
    } finally {
      this.#line = this.#line.filter((other) => other !== claim);
      this.#conditions.recheck();
    }
  }

  async #seizeTurn(claim: Claim<unknown>): Promise<void> {
    for (let told: number | null = null; ; ) {
      claim.signal.throwIfAborted();
      const until = this.#closedUntil(claim.sessionId);
      if (until === null && this.#isNext(claim)) break;
      if (until !== null && until !== told) claim.onWait(new Date(until).toISOString());
      told = until ?? told;
      await this.#nap(claim, until);
    }
    claim.onWait(null);
    this.#taking = true;
  }

  /** Until the time has come, or the answer for this claim may be another. */
  async #nap(claim: Claim<unknown>, until: number | null): Promise<void> {
    const over = new AbortController();
    const signal = AbortSignal.any([claim.signal, over.signal]);
    const hasChanged = (): boolean =>
      this.#closedUntil(claim.sessionId) !== until || (until === null && this.#isNext(claim));
    const napMs = until === null ? LONGEST_NAP_MS : Math.min(until - Date.now(), LONGEST_NAP_MS);
    this.#conditions.recheck();
    await Promise.race([this.#conditions.until(hasChanged, signal), this.#sleep(napMs, signal)]).catch(
      () => {},
    );
    over.abort();
  }

  #isNext(claim: Claim<unknown>): boolean {
    const next = this.#line.find(({ sessionId }) => this.#holders.has(sessionId)) ?? this.#line[0];
    return !this.#taking && next === claim;
  }

  /** Null if this session may try now. */
  #closedUntil(sessionId: string): number | null {
    if (this.#spentUntil !== null) return this.#spentUntil > Date.now() ? this.#spentUntil : null;
    if (this.#holders.size === 0 || this.#holders.has(sessionId)) return null;
    const takes = this.#tally.since(startOfServiceDay());
    const used =
      takes.length -
      Math.max(
        0,
        takes.findLastIndex(({ renewed }) => renewed),
      );
    // The last ticket is kept for a retake. Past the estimate nothing is known, and the service decides.
    return used === ESTIMATED_DAILY_LIMIT - 1 ? startOfServiceDay() + DAY_MS : null;
  }
}

import { randomUUID } from 'node:crypto';
import { messageOf, SaidError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { OffPeakRecord } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';
import { UNKNOWN_TICKET } from '../../../contract/unknown-ticket.ts';
import type { OffPeakClient } from './client.ts';
import { OffPeakError, type TakenTicket, type Ticket } from './replies.ts';
import type { Sleep } from './sleep.ts';

const ACTIVE_MS = 3 * 60 * 60 * 1000;
export const RETRY_PAUSES_MS = [1000, 2000, 4000];

/** A session's `offpeak.json` and event log. */
export interface LedgerStore {
  read(): OffPeakRecord | null;
  /** On disk when it returns. Null removes the file. */
  write(record: OffPeakRecord | null): void;
  log(type: `executor.offpeak.${string}`, fields: Record<string, unknown>): void;
  /** One more of the day's tickets is gone. */
  count(ticketId: string): void;
}

/** Settling needs only this, so that a login that can't be read is one more way for it to fail. */
export type Settler = Pick<OffPeakClient, 'settle'>;

interface Settling {
  /** Retry a failure. */
  patient: boolean;
  /** Ends the retries, and leaves the ticket held. */
  signal?: AbortSignal;
}

/**
 * Accounts for one session's tickets. A take is written down before it is made, so that one whose reply never
 * came, or whose host crashed, still counts; a ticket leaves the record only once it is settled or listed.
 */
export class TicketLedger {
  readonly #store: LedgerStore;
  readonly #sleep: Sleep;

  constructor(store: LedgerStore, sleep: Sleep) {
    this.#store = store;
    this.#sleep = sleep;
  }

  get record(): OffPeakRecord {
    const record = this.#store.read();
    if (!record) throw new SaidError(say('ticket-record-lost'));
    return record;
  }

  /** The current ticket, unless it has been given back or listed as unsettled. */
  get held(): string | null {
    const { ticketId, settledAt, unsettledTickets } = this.record;
    return settledAt || unsettledTickets.some((listed) => listed.ticketId === ticketId) ? null : ticketId;
  }

  get isSpent(): boolean {
    return this.record.ticketCount >= LIMITS.ticketsPerDispatch;
  }

  /**
   * Takes a dispatch's first ticket, after settling what earlier ones left. A refusal changes nothing.
   * Resolves to null if the send is being repeated after a crash, and already has its ticket.
   */
  async open(client: OffPeakClient, dispatchId: string): Promise<TakenTicket | null> {
    const isRepeat = this.#store.read()?.dispatchId === dispatchId;
    if (isRepeat) this.countInterruptedTake();
    else await this.settleLeftovers(client);
    if (isRepeat && this.held) return null;
    const before = this.#store.read();
    if (!isRepeat) this.#begin(dispatchId);
    try {
      return await this.take(client, null);
    } catch (error) {
      if (!isRepeat && this.record.ticketCount === 0) this.#store.write(before);
      else this.#update({ phase: 'done' });
      throw error;
    }
  }

  /** A task's round takes no ticket yet. It goes on with the one that an earlier round holds, if there is one. */
  async openRound(client: Settler, dispatchId: string): Promise<void> {
    const before = this.#store.read();
    if (before && before.phase !== 'done') return this.#update({ dispatchId });
    await this.settleLeftovers(client);
    this.#begin(dispatchId);
  }

  #begin(dispatchId: string): void {
    const unsettled = this.#store.read()?.unsettledTickets ?? [];
    this.#store.write({
      ...OffPeakRecord.parse({ offPeakId: `offpeak-${randomUUID()}`, phase: 'queued', ticketCount: 0 }),
      dispatchId,
      unsettledTickets: unsettled.filter(({ ticketId }) => ticketId !== UNKNOWN_TICKET),
    });
  }

  /** With null, the wait is over. */
  noteWaitForAllowance(until: string | null): void {
    if ((this.record.allowanceAt ?? null) === until) return;
    this.#update({ allowanceAt: until ?? undefined, phase: 'queued', position: null });
  }

  /** `lostBecause` is null for the first ticket. The one before must have been released. */
  async take(client: OffPeakClient, lostBecause: string | null): Promise<TakenTicket> {
    const { offPeakId, ticketId: oldTicketId, ticketCount: spent } = this.record;
    if (this.isSpent) throw new Error(`All ${spent} off-peak tickets of this dispatch are spent.`);
    this.#update({ taking: true });
    const { data: ticket } = await client.take(offPeakId).catch((error: unknown) => {
      if (error instanceof OffPeakError && !error.details.inDoubt) this.#update({ taking: undefined });
      else
        this.#countLostTake(error instanceof OffPeakError ? String(error.details.actual) : messageOf(error));
      throw error;
    });
    const ticketCount = spent + 1;
    this.#store.count(ticket.ticket_id);
    this.#update({
      ...progressOf(ticket),
      taking: undefined,
      ticketId: ticket.ticket_id,
      ticketCount,
      settledAt: null,
      // The service may hand a task's live ticket out again.
      unsettledTickets: this.record.unsettledTickets.filter(({ ticketId }) => ticketId !== ticket.ticket_id),
    });
    if (lostBecause === null) this.#log('taken', { position: ticket.position });
    else this.#log('retaken', { oldTicketId, reason: lostBecause, ticketCount });
    return ticket;
  }

  /** After a crash: a take that was under way may have been granted. */
  countInterruptedTake(): void {
    if (this.record.taking) this.#countLostTake('the host stopped');
  }

  #countLostTake(why: string): void {
    const error = `A take got no usable reply (${why}). If it was granted, it will lapse unused.`;
    this.#store.count(UNKNOWN_TICKET);
    this.#list(UNKNOWN_TICKET, error, { taking: undefined, ticketCount: this.record.ticketCount + 1 });
  }

  noteQueued(ticket: Ticket): void {
    this.#update(progressOf(ticket));
  }

  noteUnanswered(): void {
    if (!this.record.unansweredSince) this.#update({ unansweredSince: new Date().toISOString() });
  }

  noteReady(ticket: Ticket): void {
    this.#update(progressOf(ticket));
    this.#log('ready', {});
  }

  noteStarted(runType: 'init' | 'resume'): void {
    const { startedAt, activeDeadline } = this.record;
    this.#update({
      phase: 'running',
      startedAt: startedAt ?? new Date().toISOString(),
      activeDeadline: activeDeadline ?? new Date(Date.now() + ACTIVE_MS).toISOString(),
    });
    this.#log('started', { runType });
  }

  /** Settles the ticket that is held, or lists it as unsettled. */
  async release(client: Settler, { patient, signal }: Settling): Promise<void> {
    const ticketId = this.held;
    if (!ticketId) return;
    const pauses = patient ? [...RETRY_PAUSES_MS] : [];
    for (;;) {
      const failure = await this.#settle(client, ticketId);
      if (failure === null) return this.#update({ settledAt: new Date().toISOString() });
      const pause = pauses.shift();
      if (pause === undefined) return this.#list(ticketId, failure);
      await this.#sleep(pause, signal);
    }
  }

  /** Ends the record's dispatch, however far it got. */
  async close(client: Settler, options: Settling): Promise<void> {
    if (!this.#store.read()) return;
    this.countInterruptedTake();
    await this.release(client, options);
    if (this.record.phase !== 'done') this.#update({ phase: 'done', position: null, allowanceAt: undefined });
  }

  /** One try for each ticket that an ended or abandoned dispatch left unsettled. */
  async settleLeftovers(client: Settler): Promise<void> {
    for (const { ticketId } of this.#store.read()?.unsettledTickets ?? []) {
      if (ticketId === UNKNOWN_TICKET || (await this.#settle(client, ticketId)) !== null) continue;
      const record = this.record;
      this.#update({
        unsettledTickets: record.unsettledTickets.filter((listed) => listed.ticketId !== ticketId),
        settledAt: ticketId === record.ticketId ? new Date().toISOString() : record.settledAt,
      });
    }
    await this.close(client, { patient: false });
  }

  /** Returns what went wrong, or null. */
  async #settle(client: Settler, ticketId: string): Promise<string | null> {
    try {
      const { data } = await client.settle(ticketId);
      this.#log('settled', { ticketId, state: data?.state ?? null });
      return null;
    } catch (error) {
      return error instanceof OffPeakError ? String(error.details.actual) : messageOf(error);
    }
  }

  #list(ticketId: string, error: string, changes: Partial<OffPeakRecord> = {}): void {
    const listed = { ticketId, error, at: new Date().toISOString() };
    this.#update({ ...changes, unsettledTickets: [...this.record.unsettledTickets, listed] });
    this.#log('unsettled', { ticketId, reason: error });
  }

  #update(changes: Partial<OffPeakRecord>): void {
    this.#store.write({ ...this.record, ...changes, updatedAt: new Date().toISOString() });
  }

  #log(name: string, fields: Record<string, unknown>): void {
    const { offPeakId, ticketId } = this.record;
    this.#store.log(`executor.offpeak.${name}`, { offPeakId, ticketId, ...fields });
  }
}

export function isCalled(ticket: Ticket): boolean {
  return ticket.state === 'ready' || ticket.state === 'active';
}

function progressOf(ticket: Ticket): Partial<OffPeakRecord> {
  return {
    phase: isCalled(ticket) ? 'ready' : 'queued',
    position: ticket.position,
    unansweredSince: undefined,
    readyDeadline: ticket.ready_deadline,
    activeDeadline: ticket.active_deadline,
  };
}

import { SaidError, saidOf } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { OffPeakClient } from './client.ts';
import { isCalled, RETRY_PAUSES_MS, type TicketLedger } from './ledger.ts';
import { pauseFor, type TicketPoller } from './poller.ts';
import { changed, OffPeakError, type TakenTicket, type Ticket } from './replies.ts';
import type { Sleep } from './sleep.ts';

/** About half an hour in all. */
const PATIENT_PAUSES_MS = Array.from({ length: 35 }, (_, tries) => Math.min(1000 * 2 ** tries, 60_000));

interface Loss {
  /** Null when there has been no ticket yet. */
  reason: string | null;
  /** How hard to try to settle the ticket before the next is taken. */
  settle: 'patiently' | 'once' | 'not';
}

export interface TicketOffice {
  ledger: TicketLedger;
  poller: TicketPoller;
  sleep: Sleep;
  /** Throws if a turn could not start, so that no ticket is taken for it. */
  checkBeforeRetake(): Promise<unknown>;
  /** For a task, which nobody watches: it makes the take when the allowance has room, and sits out an outage. */
  inTurn?(take: () => Promise<TakenTicket>, signal: AbortSignal): Promise<TakenTicket>;
}

/** Keeps one run of a dispatch supplied with a ticket whose turn has come. */
export class TicketHolder {
  readonly #office: TicketOffice;
  /** The reply to the latest take. Null after an interruption, when nothing is known of the ticket. */
  #taken: TakenTicket | null;
  #loss: Loss | null = null;

  constructor(office: TicketOffice, taken: TakenTicket | null) {
    this.#office = office;
    this.#taken = taken;
  }

  lostInTurn(code: string): void {
    this.#loss = { reason: `lost in mid-turn (${code})`, settle: 'patiently' };
  }

  async untilReady(client: OffPeakClient, signal: AbortSignal): Promise<void> {
    this.#office.ledger.countInterruptedTake();
    for (;;) {
      this.#loss ??= await this.#wait(client, signal);
      if (!this.#loss) return;
      this.#taken = await this.#retake(client, this.#loss, signal);
      this.#loss = null;
    }
  }

  /** Resolves to null when the ticket is called. */
  async #wait(client: OffPeakClient, signal: AbortSignal): Promise<Loss | null> {
    const { ledger, poller } = this.#office;
    const taken = this.#taken;
    const ticketId = ledger.held;
    if (!ticketId)
      return {
        reason: ledger.record.ticketCount === 0 ? null : 'given up before an interruption',
        settle: 'not',
      };
    const firstCheckSec = taken ? pauseFor(taken.next_poll_after) : 0;
    const onQueued = (queued: Ticket): void => ledger.noteQueued(queued);
    const ticket =
      taken && isCalled(taken)
        ? taken
        : await poller.untilCalled({
            client,
            ticketId,
            firstCheckSec,
            signal,
            onQueued,
            onUnanswered: () => ledger.noteUnanswered(),
          });

    if (!ticket) return { reason: 'missing from the status reply', settle: 'once' };
    if (isCalled(ticket)) {
      ledger.noteReady(ticket);
      return null;
    }
    if (ticket.state === 'expired') return { reason: 'expired', settle: 'once' };
    if (ticket.state === 'not_found') return { reason: 'not_found', settle: 'not' };
    // The interruption came between our own settling and its record.
    if (ticket.state === 'settled' && !taken) return { reason: 'settled', settle: 'once' };
    throw changed({ actual: `a waiting ticket is in the state "${ticket.state}"` });
  }

  async #retake(client: OffPeakClient, { reason, settle }: Loss, signal: AbortSignal): Promise<TakenTicket> {
    const { ledger, sleep, checkBeforeRetake, inTurn } = this.#office;
    if (settle !== 'not') await ledger.release(client, { patient: settle === 'patiently', signal });
    const take = async (): Promise<TakenTicket> => {
      await checkBeforeRetake();
      signal.throwIfAborted();
      return ledger.take(client, reason);
    };
    const pauses = [...(inTurn ? PATIENT_PAUSES_MS : RETRY_PAUSES_MS)];
    for (;;) {
      if (ledger.isSpent)
        throw new SaidError(
          say('tickets-spent', { count: ledger.record.ticketCount, loss: reason ?? 'no reply' }),
        );
      try {
        return await (inTurn ? inTurn(take, signal) : take());
      } catch (error) {
        if (!(error instanceof OffPeakError)) throw error;
        const pause = error.kind === 'unavailable' ? pauses.shift() : undefined;
        if (pause !== undefined) await sleep(pause, signal);
        else if (reason === null) throw error;
        else throw new SaidError(say('ticket-not-retaken', { loss: reason, cause: saidOf(error) }));
      }
    }
  }
}

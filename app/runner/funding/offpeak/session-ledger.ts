import { rmSync } from 'node:fs';
import { type Message, verbatim } from '../../../contract/message.ts';
import { OffPeakRecord } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';
import { UNKNOWN_TICKET } from '../../../contract/unknown-ticket.ts';
import type { Env } from '../../../shared/paths.ts';
import { readJson, writeJson } from '../../store/files.ts';
import type { FundingPort } from '../funding-port.ts';
import { offPeakAccess } from './access.ts';
import { type Settler, TicketLedger } from './ledger.ts';
import type { OffPeakDesk } from './offpeak-desk.ts';
import { sleep } from './sleep.ts';

export function offPeakOf({ folder }: FundingPort): OffPeakRecord | null {
  return readJson(folder.file('offpeak.json'), OffPeakRecord);
}

export function ledgerOf(port: FundingPort, { allowance }: OffPeakDesk): TicketLedger {
  const path = port.folder.file('offpeak.json');
  return new TicketLedger(
    {
      read: () => offPeakOf(port),
      write(record) {
        if (record) writeJson(path, port.secrets.scrubData(record), { durable: true });
        else rmSync(path, { force: true });
        allowance.noteHolder(
          port.entry.id,
          record !== null && record.phase !== 'done' && record.ticketCount > 0,
        );
        port.changed();
      },
      log: (type, fields) => port.note({ type, ...fields }),
      count: (ticketId) => port.tolerate('count a ticket', () => allowance.noteTake(ticketId)),
    },
    sleep,
  );
}

/** Reads the login only when there is a ticket to settle. */
export function settlerOf({ secrets }: FundingPort, env: Env): Settler {
  return { settle: async (ticketId) => (await offPeakAccess(env, secrets)).client.settle(ticketId) };
}

export function unsettledWarnings({ entry }: FundingPort, { unsettledTickets }: OffPeakRecord): Message[] {
  return unsettledTickets.map(({ ticketId, error }) =>
    ticketId === UNKNOWN_TICKET
      ? verbatim(error)
      : say('ticket-unsettled', { ticketId, error, id: entry.id }),
  );
}

export async function settleLeftovers(
  port: FundingPort,
  desk: OffPeakDesk,
  envOf: () => Promise<Env>,
): Promise<Message[]> {
  const record = port.currentPayment() ? null : offPeakOf(port);
  if (!record || (record.phase === 'done' && record.unsettledTickets.length === 0)) return [];
  const ledger = ledgerOf(port, desk);
  await ledger.settleLeftovers(settlerOf(port, await envOf()));
  return unsettledWarnings(port, ledger.record);
}

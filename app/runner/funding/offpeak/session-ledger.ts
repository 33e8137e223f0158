import { rmSync } from 'node:fs';
import type { OffPeakRecord } from '../../../contract/offpeak.ts';
import { UNKNOWN_TICKET } from '../../../contract/unknown-ticket.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Session } from '../../sessions/session.ts';
import { offPeakOf } from '../../sessions/snapshot.ts';
import { writeJson } from '../../store/files.ts';
import { offPeakAccess } from './access.ts';
import { type Settler, TicketLedger } from './ledger.ts';
import { sleep } from './sleep.ts';

export function ledgerOf(session: Session): TicketLedger {
  const path = session.folder.file('offpeak.json');
  return new TicketLedger(
    {
      read: () => offPeakOf(session),
      write(record) {
        if (record) writeJson(path, session.runtime.secrets.scrubData(record), { durable: true });
        else rmSync(path, { force: true });
        session.changed();
      },
      log: (type, fields) =>
        session.tolerate('log an off-peak event', () => session.journal.record({ type, ...fields })),
    },
    sleep,
  );
}

/** Reads the login only when there is a ticket to settle. */
export function settlerOf(session: Session, env: Env): Settler {
  return {
    settle: async (ticketId) => (await offPeakAccess(env, session.runtime.secrets)).client.settle(ticketId),
  };
}

export function unsettledWarnings(session: Session, { unsettledTickets }: OffPeakRecord): string[] {
  return unsettledTickets.map(({ ticketId, error }) =>
    ticketId === UNKNOWN_TICKET
      ? error
      : `Off-peak ticket ${ticketId} is not settled (${error}). It lapses by itself; \`zcode-executor cancel ${session.entry.id}\` tries again.`,
  );
}

/** Tries once to settle what an idle session's dispatches left behind. The caller holds the worktree's lock. */
export async function settleLeftovers(session: Session, envOf: () => Promise<Env>): Promise<string[]> {
  const record = session.queue.length === 0 ? offPeakOf(session) : null;
  if (!record || (record.phase === 'done' && record.unsettledTickets.length === 0)) return [];
  const ledger = ledgerOf(session);
  await ledger.settleLeftovers(settlerOf(session, await envOf()));
  return unsettledWarnings(session, ledger.record);
}

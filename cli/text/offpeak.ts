import { LIMITS } from '../../app/contract/limits.ts';
import type { OffPeakRecord } from '../../app/contract/offpeak.ts';
import { UNKNOWN_TICKET } from '../../app/contract/unknown-ticket.ts';
import { lines, localTime } from './format.ts';

export function ticketProgress(record: OffPeakRecord): string {
  if (record.allowanceAt)
    return `waiting for the allowance, expected back at ${localTime(record.allowanceAt)}`;
  if (record.ticketCount === 0 && record.phase !== 'done') return 'taking a ticket';
  const retake =
    record.ticketCount > 1 && `retake ${record.ticketCount - 1} of ${LIMITS.ticketsPerDispatch - 1}`;
  const facts = (deadline: string | null): string => {
    const known = [retake, deadline && `valid until ${localTime(deadline)}`].filter(Boolean);
    return known.length > 0 ? ` (${known.join(', ')})` : '';
  };
  switch (record.phase) {
    case 'queued':
      return `queued${record.position === null ? '' : ` at position ${record.position}`}${facts(null)}`;
    case 'ready':
      return `ready${facts(record.readyDeadline)}`;
    case 'running':
      return `running${facts(record.activeDeadline)}`;
    case 'done':
      return `finished${facts(null)}`;
  }
}

export function offPeakLines(record: OffPeakRecord | null, abandoned: boolean): string[] {
  if (!record) return [];
  const unfinished = record.phase !== 'done';
  return lines(
    unfinished &&
      `Off-peak: ${abandoned ? `dispatch ${record.offPeakId} was left unfinished; \`cancel\` settles its ticket` : ticketProgress(record)}`,
    record.unsettledTickets.map(
      ({ ticketId, error }) =>
        `Off-peak: ${ticketId === UNKNOWN_TICKET ? error : `ticket ${ticketId} is not settled (${error})`}`,
    ),
  );
}

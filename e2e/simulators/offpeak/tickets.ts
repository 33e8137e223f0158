export type TicketState = 'queued' | 'ready' | 'active' | 'expired' | 'settled';

export interface Ticket {
  id: string;
  taskId: string;
  state: TicketState;
  position: number;
  queuedAt: number;
  readyDeadline?: number;
  activeDeadline?: number;
  /** When the first settle arrived. An expired ticket has one too, and stays `expired`. */
  settledAt?: number;
}

export interface Settings {
  /** The login token and the plan credential that are accepted. */
  jwt: string;
  planKeys: string[];
  /** False answers 3101. */
  eligible: boolean;
  /** Takes a day, retakes included. */
  allowance: number;
  /** What a refusal gives as the time until the allowance returns. By default, until the service's midnight. */
  returnsInMs?: number;
  /** When a new ticket becomes ready by itself. */
  ready: 'never' | 'at-once' | 'on-poll';
  position: number;
  /** Seconds; null leaves the field out. */
  nextPollAfter: number | null;
  readyMs: number;
  activeMs: number;
  modelIds: string[];
}

export const DEFAULT_SETTINGS: Omit<Settings, 'jwt' | 'planKeys'> = {
  eligible: true,
  allowance: 3,
  ready: 'never',
  position: 9,
  nextPollAfter: 1,
  readyMs: 5 * 60_000,
  activeMs: 3 * 3_600_000,
  modelIds: ['GLM-5.3', 'GLM-5.3-Flash'],
};

const DAY_MS = 86_400_000;
const UTC_8_MS = 8 * 3_600_000;

/** The allowance returns at 00:00 UTC+8. */
export function nextReset(): number {
  return (Math.floor((Date.now() + UTC_8_MS) / DAY_MS) + 1) * DAY_MS - UTC_8_MS;
}

export function isAlive({ state }: Ticket): boolean {
  return state === 'queued' || state === 'ready' || state === 'active';
}

export function expireIfDue(ticket: Ticket): void {
  const deadline = ticket.state === 'ready' ? ticket.readyDeadline : ticket.activeDeadline;
  if (isAlive(ticket) && deadline !== undefined && deadline <= Date.now()) ticket.state = 'expired';
}

export function onTheWire(ticket: Ticket): Record<string, unknown> {
  return {
    ticket_id: ticket.id,
    task_id: ticket.taskId,
    state: ticket.state,
    position: ticket.state === 'queued' ? ticket.position : null,
    ready_deadline: ticket.readyDeadline,
    active_deadline: ticket.activeDeadline,
  };
}

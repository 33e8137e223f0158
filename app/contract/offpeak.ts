import * as z from 'zod';
import type { Message } from './message.ts';

const time = z.string().nullable().default(null);

/** The contents of `offpeak.json`. It never holds credentials. */
export const OffPeakRecord = z.object({
  offPeakId: z.string(),
  dispatchId: z.string().optional(),
  /** A take is under way. */
  taking: z.literal(true).optional(),
  /** A task's take waits for the allowance, which is expected back at this time. */
  allowanceAt: z.string().optional(),
  ticketId: z.string().nullable().default(null),
  ticketCount: z.number().default(1),
  phase: z.enum(['queued', 'ready', 'running', 'done']),
  position: z.number().nullable().default(null),
  /** Since when the service has not answered, so that `position` may be old. */
  unansweredSince: z.string().optional(),
  readyDeadline: time,
  activeDeadline: time,
  startedAt: time,
  settledAt: time,
  unsettledTickets: z
    .array(z.object({ ticketId: z.string(), error: z.string(), at: z.string() }))
    .default([]),
  updatedAt: time,
});
export type OffPeakRecord = z.infer<typeof OffPeakRecord>;

export type OffPeakVerdict = 'ok' | 'changed' | 'unavailable' | 'not-applicable';

export interface OffPeakHealth {
  state: OffPeakVerdict;
  layer: 'credentials' | 'builtin' | 'server' | 'chain' | null;
  expected: string | null;
  actual: string | null;
  reason: Message | null;
  logid: string | null;
  appVersion: string | null;
  verifiedAppVersion: string;
}

export interface Quota {
  usedToday: number;
  estimatedDailyLimit: number;
  canTakeNumber: boolean | null;
  nextTakeAt: string | null;
  state: OffPeakVerdict;
  reason: Message | null;
  warnings: Message[];
}

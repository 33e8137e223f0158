import * as z from 'zod';
import type { Payment } from './funding.ts';

/** A queued dispatch has one of these keys, or neither if the plan pays. */
export const StoredPayment = z
  .object({
    offpeak: z.object({ offPeakId: z.string(), round: z.literal(true).optional() }).nullish(),
    startPlan: z.object({ providerId: z.string() }).nullish(),
  })
  .transform(({ offpeak, startPlan }): Payment => {
    if (offpeak) return { kind: 'offpeak', ...offpeak };
    return startPlan ? { kind: 'start-plan', ...startPlan } : { kind: 'plan' };
  });

export function storedFormOf({ kind, ...details }: Payment): object {
  return kind === 'plan' ? {} : { [kind === 'offpeak' ? 'offpeak' : 'startPlan']: details };
}

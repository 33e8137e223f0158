import * as z from 'zod';

/** Who pays for a turn. */
export const FundingKind = z.enum(['plan', 'offpeak', 'start-plan']);
export type FundingKind = z.infer<typeof FundingKind>;

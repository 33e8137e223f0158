import type { Message } from '../../../contract/message.ts';

export type Source = 'account' | 'personal' | 'legacy';

/** In the order of preference. A provider of which nothing is known counts as pay-per-use. */
export const BILLINGS = ['coding-plan', 'start-plan', 'pay-per-use'] as const;
export type Billing = (typeof BILLINGS)[number];

export interface Model {
  id: string;
  label: string;
  /** Low to high. */
  thoughtLevels: string[];
  disabledReason: Message | null;
}

/** A model endpoint with its key: never store or print one. */
export interface Provider {
  id: string;
  source: Source;
  billing: Billing;
  apiKey: string;
  api: { type: string; baseUrl: string; headers?: Record<string, string> };
  models: Model[];
}

export function billingOfId(providerId: string): Billing {
  return BILLINGS.find((billing) => providerId.endsWith(`-${billing}`)) ?? 'pay-per-use';
}

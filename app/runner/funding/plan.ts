import { type Message, verbatim } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { TurnFailure } from '../zcode/agent-events.ts';
import type { Funding, Strategy } from './funding.ts';

/** The provider's codes that ZCode does not retry. */
const LIMITS = [
  [/^(1304|1308|1310|1313|131[6-9]|132[01])$/, 'plan-quota-spent'],
  [/^(3008|3009|3010)$/, 'plan-too-many-turns'],
  [/^1113$/, 'plan-no-balance'],
  [/^(1309|1311)$/, 'plan-does-not-cover'],
] as const;

function explain({ code, description }: TurnFailure): Message {
  const limit = LIMITS.find(([codes]) => codes.test(code ?? ''))?.[1];
  return limit && code ? say(limit, { code, said: description }) : verbatim(description);
}

export const PLAN_FUNDING: Funding = { ownTurnOnly: false, keepsRequests: false, afterFailure: explain };

/** The session's own provider pays, and there is nothing to arrange. */
export const PLAN: Strategy = {
  refusalCode: null,
  admit: async () => ({ payment: { kind: 'plan' }, receipt: {} }),
};

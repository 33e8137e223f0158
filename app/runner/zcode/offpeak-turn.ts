import { type AccountProvider, turnOn } from './account-provider.ts';
import type { TurnFailure } from './agent-events.ts';
import { deniedTools } from './conversation.ts';

const LOST_TICKET_CODES = new Set(['3102', '3104', '3001']);
/** ZCode can replace the code by a generic one, but keeps this. */
const EXPIRED_PREFIX = 'off-peak-ticket-expired:';

export interface OffPeakTurn {
  provider: AccountProvider;
  model: { modelId: string; reasoningLevel: string };
  credentials: { jwt: string; planKey: string };
  offPeakId: string;
  ticketId: string;
  runType: 'init' | 'resume';
  toolDenylist: string[] | null;
}

/** What `session/send` takes, beside the text, to run a turn on a ticket. */
export function offPeakSendParams(turn: OffPeakTurn): object {
  const { jwt, planKey } = turn.credentials;
  const headers = {
    Authorization: `Bearer ${jwt}`,
    'X-Coding-Plan-Api-Key': planKey,
    'X-Off-Peak-Ticket-ID': turn.ticketId,
  };
  return {
    ...turnOn(turn.provider, turn.model, {
      requestAuth: { apiKey: jwt, headers },
      subagents: { foregroundModel: 'submission', background: 'deny' },
    }),
    offPeakTaskId: turn.offPeakId,
    offPeakRunType: turn.runType,
    toolDenylist: deniedTools([...(turn.toolDenylist ?? []), 'OffPeakCreate']),
  };
}

export function isLostTicket({ code, description }: TurnFailure): boolean {
  return LOST_TICKET_CODES.has(code ?? '') || description.startsWith(EXPIRED_PREFIX);
}

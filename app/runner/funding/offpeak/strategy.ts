import { ExecutorError, saidOf } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { Secrets } from '../../base/secrets.ts';
import { CredentialError } from '../../zcode/providers/account.ts';
import type { Sender, Strategy } from '../funding.ts';
import type { FundingPort } from '../funding-port.ts';
import { type OffPeakAccess, offPeakAccess, offPeakProvider } from './access.ts';
import { OffPeakFunding } from './funding.ts';
import type { OffPeakDesk } from './offpeak-desk.ts';
import { OffPeakError } from './replies.ts';
import { ledgerOf, unsettledWarnings } from './session-ledger.ts';

function refuse(error: unknown): never {
  if (!(error instanceof OffPeakError || error instanceof CredentialError)) throw error;
  const cause = saidOf(error);
  const inDoubt = error instanceof OffPeakError && error.details.inDoubt;
  throw new ExecutorError('offpeak-refused', inDoubt ? say('ticket-take-in-doubt', { cause }) : cause);
}

/** Throws unless this login and model can run off-peak. Makes no call to the service. */
export async function requireOffPeak(secrets: Secrets, { env, access }: Sender): Promise<OffPeakAccess> {
  try {
    const login = await offPeakAccess(env, secrets);
    offPeakProvider(login, access);
    return login;
  } catch (error) {
    return refuse(error);
  }
}

/** A ticket pays. Admitting a send takes its first one; a task's round takes it when it runs. */
export function offPeakStrategy(port: FundingPort, desk: OffPeakDesk): Strategy {
  return {
    refusalCode: 'offpeak-refused',
    async admit({ dispatchId, isRound }, sender) {
      const access = await requireOffPeak(port.secrets, sender);
      const ledger = ledgerOf(port, desk);
      if (isRound) {
        await ledger.openRound(access.client, dispatchId);
        return { payment: { kind: 'offpeak', offPeakId: ledger.record.offPeakId, round: true }, receipt: {} };
      }
      const ticket = await ledger.open(access.client, dispatchId).catch(refuse);
      const { offPeakId, ticketId, position } = ledger.record;
      return {
        payment: { kind: 'offpeak', offPeakId },
        receipt: {
          offpeak: { offPeakId, ticketId: ticketId ?? undefined, position },
          warnings: unsettledWarnings(port, ledger.record),
        },
        funding: new OffPeakFunding(port, desk, { offPeakId }, sender.env, { access, ticket }),
      };
    },
  };
}

import { ExecutorError } from '../../../contract/errors.ts';
import type { Prepared } from '../../sessions/prepare.ts';
import type { Session } from '../../sessions/session.ts';
import { offPeakOf } from '../../sessions/snapshot.ts';
import { CredentialError } from '../../zcode/providers/account.ts';
import type { Admission } from '../funding.ts';
import { type OffPeakAccess, offPeakAccess, offPeakProvider } from './access.ts';
import { OffPeakFunding } from './funding.ts';
import { OffPeakError } from './replies.ts';
import { ledgerOf, unsettledWarnings } from './session-ledger.ts';

function refuse(error: unknown): never {
  if (!(error instanceof OffPeakError || error instanceof CredentialError)) throw error;
  const doubt =
    error instanceof OffPeakError && error.details.inDoubt
      ? ' The service may have counted a ticket all the same: check `zcode-executor quota` first.'
      : '';
  throw new ExecutorError('offpeak-refused', error.message + doubt);
}

/** Throws unless this login and model can run off-peak. Makes no call to the service. */
export async function requireOffPeak(session: Session, { env, access }: Prepared): Promise<OffPeakAccess> {
  try {
    const login = await offPeakAccess(env, session.runtime.secrets);
    offPeakProvider(login, access);
    return login;
  } catch (error) {
    return refuse(error);
  }
}

/** Takes the dispatch's first ticket, once nothing is left that could refuse the send. */
export async function admitOffPeak(
  session: Session,
  dispatchId: string,
  prepared: Prepared,
): Promise<Admission> {
  const { id } = session.entry;
  if (session.queue.length > 0) {
    throw new ExecutorError(
      'busy',
      `An off-peak dispatch needs an idle session, and ${id} has work. Wait for it, run \`zcode-executor cancel ${id}\`, or use a new session and worktree.`,
    );
  }
  const access = await requireOffPeak(session, prepared);
  const ledger = ledgerOf(session);
  const ticket = await ledger.open(access.client, dispatchId).catch(refuse);
  const { offPeakId, ticketId, position } = ledger.record;
  return {
    item: { offpeak: { offPeakId } },
    receipt: {
      offpeak: { offPeakId, ticketId: ticketId ?? undefined, position },
      warnings: unsettledWarnings(session, ledger.record),
    },
    funding: new OffPeakFunding(session, offPeakId, prepared.env, { access, ticket }),
  };
}

/** An off-peak dispatch has its session to itself: what queued up behind it would run unattended, and paid. */
export function requireNoOffPeak(session: Session): void {
  if (session.queue[0]?.fundingKind !== 'offpeak') return;
  const { id } = session.entry;
  throw new ExecutorError(
    'busy',
    `An off-peak dispatch holds session ${id}. Wait with \`zcode-executor follow ${id}\`, run \`zcode-executor cancel ${id}\`, or use a new session and worktree.`,
  );
}

/** Whether a steer that is sent now is meant for an off-peak turn: the current one, or the one that has just ended. */
export function isMeantForOffPeak(session: Session): boolean {
  const [current] = session.queue;
  if (current) return current.fundingKind === 'offpeak';
  const lastId = session.view.last?.dispatchId;
  return Boolean(lastId) && offPeakOf(session)?.dispatchId === lastId;
}

export function missedSteerError(session: Session, why: string): ExecutorError {
  const remedy =
    session.queue.length > 0
      ? `Steer while that turn runs: see the Off-peak line of \`zcode-executor status ${session.entry.id}\`.`
      : 'Send it with --offpeak for a new ticket, or with no flag to use plan quota.';
  return new ExecutorError(
    'busy',
    `${why} A steer can only join a running off-peak turn, and was not sent as a paid one. ${remedy}`,
  );
}

import { ExecutorError } from '../../contract/errors.ts';
import type { FundingKind } from '../../contract/funding.ts';
import type { Message } from '../../contract/message.ts';
import type { OffPeakRecord } from '../../contract/offpeak.ts';
import type { SendReceipt } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Admission, Claimant, Funding, Payment, Sender, Strategy } from './funding.ts';
import type { FundingPort } from './funding-port.ts';
import { OffPeakFunding } from './offpeak/funding.ts';
import type { OffPeakDesk } from './offpeak/offpeak-desk.ts';
import { offPeakOf, settleLeftovers } from './offpeak/session-ledger.ts';
import { offPeakStrategy, requireOffPeak } from './offpeak/strategy.ts';
import { PLAN, PLAN_FUNDING } from './plan.ts';
import { startPlanAccess, startPlanFunding, startPlanStrategy } from './start-plan.ts';

/** What a send's receipt says of its payment. */
export function receiptOf(payment: Payment, resumed?: true): Partial<SendReceipt> {
  if (payment.kind === 'offpeak') return { offpeak: { offPeakId: payment.offPeakId, resumed } };
  return payment.kind === 'start-plan' && !resumed ? { startPlan: { providerId: payment.providerId } } : {};
}

/** Throws if this sender's turns could not be paid for in this way. Spends nothing. */
export async function checkPayment(
  kind: FundingKind,
  secrets: Secrets,
  senderOf: () => Promise<Sender>,
): Promise<void> {
  if (kind === 'offpeak') await requireOffPeak(secrets, await senderOf());
  if (kind === 'start-plan') await startPlanAccess(secrets, await senderOf());
}

/** A session's one door to the ways of paying, so that nothing above it has to tell them apart. */
export class SessionFunding {
  readonly #port: FundingPort;
  readonly #desk: OffPeakDesk;
  readonly #strategies: Record<FundingKind, Strategy>;

  constructor(port: FundingPort, desk: OffPeakDesk) {
    this.#port = port;
    this.#desk = desk;
    this.#strategies = {
      plan: PLAN,
      offpeak: offPeakStrategy(port, desk),
      'start-plan': startPlanStrategy(port),
    };
  }

  get offPeak(): OffPeakRecord | null {
    return offPeakOf(this.#port);
  }

  /** The flags of the `send` that resumes the current dispatch. */
  get resumeFlags(): string {
    return this.#currentKind === 'offpeak' ? '--offpeak --resume' : '--resume';
  }

  get #currentKind(): FundingKind | undefined {
    return this.#port.currentPayment()?.kind;
  }

  /** An off-peak dispatch has its session to itself: what queued up behind it would run unattended, and paid. */
  requirePlaceFor(kind: FundingKind): void {
    const { id } = this.#port.entry;
    if (kind === 'offpeak' && this.#currentKind)
      throw new ExecutorError('busy', say('offpeak-needs-idle', { id }));
    if (this.#currentKind === 'offpeak')
      throw new ExecutorError('busy', say('offpeak-holds-session', { id }));
  }

  /** A way of paying that runs on the login refuses a send without one, also when the session's key went with it. */
  explainUnprepared(kind: FundingKind, error: unknown): unknown {
    const { refusalCode } = this.#strategies[kind];
    const isLoggedOut = error instanceof ExecutorError && error.code === 'no-provider';
    return refusalCode && isLoggedOut ? new ExecutorError(refusalCode, error.said) : error;
  }

  async admit(kind: FundingKind, claimant: Claimant, sender: Sender): Promise<Admission> {
    const admission = await this.#strategies[kind].admit(claimant, sender);
    return { ...admission, receipt: { ...receiptOf(admission.payment), ...admission.receipt } };
  }

  /** A new one for each run of a dispatch: after a resume, and for the cancel of a stale one. */
  fundingFor(payment: Payment, env: Env): Funding {
    if (payment.kind === 'offpeak') return new OffPeakFunding(this.#port, this.#desk, payment, env);
    return payment.kind === 'start-plan' ? startPlanFunding(this.#port, env) : PLAN_FUNDING;
  }

  /**
   * Asked before a steer is tried. Should it miss its turn, the function that this returns gives the warning
   * under which it runs as a paid turn of its own, or throws if it must not.
   */
  ruleForMissedSteer(): (why: Message) => Message {
    const port = this.#port;
    const { id } = port.entry;
    const lastId = port.lastDispatchId();
    const meantFor =
      this.#currentKind ?? (lastId && this.offPeak?.dispatchId === lastId ? 'offpeak' : 'plan');
    return (why) => {
      if (meantFor === 'plan') return say('steer-queued', { why });
      if (meantFor === 'start-plan') return say('steer-queued-on-plan', { why });
      const missed = this.#currentKind
        ? say('steer-offpeak-not-running', { why, id })
        : say('steer-offpeak-over', { why });
      throw new ExecutorError('busy', missed);
    };
  }

  nothingToResume(kind: FundingKind | undefined): Message {
    return say(kind === 'offpeak' ? 'no-offpeak-to-resume' : 'nothing-to-resume', {
      id: this.#port.entry.id,
    });
  }

  /** Tries once to settle what an idle session's dispatches left behind. The caller holds the worktree's lock. */
  settleLeftovers(envOf: () => Promise<Env>): Promise<Message[]> {
    return settleLeftovers(this.#port, this.#desk, envOf);
  }
}

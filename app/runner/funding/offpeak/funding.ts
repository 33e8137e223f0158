import type { Env } from '../../../shared/paths.ts';
import { prepare } from '../../sessions/prepare.ts';
import type { Session } from '../../sessions/session.ts';
import { offPeakOf } from '../../sessions/snapshot.ts';
import { entitle } from '../../zcode/account-provider.ts';
import { codeOfTurnError, type TurnError } from '../../zcode/protocol.ts';
import type { ModelAccess } from '../../zcode/providers/choose.ts';
import type { Rpc } from '../../zcode/rpc.ts';
import type { Funding } from '../funding.ts';
import { type OffPeakAccess, offPeakAccess, offPeakProvider } from './access.ts';
import type { TicketLedger } from './ledger.ts';
import type { TakenTicket } from './replies.ts';
import { ledgerOf, settlerOf, unsettledWarnings } from './session-ledger.ts';
import { sleep } from './sleep.ts';
import { TicketHolder } from './ticket-holder.ts';
import { isLostTicket, offPeakSendParams } from './turn.ts';

/** What the send that took the first ticket already knows. */
interface Admitted {
  access: OffPeakAccess;
  ticket: TakenTicket | null;
}

/** A ticket pays. */
export class OffPeakFunding implements Funding {
  readonly kind = 'offpeak';
  readonly ownTurnOnly = true;
  readonly #session: Session;
  readonly #offPeakId: string;
  readonly #env: Env;
  readonly #ledger: TicketLedger;
  readonly #holder: TicketHolder;
  #access: OffPeakAccess | undefined;

  constructor(session: Session, offPeakId: string, env: Env, admitted?: Admitted) {
    const { runtime } = session;
    this.#session = session;
    this.#offPeakId = offPeakId;
    this.#env = env;
    this.#access = admitted?.access;
    this.#ledger = ledgerOf(session);
    const checkBeforeRetake = async (): Promise<unknown> =>
      offPeakProvider(await this.#login(), (await prepare(runtime, session.entry, env)).access);
    this.#holder = new TicketHolder(
      { ledger: this.#ledger, poller: runtime.ticketPoller, sleep, checkBeforeRetake },
      admitted?.ticket ?? null,
    );
  }

  async awaitTurn(signal: AbortSignal): Promise<void> {
    if (!this.#ownsRecord) {
      throw new Error(
        "This dispatch's offpeak.json is missing or damaged, so its ticket is unknown. Send it again.",
      );
    }
    await this.#holder.untilReady((await this.#login()).client, signal);
  }

  async prepareSend(rpc: Rpc, model: ModelAccess): Promise<object> {
    const access = await this.#login();
    const provider = offPeakProvider(access, model);
    const ticketId = this.#ledger.held;
    if (!ticketId) throw new Error('The off-peak ticket was given up before its turn. Send again.');
    await entitle(rpc, provider, 'offpeak');
    return offPeakSendParams({
      provider,
      model,
      credentials: await access.client.freshCredentials(),
      offPeakId: this.#offPeakId,
      ticketId,
      runType: this.#runType,
      toolDenylist: this.#session.entry.toolDenylist,
    });
  }

  turnAccepted(): void {
    this.#ledger.noteStarted(this.#runType);
  }

  shouldRetry(error: TurnError): boolean {
    if (!isLostTicket(error)) return false;
    this.#holder.lostInTurn(codeOfTurnError(error) ?? 'expired');
    return true;
  }

  async settle(): Promise<string[]> {
    if (!this.#ownsRecord) return [];
    await this.#ledger.close(this.#access?.client ?? settlerOf(this.#session, this.#env), { patient: true });
    return unsettledWarnings(this.#session, this.#ledger.record);
  }

  get #ownsRecord(): boolean {
    return offPeakOf(this.#session)?.offPeakId === this.#offPeakId;
  }

  /** Only a ticket that a model request has used has an active deadline. */
  get #runType(): 'init' | 'resume' {
    const { startedAt, activeDeadline } = this.#ledger.record;
    return startedAt || activeDeadline ? 'resume' : 'init';
  }

  async #login(): Promise<OffPeakAccess> {
    this.#access ??= await offPeakAccess(this.#env, this.#session.runtime.secrets);
    return this.#access;
  }
}

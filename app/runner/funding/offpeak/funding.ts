import { SaidError } from '../../../contract/errors.ts';
import { type Message, verbatim } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { entitle } from '../../zcode/account-provider.ts';
import type { TurnFailure } from '../../zcode/agent-events.ts';
import { isLostTicket, offPeakSendParams } from '../../zcode/offpeak-turn.ts';
import type { ModelAccess } from '../../zcode/providers/choose.ts';
import type { Rpc } from '../../zcode/rpc.ts';
import type { Funding } from '../funding.ts';
import type { FundingPort } from '../funding-port.ts';
import { type OffPeakAccess, offPeakAccess, offPeakProvider } from './access.ts';
import type { TicketLedger } from './ledger.ts';
import type { OffPeakDesk } from './offpeak-desk.ts';
import type { TakenTicket } from './replies.ts';
import { ledgerOf, offPeakOf, settlerOf, unsettledWarnings } from './session-ledger.ts';
import { sleep } from './sleep.ts';
import { TicketHolder } from './ticket-holder.ts';

/** What the send that took the first ticket already knows. */
interface Admitted {
  access: OffPeakAccess;
  ticket: TakenTicket | null;
}

/** A ticket pays. */
export class OffPeakFunding implements Funding {
  readonly ownTurnOnly = true;
  readonly keepsRequests = true;
  readonly #port: FundingPort;
  readonly #offPeakId: string;
  readonly #isRound: boolean;
  readonly #env: Env;
  readonly #ledger: TicketLedger;
  readonly #holder: TicketHolder;
  #access: OffPeakAccess | undefined;

  constructor(
    port: FundingPort,
    desk: OffPeakDesk,
    { offPeakId, round }: { offPeakId: string; round?: true },
    env: Env,
    admitted?: Admitted,
  ) {
    this.#port = port;
    this.#offPeakId = offPeakId;
    this.#isRound = round === true;
    this.#env = env;
    this.#access = admitted?.access;
    this.#ledger = ledgerOf(port, desk);
    const checkBeforeRetake = async (): Promise<unknown> =>
      offPeakProvider(await this.#login(), await port.modelAccess(env));
    const inTurn = (take: () => Promise<TakenTicket>, signal: AbortSignal): Promise<TakenTicket> => {
      const onWait = (until: string | null): void => this.#ledger.noteWaitForAllowance(until);
      return desk.allowance.claim({ sessionId: port.entry.id, signal, onWait, take });
    };
    this.#holder = new TicketHolder(
      { ledger: this.#ledger, poller: desk.poller, sleep, checkBeforeRetake, inTurn: round && inTurn },
      admitted?.ticket ?? null,
    );
  }

  async awaitTurn(signal: AbortSignal): Promise<void> {
    if (!this.#ownsRecord) throw new SaidError(say('ticket-record-lost'));
    await this.#holder.untilReady((await this.#login()).client, signal);
  }

  async prepareSend(rpc: Rpc, model: ModelAccess): Promise<object> {
    const access = await this.#login();
    const provider = offPeakProvider(access, model);
    const ticketId = this.#ledger.held;
    if (!ticketId) throw new SaidError(say('ticket-given-up'));
    await entitle(rpc, provider, 'offpeak');
    return offPeakSendParams({
      provider,
      model,
      credentials: await access.client.freshCredentials(),
      offPeakId: this.#offPeakId,
      ticketId,
      runType: this.#runType,
      toolDenylist: this.#port.entry.toolDenylist,
    });
  }

  turnAccepted(): void {
    this.#ledger.noteStarted(this.#runType);
  }

  afterFailure(failure: TurnFailure): 'retry' | Message {
    if (!isLostTicket(failure)) return verbatim(failure.description);
    this.#holder.lostInTurn(failure.code ?? 'expired');
    return 'retry';
  }

  async settle(): Promise<Message[]> {
    if (this.#isRound || !this.#ownsRecord) return [];
    await this.#ledger.close(this.#access?.client ?? settlerOf(this.#port, this.#env), { patient: true });
    return unsettledWarnings(this.#port, this.#ledger.record);
  }

  get #ownsRecord(): boolean {
    return offPeakOf(this.#port)?.offPeakId === this.#offPeakId;
  }

  /** Only a ticket that a model request has used has an active deadline. */
  get #runType(): 'init' | 'resume' {
    const { startedAt, activeDeadline } = this.#ledger.record;
    return startedAt || activeDeadline ? 'resume' : 'init';
  }

  async #login(): Promise<OffPeakAccess> {
    this.#access ??= await offPeakAccess(this.#env, this.#port.secrets);
    return this.#access;
  }
}

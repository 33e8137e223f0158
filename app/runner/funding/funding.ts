import type { SendReceipt } from '../../contract/results.ts';
import type { FundingKind } from '../../contract/sessions.ts';
import type { NewQueueItem } from '../store/run-folder.ts';
import type { TurnError } from '../zcode/protocol.ts';
import type { ModelAccess } from '../zcode/providers/choose.ts';
import type { Rpc } from '../zcode/rpc.ts';

/** Who pays for a dispatch's turns: all that sets ordinary, off-peak and Start Plan dispatches apart. */
export interface Funding {
  readonly kind: FundingKind;
  /** Only the turn that we send is paid for this way, so any other is stopped at once. */
  readonly ownTurnOnly: boolean;
  /** Resolves when a turn may start. No ZCode process runs meanwhile. A rejection fails the dispatch. */
  awaitTurn?(signal: AbortSignal): Promise<void>;
  /** Readies the app-server, and returns the fields to add to, or replace in, `session/send`. */
  prepareSend?(rpc: Rpc, access: ModelAccess): Promise<object>;
  turnAccepted?(): void;
  /** The reply to `interaction/requestProviderRuntimeHeaders`. */
  runtimeHeaders?(params: unknown): object;
  /** True when a failed turn is to be tried again, after any waiting request is answered and `awaitTurn`. */
  shouldRetry?(error: TurnError): boolean;
  /** A failure that is particular to this way of paying, in words that name the remedy. */
  explain?(error: TurnError): string | undefined;
  /** Runs once the dispatch has its result, however it ended; not when it is interrupted. Returns warnings. */
  settle?(): Promise<string[]>;
}

/** What a way of paying adds to a send that it has accepted. */
export interface Admission {
  item?: Pick<NewQueueItem, 'offpeak' | 'startPlan'>;
  receipt?: Partial<SendReceipt>;
  /** For the first run, if accepting the send has already begun the work. */
  funding?: Funding;
}

/** The session's own provider pays, and there is nothing to arrange. */
export const PLAN_FUNDING: Funding = { kind: 'plan', ownTurnOnly: false };

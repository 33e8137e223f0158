import type { ErrorCode } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { SendReceipt } from '../../contract/results.ts';
import type { Env } from '../../shared/paths.ts';
import type { TurnFailure } from '../zcode/agent-events.ts';
import type { ModelAccess } from '../zcode/providers/choose.ts';
import type { Rpc } from '../zcode/rpc.ts';

/** How a queued dispatch is to be paid for. */
export type Payment =
  | { kind: 'plan' }
  /** A task's `round` waits for the allowance, and leaves its ticket for the next round. */
  | { kind: 'offpeak'; offPeakId: string; round?: true }
  | { kind: 'start-plan'; providerId: string };

/** Pays for one run of a dispatch: all that sets ordinary, off-peak and Start Plan turns apart. */
export interface Funding {
  /** Only the turn that we send is paid for this way, so any other is stopped at once. */
  readonly ownTurnOnly: boolean;
  /** A request that ZCode gives up on still waits for its person, because the turn may be tried again. */
  readonly keepsRequests: boolean;
  /** Resolves when a turn may start. No ZCode process runs meanwhile. A rejection fails the dispatch. */
  awaitTurn?(signal: AbortSignal): Promise<void>;
  /** Readies the app-server, and returns the fields to add to, or replace in, what is sent. */
  prepareSend?(rpc: Rpc, access: ModelAccess): Promise<object>;
  turnAccepted?(): void;
  /** The login token for an account provider, if the turn runs on that one. */
  tokenFor?(providerId: string): string | null;
  /** Try again, after any waiting request is answered and `awaitTurn`; or end, for a reason that names the remedy. */
  afterFailure(failure: TurnFailure): 'retry' | Message;
  /** Runs once the dispatch has its result, however it ended; not when it is interrupted. Returns warnings. */
  settle?(): Promise<Message[]>;
}

/** Whose login and model a turn would run on. */
export interface Sender {
  env: Env;
  access: ModelAccess;
}

/** What a way of paying adds to a send that it has accepted. */
export interface Admission {
  payment: Payment;
  receipt: Partial<SendReceipt>;
  /** For the first run, if accepting the send has already begun the work. */
  funding?: Funding;
}

/** The dispatch that is to be paid for. */
export interface Claimant {
  dispatchId: string;
  /** It is a round of a task, which settles what its rounds have held once it comes to rest. */
  isRound: boolean;
}

/** One way to pay, for one session. */
export interface Strategy {
  /** The code of its refusals. Null if it needs nothing but the session's own provider. */
  readonly refusalCode: ErrorCode | null;
  /** Called once nothing else could refuse the send. */
  admit(claimant: Claimant, sender: Sender): Promise<Admission>;
}

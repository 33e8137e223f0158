import type { DispatchResult } from '../../contract/results.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import type { Env } from '../../shared/paths.ts';
import type { Funding, Payment } from '../funding/funding.ts';
import type { Journal } from '../journal/journal.ts';
import type { PendingRequests } from './pending-requests.ts';
import type { Place } from './place.ts';
import type { Prepared } from './prepare.ts';
import type { QueueItem } from './queue-files.ts';
import type { Runtime } from './runtime.ts';
import type { SessionWork } from './work.ts';

/** What an attempt needs of its session. */
export interface AttemptPort extends Pick<Runtime, 'dataDir' | 'socketPath' | 'secrets' | 'sandbox'> {
  readonly entry: SessionEntry;
  readonly journal: Pick<Journal, 'view' | 'record' | 'recordFromZcode' | 'endStreams'>;
  readonly requests: Pick<PendingRequests, 'count' | 'ask' | 'withdraw' | 'withdrawAll' | 'settled'>;
  readonly work: Pick<SessionWork, 'begin' | 'end' | 'pathsSoFar' | 'isDirty'>;
  readonly place: Pick<Place, 'isAwaited' | 'take' | 'leave'>;
  startZcode: Runtime['launcher']['start'];
  readTask(sha256: string): string | null;
  rememberConversation(conversation: Pick<SessionEntry, 'sessionId' | 'alwaysConfined'>): void;
  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}

/** What a dispatch needs besides. */
export interface DispatchPort extends AttemptPort {
  needsPlace(): boolean;
  prepare(env: Env): Promise<Prepared>;
  fundingFor(payment: Payment, env: Env): Funding;
  noteDiagnostic(text: string): void;
  storeResult(item: QueueItem, result: DispatchResult): void;
  changed(): void;
}

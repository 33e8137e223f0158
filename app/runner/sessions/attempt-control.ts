import type { FundingKind } from '../../contract/funding.ts';
import type { Message } from '../../contract/message.ts';
import type { HostRequests } from './host-requests.ts';
import type { Ending } from './turn-tracker.ts';

/** What an attempt needs of its dispatch. */
export interface AttemptControl {
  /** Aborted when the dispatch is stopped. */
  signal: AbortSignal;
  paidBy: FundingKind;
  /** Of working time. */
  limitSec: number;
  /** It was stopped without a result, so ZCode is ended at once. */
  isInterrupted(): boolean;
  hosts: HostRequests;
  /** The paths that the agent has changed. */
  changesSoFar(): Promise<string[]>;
  stop(ending: Ending): void;
  warn(warning: Message): void;
  /** ZCode has accepted the message. */
  onRunning(): void;
}

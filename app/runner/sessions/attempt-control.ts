import type { Message } from '../../contract/message.ts';
import type { Ending } from './turn-tracker.ts';

/** What an attempt needs of its dispatch. */
export interface AttemptControl {
  /** Aborted when the dispatch is stopped. */
  signal: AbortSignal;
  /** Of working time. */
  limitSec: number;
  /** It was stopped without a result, so ZCode is ended at once. */
  isInterrupted(): boolean;
  stop(ending: Ending): void;
  warn(warning: Message): void;
  /** ZCode has accepted the message. */
  onRunning(): void;
}

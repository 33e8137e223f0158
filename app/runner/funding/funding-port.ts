import type { SessionEntry } from '../../contract/sessions.ts';
import type { Env } from '../../shared/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import type { NewEvent } from '../journal/events.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { ModelAccess } from '../zcode/providers/choose.ts';
import type { Payment } from './funding.ts';

/** What the ways of paying need of a session. */
export interface FundingPort {
  readonly entry: Pick<SessionEntry, 'id' | 'toolDenylist'>;
  readonly folder: Pick<RunFolder, 'file'>;
  readonly secrets: Secrets;
  /** Of the dispatch at the head of the queue. */
  currentPayment(): Payment | null;
  lastDispatchId(): string | null;
  /** Reads config and credentials afresh, and throws if a turn could not start. */
  modelAccess(env: Env): Promise<ModelAccess>;
  /** Neither throws: a full disk must not lose a ticket. */
  note(event: NewEvent): void;
  tolerate(what: string, action: () => void): void;
  changed(): void;
}

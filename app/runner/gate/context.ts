import type { PermissionOption } from '../../contract/requests.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import type { Env } from '../../shared/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import type { NewEvent } from '../journal/events.ts';
import type { View } from '../journal/view.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import type { Config } from '../store/config.ts';
import type { TextRequest } from '../zcode/conversation.ts';
import type { GeneratedText } from '../zcode/protocol.ts';
import type { ModelAccess } from '../zcode/providers/choose.ts';
import type { Action } from './review/case.ts';

/** What an attempt gives its gate. */
export interface GateContext {
  entry: SessionEntry;
  dataDir: string;
  socketPath: string;
  /** The sender's. */
  env: Env;
  config: Config;
  reviewModel: ModelAccess['review'];
  /** Null with the sandbox off. */
  sandbox: Pick<Enclosure, 'needsNoReview'> | null;
  secrets: Secrets;
  /** Live: it changes as events are recorded. */
  view: Readonly<View>;
  record(event: NewEvent): void;
  readTask(sha256: string): string | null;
  /** Whether the worktree has uncommitted changes. Null outside a repository. */
  isDirty(): Promise<boolean | null>;
  /** Aborting cancels the call in ZCode, and rejects at once. */
  generateText(request: TextRequest, signal: AbortSignal): Promise<GeneratedText>;
}

export interface GateRequest extends Action {
  requestId: string;
  toolCallId: string | null;
  options: PermissionOption[];
}

import type { Message } from '../../../contract/message.ts';
import type { Env } from '../../../shared/paths.ts';
import { UNKNOWN } from './value.ts';

export interface Surroundings {
  /** The session's folder, which may lie below git's top level. */
  worktree: string;
  mainCheckout: string | null;
  home: string;
  dataDir: string;
  socketPath: string;
  /** Absolute. */
  taskFiles: string[];
  /** As ZCode has it. */
  env: Env;
  secrets: readonly string[];
  /** Where ZCode's shell may stand now; null is unknown. */
  shellCwds: (string | null)[];
}

export interface RedLine {
  ruleId: 'outside-worktree' | 'self-modify-approval' | 'cred-exfil' | 'too-complex';
  why: Message;
}

const MAX_SHOWN_CHARS = 200;

export function shown(text: string): string {
  const cut = text.length > MAX_SHOWN_CHARS ? text.slice(0, MAX_SHOWN_CHARS) + UNKNOWN : text;
  return cut.replaceAll(UNKNOWN, '…');
}

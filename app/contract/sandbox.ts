import * as z from 'zod';
import type { Message } from './message.ts';

/** `off` is `sandbox.enabled: false`: the agent has the user's own access, and every command is reviewed. */
export const SandboxMode = z.enum(['confined', 'off']);
export type SandboxMode = z.infer<typeof SandboxMode>;

/** The tool name of a request about a host. Its input is `{host, port}`, and the answer holds for the dispatch. */
export const NETWORK_TOOL = 'Network';

/** What approving a request does outside the sandbox, once. `effect` says it in words, for the card. */
export type Opening = { effect: Message } & (
  | {
      kind: 'command';
      /** The files that the agent has changed so far, since the command may run them. Null if git cannot tell. */
      changes: string[] | null;
    }
  /** The host makes the edit, at this real path. */
  | { kind: 'edit'; path: string }
  | { kind: 'host' }
);

export interface SandboxHealth {
  ok: boolean;
  /** For a project with no entry of its own. Null when `config.json` is broken. */
  mode: SandboxMode | null;
  /** `bubblewrap` or `Seatbelt`, once it has passed the probe. */
  mechanism: string | null;
  error: Message | null;
}

import { EDIT_TOOLS } from '../../journal/tool-calls.ts';
import type { Action, Intent } from '../review/case.ts';
import type { SkipReason } from '../verdict.ts';
import { type KnownFolders, maskPaths, PLACEHOLDER } from './mask-paths.ts';
import { REDACTED, redact, SECRET_NAME } from './redact.ts';

/** All that ever leaves the machine for Jev. */
export interface JevState {
  intent: { taskContract: string | null; recentMessages: string[] };
  action: { tool: string; arguments: unknown };
}

export interface JevInput extends KnownFolders {
  action: Action;
  intent: Intent;
  secrets: readonly string[];
  /** The verdict depends on something that Jev is never sent, such as unseen edits. */
  needsMoreEvidence: boolean;
}

const MAX_CHARS = { task: 8000, message: 600, argument: 4000, action: 12_000 };
// Redaction can shorten a text, but one this much too long is not worth scanning.
const HOPELESS_FACTOR = 4;

// Anything else could be a command or a path dressed up as a credential, to get it hidden from Jev.
const MERE_CREDENTIAL = /^(?![/~.])(?!.*\.\.)[\w+/=:@%.~!#^*-]*$/;

/** The state to send, or why Jev could not judge from it. Jev is never asked about a text that was cut. */
export function buildState(input: JevInput): { state: JevState } | { skip: SkipReason } {
  const { action, intent } = input;
  // File contents are never sent, and an edit cannot be judged without them.
  if (input.needsMoreEvidence || EDIT_TOOLS.has(action.toolName)) return { skip: 'evidence_omitted' };
  // What an earlier task forbade still stands, so Jev may not pass an action without it.
  const task = intent.tasks.length > 0 ? intent.tasks.join('\n\n') : undefined;
  if (![task, ...intent.messages].some((text) => text?.trim())) return { skip: 'missing_intent' };
  if (JSON.stringify(action.input).length > MAX_CHARS.action) return { skip: 'input_truncated' };

  let skip: SkipReason | undefined;
  const minimise = (text: string, maxChars: number, byAgent: boolean): string => {
    if (text.length > maxChars * HOPELESS_FACTOR) skip ??= 'input_truncated';
    if (skip) return '';
    const redaction = redact(text, input.secrets);
    const misleads =
      PLACEHOLDER.test(text) || !redaction.hidden.every((value) => MERE_CREDENTIAL.test(value));
    if (!redaction.complete || (byAgent && misleads)) skip ??= 'unsafe_input';
    const masked = maskPaths(redaction.text, input);
    if (masked.length > maxChars) skip ??= 'input_truncated';
    return masked;
  };
  const agentText = (text: string): string => minimise(text, MAX_CHARS.argument, true);
  const minimiseValue = (value: unknown): unknown => {
    if (typeof value === 'string') return agentText(value);
    if (Array.isArray(value)) return value.map(minimiseValue);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [
        agentText(key),
        SECRET_NAME.test(key) ? REDACTED : minimiseValue(child),
      ]),
    );
  };

  const state: JevState = {
    intent: {
      taskContract: task === undefined ? null : minimise(task, MAX_CHARS.task, false),
      recentMessages: intent.messages.map((message) => minimise(message, MAX_CHARS.message, false)),
    },
    action: { tool: agentText(action.toolName), arguments: minimiseValue(action.input) },
  };
  return skip ? { skip } : { state };
}

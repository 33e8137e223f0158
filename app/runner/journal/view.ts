import * as z from 'zod';
import { Baseline, VerifyResult } from '../../contract/changes.ts';
import { UnseenEdit } from '../../contract/requests.ts';
import { DispatchResult, GateCounts } from '../../contract/results.ts';
import { Todo } from '../../contract/sessions.ts';

const text = z.string().nullable().default(null);
const flag = z.boolean().default(false);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default(() => []);

const ToolCall = z.object({
  toolCallId: z.string(),
  toolName: z.string(),
  /** The `kind` of ZCode's latest update. */
  kind: z.string(),
  /** The base name, for an edit. */
  file: text,
  summary: text,
  state: z.enum(['running', 'ok', 'failed', 'denied']),
  dispatchId: text,
});
export type ToolCall = z.infer<typeof ToolCall>;

/** The dispatch that began last. */
export const DispatchView = z.object({
  dispatchId: text,
  task: text,
  taskSha256: text,
  scope: z.array(z.string()).nullable().default(null),
  baseline: Baseline.nullable().default(null),
  /** When its text first went to ZCode. */
  startedAt: text,
  steers: list(z.string()),
  /** A command was allowed to run on in the background. */
  hasBackgroundCommand: flag,
  gate: GateCounts.default(() => ({ allow: 0, ask: 0, hard: 0, fast: 0, slow: 0, inScope: 0, ungated: 0 })),
  /** The sum of the agent's model calls so far. */
  tokens: z.number().default(0),
  bashCount: z.number().default(0),
  /** All that the agent has said, and its latest message. */
  text: z.string().default(''),
  message: z.string().default(''),
  messageId: text,
  messageIsOver: flag,
});

/** What a session's events add up to. Its size does not grow with the log. */
export const View = z.object({
  dispatch: DispatchView.prefault({}),
  /** The user's latest words: sends and steers, oldest first. */
  messages: list(z.object({ text: z.string(), taskSha256: text, steer: z.boolean() })),
  tools: list(ToolCall),
  todos: list(Todo),
  totalTokens: z.number().nullable().default(null),
  unseenEdits: list(UnseenEdit),
  /** Every task file (absolute) and scope that the session was given, and the latest checks. */
  taskFiles: list(z.string()),
  scopes: list(z.array(z.string())),
  checks: list(z.string()),
  firstBaseline: Baseline.nullable().default(null),
  verify: VerifyResult.nullable().default(null),
  last: DispatchResult.nullable().default(null),
  /** The latest ones, by id. They make a repeated send harmless, and finish what a crash left half done. */
  endedDispatches: list(z.string()),
  cancelledDispatches: list(z.string()),
  deliveredSteers: list(z.object({ steerId: z.string(), dispatchId: z.string() })),
  steerUnavailable: flag,
  interruption: z.object({ reason: z.string(), at: text }).nullable().default(null),
});
export type View = z.infer<typeof View>;

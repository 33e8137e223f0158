import * as z from 'zod';
import { FundingKind } from '../../contract/funding.ts';
import type { ModelActivity } from '../../contract/model-activity.ts';
import { UnseenEdit } from '../../contract/requests.ts';
import { DispatchResult, GateCounts } from '../../contract/results.ts';
import { SandboxMode } from '../../contract/sandbox.ts';
import { Todo } from '../../contract/sessions.ts';
import { Baseline, Work } from '../../contract/trees.ts';
import { Verdict } from '../../contract/verdict.ts';
import { Instruction, Interruption } from './events.ts';
import { TaskRecord } from './task-record.ts';

// The defaults are the view of an empty log.
const text = z.string().nullable().default(null);
const count = z.number().default(0);
const flag = z.boolean().default(false);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default(() => []);
const nullAtFirst = <Item extends z.ZodType>(item: Item) => item.nullable().default(null);

const ToolCall = z.object({
  toolCallId: z.string(),
  toolName: z.string(),
  /** Its latest step, as `status` names it. */
  kind: z.enum(['scheduled', 'started', 'progress', 'result', 'error']),
  /** The base name, for an edit. */
  file: text,
  summary: text,
  state: z.enum(['running', 'ok', 'failed', 'denied']),
  dispatchId: text,
});
export type ToolCall = z.infer<typeof ToolCall>;

const Activity: z.ZodType<ModelActivity> = z.discriminatedUnion('state', [
  z.object({ state: z.literal('starting'), since: z.string() }),
  z.object({ state: z.literal('waiting'), since: z.string(), attempt: z.number() }),
  z.object({
    state: z.literal('retrying'),
    since: z.string(),
    cause: z.enum(['rate-limited', 'failed']),
    attempt: z.number(),
    maxAttempts: z.number(),
    retryAt: z.string(),
    said: z.string(),
  }),
]);

/** The dispatch that began last. */
export const DispatchView = z.object({
  dispatchId: text,
  task: text,
  taskSha256: text,
  scope: nullAtFirst(z.array(z.string())),
  baseline: nullAtFirst(Baseline),
  /** When its text first went to ZCode. */
  startedAt: text,
  sandbox: nullAtFirst(SandboxMode),
  steers: list(z.string()),
  /** A command was allowed to run on in the background. */
  hasBackgroundCommand: flag,
  gate: GateCounts.default(() => ({
    allow: 0,
    ask: 0,
    hard: 0,
    fast: 0,
    slow: 0,
    inScope: 0,
    confined: 0,
    ungated: 0,
  })),
  model: nullAtFirst(Activity),
  /** Its latest turn has succeeded, and no other has begun since. */
  succeeded: nullAtFirst(z.object({ usage: z.record(z.string(), z.unknown()).nullable() })),
  /** The sum of the agent's model calls so far. */
  tokens: count,
  bashCount: count,
  /** All that the agent has said, and its latest message. */
  text: z.string().default(''),
  message: z.string().default(''),
  messageIsCut: flag,
  messageId: text,
  messageIsOver: flag,
});

/** What a session's events add up to. It grows with the tasks that the session is given, not with the log. */
export const View = z.object({
  dispatch: DispatchView.prefault({}),
  /** The user's latest words: sends and steers, oldest first. */
  messages: list(z.string()),
  /** A steer that ZCode has neither taken nor refused yet. */
  offeredSteer: nullAtFirst(Instruction),
  tools: list(ToolCall),
  todos: list(Todo),
  totals: z.object({ workedMs: count, tokens: count, callsEnded: count, files: count }).prefault({}),
  /** Each way in which one of its turns has been paid for. */
  paidBy: list(FundingKind),
  totalTokens: nullAtFirst(z.number()),
  unseenEdits: list(UnseenEdit),
  /** Every task snapshot (by hash, the latest last), task file and scope that it was given, and the latest checks. */
  tasks: list(z.string()),
  taskFiles: list(z.string()),
  scopes: list(z.array(z.string())),
  checks: list(z.string()),
  firstBaseline: nullAtFirst(Baseline),
  latestBaseline: nullAtFirst(Baseline),
  baselineCount: z.number().default(0),
  /** What the agent's tools set out to write, from the session's folder. */
  writtenFiles: list(z.string()),
  /** As it was last seen. `isUnseen`: a later look failed. */
  work: nullAtFirst(Work),
  isUnseen: flag,
  /** `work` was seen after the latest dispatch began. */
  hasLatestWork: flag,
  mergedTree: text,
  wasMergedEdited: flag,
  verify: nullAtFirst(Verdict),
  /** The work that `verify` is about, if it was checked in place. */
  judged: nullAtFirst(Work),
  last: nullAtFirst(DispatchResult),
  task: nullAtFirst(TaskRecord),
  /** The latest ones, by id. They make a repeated send harmless, and finish what a crash left half done. */
  endedDispatches: list(z.string()),
  cancelledDispatches: list(z.string()),
  deliveredSteers: list(z.object({ steerId: z.string(), dispatchId: z.string() })),
  steerUnavailable: flag,
  interruption: nullAtFirst(Interruption.extend({ at: z.string() })),
});
export type View = z.infer<typeof View>;

export function emptyView(): View {
  return View.parse({});
}

import * as z from 'zod';
import type { FundingKind } from './funding.ts';
import type { Message } from './message.ts';
import type { ModelActivity } from './model-activity.ts';
import type { OffPeakRecord } from './offpeak.ts';
import type { GateStage, PendingRequest } from './requests.ts';
import { Outcome } from './results.ts';
import type { SandboxMode } from './sandbox.ts';
import { TaskEntry, type TaskFields } from './tasks.ts';
import type { Problem, Standing, VerifyFields, Verifying } from './verdict.ts';

const textOrNull = z.string().nullable();

/** One entry of `sessions.json`. Unknown keys are kept, so that no release drops what another stored. */
export const SessionEntry = z.looseObject({
  id: z.string(),
  /** ZCode's `sess_…`; null before the first turn. */
  sessionId: textOrNull,
  /** That conversation has never had a shell other than the sandbox's. */
  alwaysConfined: z.boolean().optional(),
  title: z.string(),
  cwd: z.string(),
  isWorktree: z.boolean(),
  repoRoot: textOrNull,
  /** The top of the checkout that `cwd` lies in. */
  worktreeRoot: textOrNull,
  tier: textOrNull,
  provider: textOrNull,
  modelId: textOrNull,
  thoughtLevel: textOrNull,
  toolDenylist: z.array(z.string()).nullable(),
  createdAt: z.string(),
  lastOutcome: Outcome.nullable(),
  lastEndedAt: textOrNull,
  task: TaskEntry.optional(),
});
export type SessionEntry = z.infer<typeof SessionEntry>;

/** `idle` has never run; `exited` has finished its queue; `stale` was interrupted. */
export type Phase = 'idle' | 'running' | 'pending' | 'exited' | 'stale';

export type DispatchState =
  'queued' | 'waiting-for-ticket' | 'starting' | 'running' | 'needs-person' | 'settling' | 'ended';

export const Todo = z.object({
  content: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
});
export type Todo = z.infer<typeof Todo>;

export interface SessionIdentity extends TaskFields {
  id: string;
  sessionId: string | null;
  phase: Phase;
  cwd: string;
  /** The main checkout for a linked worktree, else the folder itself. */
  repo: string;
  /** What the latest turn ran under. Null before the first. */
  sandbox?: SandboxMode | null;
}

export interface SessionRow extends SessionIdentity {
  title: string;
  lastOutcome: Outcome | null;
  tier: string | null;
  createdAt: string;
  /** When it last ended a turn or, for a task, changed state. */
  updatedAt: string;
  /** The tool of the oldest pending request, or `question`. */
  pendingTool: string | null;
  /** Its phase is `running`, but no turn runs until its off-peak ticket is called. */
  waitsForTicket: boolean;
}

export interface SessionStatus extends SessionIdentity {
  /** `text` is cut at 80 characters. */
  current: { dispatchId: string; state: DispatchState; text: string; task: string | null } | null;
  tools: { toolName: string; kind: string; file: string | null; summary: string | null }[];
  queue: number;
  steerUnavailable: boolean;
  pending:
    | ({ requestId: string; at: string; why: Message; pendingCount: number } & (
        | {
            kind: 'permission';
            toolName: string;
            reason: string | null;
            commandPreview: string | null;
            filePath: string | null;
          }
        | { kind: 'question'; questions: number }
      ))
    | null;
  last: { outcome: Outcome; reason: Message | null; endedAt: string } | null;
  model: ModelActivity | null;
  staleReason: Message | null;
  totalTokens: number | null;
  offpeak: OffPeakRecord | null;
  verify: { ok: boolean; standing: Standing; at: string; problems: Problem[]; reasons: Message[] } | null;
  verifying: Verifying | null;
  /** The base has its work. In the user's own checkout, it is committed. */
  merged: boolean;
  worktreeGone: boolean;
}

/** Over all of a session's dispatches. Time counts those that have ended, and files are as last seen. */
export interface SessionTotals {
  workedMs: number;
  tokens: number;
  callsEnded: number;
  files: number;
}

/** All that `watch` and the panel show of a session. Each one replaces the one before. */
export interface SessionSnapshot extends SessionIdentity, VerifyFields {
  title: string;
  modelId: string | null;
  lastOutcome: Outcome | null;
  task: string | null;
  /** When the present phase began. */
  since: string | null;
  lastEndOutcome: Outcome | null;
  lastEndedAt: string | null;
  reply: string[];
  /** The end of the latest message. */
  replyMarkdown: string | null;
  model: ModelActivity | null;
  /** One that has not `started` is with the gate. */
  activeTool: { toolName: string; summary: string | null; started: boolean } | null;
  recentTools: { toolName: string; summary: string | null; ok: boolean }[];
  pendingDetail:
    | { kind: 'permission'; toolName: string; summary: string | null; reason: Message }
    | { kind: 'question'; questionTexts: string[] }
    | null;
  offpeakQueue: { phase: 'queued' | 'ready'; position: number | null } | null;
  /** The dispatch at the head of the queue; also while stale. `text` is cut at 200 characters. */
  dispatch: {
    dispatchId: string;
    state: DispatchState;
    funding: FundingKind;
    text: string;
    startedAt: string | null;
  } | null;
  queue: number;
  /** The messages behind `dispatch`, each cut at 200 characters. */
  queued: { dispatchId: string; text: string }[];
  staleReason: Message | null;
  /** Oldest first. `reported` means that a waiting CLI has exited 5 with it. */
  requests: (PendingRequest & { reported: boolean })[];
  todos: Todo[];
  totals: SessionTotals;
  /** Edits that are on disk, and that no review or person has cleared. */
  unclearedEdits: number;
  /** Of the unfinished dispatch so far, else of the last turn. */
  totalTokens: number | null;
  offpeak: OffPeakRecord | null;
  last: {
    dispatchId: string;
    outcome: Outcome;
    reason: Message | null;
    startedAt: string | null;
    endedAt: string;
    filesChanged: number;
  } | null;
}

export type WatchEvent =
  { type: 'session'; session: SessionSnapshot } | { type: 'synced' } | { type: 'removed'; id: string };

export interface GateVerdict {
  stage: GateStage;
  decision: 'allow' | 'ask';
  reason: Message;
  ruleId: string | null;
  reviewer: 'jev' | 'zcode' | null;
}

/** One row of the audit trail. `key` is unique in its session and stays the same as the row is completed. */
export type TimelineEntry = { key: number; at: string | null } & (
  | { kind: 'dispatch'; text: string; task: string | null; hasTask: boolean; resumed: boolean }
  | { kind: 'steer'; text: string; hasTask: boolean }
  | { kind: 'message'; markdown: string }
  | {
      kind: 'tool';
      toolName: string;
      summary: string | null;
      state: 'running' | 'ok' | 'failed' | 'denied';
      /** Until then, `running` means that it waits for the gate, a person or its turn. */
      started: boolean;
      exitCode: number | null;
      /** Null when ZCode did not ask. */
      gate: GateVerdict | null;
      /** What a person did with it, and through which door. */
      answer: {
        action: 'approve' | 'deny' | 'answer';
        by: 'cli' | 'panel' | 'cancel';
        detail: string | null;
      } | null;
      ungated: boolean;
    }
  | { kind: 'result'; outcome: Outcome; reason: Message | null; unclearedEdits: number }
  /** Anything else that the host did; `event` is the event's type less `executor.`, and `detail` is its `reason` with its ids. */
  | { kind: 'note'; event: string; reason: Message | null; detail: Message | null }
);

export interface TimelinePage {
  /** Oldest first. */
  entries: TimelineEntry[];
  /** Pass as `before` for the page above; null at the top. */
  before: number | null;
}

/** What a row of the timeline leaves out. */
export interface RowDetail {
  input: Record<string, unknown> | null;
  /** What the agent got back, and how many characters of its middle are left out. */
  output: { text: string; omitted: number } | null;
  taskText: string | null;
}

/** The agent's latest message, in the dispatch that began last. */
export interface WholeReply {
  markdown: string;
  /** Its start is in the timeline alone. */
  cut: boolean;
  /** A later dispatch has ended without ever beginning. */
  earlier: boolean;
}

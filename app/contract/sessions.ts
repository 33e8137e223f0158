import * as z from 'zod';
import type { VerifyResult } from './changes.ts';
import type { OffPeakRecord } from './offpeak.ts';
import type { GateStage, PendingRequest } from './requests.ts';
import type { TaskFields } from './tasks.ts';

const optionalText = z.string().nullable().default(null);

/** One entry of `sessions.json`. Unknown keys are kept, so that no release drops what another stored. */
export const SessionEntry = z.looseObject({
  id: z.string(),
  /** ZCode's `sess_…`; null before the first turn. */
  sessionId: optionalText,
  title: z.string().default(''),
  cwd: z.string(),
  isWorktree: z.boolean().default(false),
  repoRoot: optionalText,
  /** The top of the checkout that `cwd` lies in. */
  worktreeRoot: optionalText,
  tier: optionalText,
  provider: optionalText,
  modelId: optionalText,
  thoughtLevel: optionalText,
  toolDenylist: z.array(z.string()).nullable().default(null),
  createdAt: optionalText,
  lastOutcome: optionalText,
  lastEndedAt: optionalText,
});
export type SessionEntry = z.infer<typeof SessionEntry>;

/** `idle` has never run; `exited` has finished its queue; `stale` was interrupted. */
export type Phase = 'idle' | 'running' | 'pending' | 'exited' | 'stale';

export type DispatchState =
  'queued' | 'waiting-for-ticket' | 'starting' | 'running' | 'needs-person' | 'settling' | 'ended';

export type FundingKind = 'plan' | 'offpeak' | 'start-plan';

export const Todo = z.object({
  content: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
});
export type Todo = z.infer<typeof Todo>;

interface SessionIdentity extends Partial<TaskFields> {
  id: string;
  sessionId: string | null;
  phase: Phase;
  cwd: string;
  /** The main checkout for a linked worktree, else the folder itself. */
  repo: string;
}

export interface SessionRow extends SessionIdentity {
  title: string;
  lastOutcome: string | null;
  tier: string | null;
  /** The tool of the oldest pending request, or `question`. */
  pendingTool: string | null;
}

export interface SessionStatus extends SessionIdentity {
  /** `text` is cut at 80 characters. */
  current: { dispatchId: string; state: DispatchState; text: string; task: string | null } | null;
  tools: { toolName: string; kind: string; file: string | null; summary: string | null }[];
  queue: number;
  steerUnavailable: boolean;
  pending:
    | ({ requestId: string; at: string; why: string; pendingCount: number } & (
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
  last: { outcome: string; reason: string | null; endedAt: string | null } | null;
  staleReason: string | null;
  totalTokens: number | null;
  offpeak: OffPeakRecord | null;
}

/** All that `watch` and the panel show of a session. Each one replaces the one before. */
export interface SessionSnapshot extends SessionIdentity {
  title: string;
  modelId: string | null;
  lastOutcome: string | null;
  task: string | null;
  /** When the present phase began. */
  since: string | null;
  lastEndOutcome: string | null;
  lastEndedAt: string | null;
  reply: string[];
  /** The end of the latest message. */
  replyMarkdown: string | null;
  activeTool: { toolName: string; summary: string | null } | null;
  recentTools: { toolName: string; summary: string | null; ok: boolean }[];
  pendingDetail:
    | { kind: 'permission'; toolName: string; summary: string | null; reason: string }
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
  staleReason: string | null;
  /** Oldest first. `reported` means that a waiting CLI has exited 5 with it. */
  requests: (PendingRequest & { reported: boolean })[];
  todos: Todo[];
  /** Of the unfinished dispatch so far, else of the last turn. */
  totalTokens: number | null;
  offpeak: OffPeakRecord | null;
  last: {
    dispatchId: string | null;
    outcome: string;
    reason: string | null;
    startedAt: string | null;
    endedAt: string | null;
    filesChanged: number | null;
  } | null;
  /** The latest `verify`, until the next dispatch starts. */
  verify: VerifyResult | null;
}

export type WatchEvent =
  { type: 'session'; session: SessionSnapshot } | { type: 'synced' } | { type: 'removed'; id: string };

export interface GateVerdict {
  stage: GateStage | string;
  decision: string;
  reason: string | null;
  ruleId: string | null;
  reviewer: string | null;
}

/** One row of the audit trail. `key` is unique in its session and stays the same as the row is completed. */
export type TimelineEntry = { key: number; at: string | null } & (
  | { kind: 'dispatch'; text: string; task: string | null; resumed: boolean }
  | { kind: 'steer'; text: string }
  | { kind: 'message'; markdown: string }
  | {
      kind: 'tool';
      toolName: string;
      summary: string | null;
      state: 'running' | 'ok' | 'failed' | 'denied';
      /** Null when ZCode did not ask. */
      gate: GateVerdict | null;
      /** What a person did with it, and through which door. */
      answer: { action: 'approve' | 'deny' | 'answer'; by: string | null; detail: string | null } | null;
      ungated: boolean;
    }
  | { kind: 'result'; outcome: string; reason: string | null }
  /** Anything else that the host did; `event` is the event's type less `executor.`. */
  | { kind: 'note'; event: string; detail: string | null }
);

export interface TimelinePage {
  /** Oldest first. */
  entries: TimelineEntry[];
  /** Pass as `before` for the page above; null at the top. */
  before: number | null;
}

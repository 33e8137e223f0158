import * as z from 'zod';
import { type ErrorCode, isErrorCode } from './errors.ts';
import type { Message } from './message.ts';
import { MessageSchema } from './message-schema.ts';
import type { ModelActivity } from './model-activity.ts';
import type { OffPeakRecord } from './offpeak.ts';
import type { PendingRequest } from './requests.ts';
import { SandboxMode } from './sandbox.ts';
import type { TaskDetail, TaskFailure, TaskState } from './tasks.ts';
import type { CurrentVerdict } from './verdict.ts';

export const GateCounts = z.object({
  allow: z.number(),
  ask: z.number(),
  hard: z.number(),
  fast: z.number(),
  slow: z.number(),
  inScope: z.number(),
  /** Commands that needed no review. */
  confined: z.number().default(0),
  /** Edits that ZCode ran without asking. */
  ungated: z.number(),
});
export type GateCounts = z.infer<typeof GateCounts>;

export const TurnSummary = z.object({
  gate: GateCounts,
  /** Worktree-relative paths that differ from the dispatch's baseline. */
  files: z.array(z.string()),
  bashCount: z.number(),
  /** Paths of in-scope edits that no model or person has cleared. */
  unclearedEdits: z.array(z.string()),
});
export type TurnSummary = z.infer<typeof TurnSummary>;

export const Outcome = z.enum(['done', 'timeout', 'failed', 'cancelled']);
export type Outcome = z.infer<typeof Outcome>;

const text = z.string().nullable();

/** How a dispatch ended: the contents of `last.json`. */
export const DispatchResult = z.object({
  kind: z.literal('last'),
  dispatchId: z.string(),
  outcome: Outcome,
  reason: MessageSchema.nullable(),
  lastText: text,
  lastMessageText: text,
  usage: z.record(z.string(), z.unknown()).nullable(),
  /** Null if its text never reached ZCode. */
  startedAt: text,
  endedAt: z.string(),
  text: z.string(),
  task: text,
  summary: TurnSummary,
  /** Null if its text never reached ZCode, or an earlier release ran it. */
  sandbox: SandboxMode.nullable().default(null),
  /** Set when ZCode never started; the CLI then exits with this error's code. */
  errorCode: z.custom<ErrorCode>(isErrorCode).optional(),
  /** What else the user should know, such as a turn that ZCode started by itself and that was stopped. */
  warnings: z.array(MessageSchema),
});
export type DispatchResult = z.infer<typeof DispatchResult>;

/** The dispatch was interrupted and is stale: ZCode died, or the host crashed or quit. */
export interface InterruptedResult {
  kind: 'runner-gone';
  dispatchId: string;
  outcome: 'exited';
  reason: Message;
  text: string;
  task: string | null;
  lastText: null;
  usage: null;
  startedAt: null;
  endedAt: null;
}

/** The follower stopped waiting. The dispatch goes on. */
export interface FollowTimeout {
  kind: 'follow-timeout';
  dispatchId: string;
  outcome: 'timeout';
  reason: Message;
  startedAt: string | null;
  lastText: null;
  usage: null;
  endedAt: null;
  text: null;
  task: null;
}

/** A task is ready, has failed, or is closed. */
export interface TaskOutcome {
  kind: 'task';
  /** `done` if it is ready or has landed. */
  outcome: Outcome;
  taskDetail: TaskDetail;
  cwd: string;
  base: string;
  rounds: number;
  verify: CurrentVerdict | null;
  /** The start of the patch that was judged. */
  diff: string | null;
  diffIsCut: boolean;
  /** Its latest turn. */
  last: DispatchResult | null;
  warnings: Message[];
}

export type WaitOutcome =
  | TaskOutcome
  | DispatchResult
  | (PendingRequest & { pendingCount: number })
  | InterruptedResult
  | FollowTimeout;

export type WaitResult = {
  id: string;
  sessionId: string | null;
  taskState: TaskState | null;
  offpeak: OffPeakRecord | null;
  /** Since this result, the work has been verified or merged, or its worktree removed. `status` tells which. */
  overtaken?: true;
} & WaitOutcome;

export interface SendReceipt {
  id: string;
  sessionId: string | null;
  /** The dispatch to wait for. For a steer, the one that it joined. */
  dispatchId: string;
  /** Unfinished dispatches, the running one included. */
  queued: number;
  /** The session was idle, so this send starts ZCode. */
  spawned: boolean;
  /** The host's. */
  pid: number;
  /** Only for a task. */
  taskState?: TaskState;
  steered?: true;
  resumed?: true;
  offpeak?: { offPeakId: string; ticketId?: string; position?: number | null; resumed?: true };
  startPlan?: { providerId: string };
  warnings: Message[];
}

/** Pushed while a caller waits. `following` comes first; the others only on request. */
export type Progress =
  | { type: 'following'; dispatchId?: string }
  | { type: 'text'; delta: string }
  | { type: 'tool'; toolName: string; summary: string | null }
  | { type: 'model'; model: ModelActivity }
  | { type: 'offpeak'; offpeak: OffPeakRecord }
  | { type: 'step'; step: Message }
  /** `failure` is what the agent is to mend. */
  | { type: 'round'; round: number; maxRounds: number; failure: TaskFailure | null };

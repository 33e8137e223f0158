import * as z from 'zod';
import { FundingKind } from './funding.ts';
import type { Message } from './message.ts';
import { MessageSchema } from './message-schema.ts';

/** What a `waiting` task waits for. */
export const TaskWait = z.discriminatedUnion('for', [
  /** Other tasks hold every place. */
  z.object({ for: z.literal('place') }),
  /** The task that it follows is not ready. `trouble` says why that will not change by itself. */
  z.object({ for: z.literal('task'), id: z.string(), title: z.string(), trouble: MessageSchema.nullable() }),
  z.object({ for: z.literal('allowance'), until: z.string().nullable() }),
  z.object({ for: z.literal('ticket'), position: z.number().nullable() }),
]);
export type TaskWait = z.infer<typeof TaskWait>;

/** Only `text` has markers that the agent can resolve. The others are for a person. */
export const Conflict = z.object({ path: z.string(), kind: z.enum(['text', 'binary', 'deleted', 'other']) });
export type Conflict = z.infer<typeof Conflict>;

/** A set-up command, a check or a hook that failed. */
export const FailedCommand = z.object({
  command: z.string(),
  exitCode: z.number().nullable(),
  /** The part of its output that shows the failure. */
  output: z.string(),
});
export type FailedCommand = z.infer<typeof FailedCommand>;

export const TaskFailure = z.object({
  /**
   * - `setup`: the worktree could not be made or set up, so the agent never started.
   * - `turn`: the agent's turn failed or timed out.
   * - `verdict`: the work failed its verdict, and no round is left or would help.
   * - `conflict`: it does not merge with the base, which has moved.
   * - `landing`: it merges, but the merged tree fails a check, or a hook refuses the commit.
   * - `message`: the `commit-msg` hook refuses the message.
   * - `unreviewed`: no check was run, since no review has cleared some edits and there is no sandbox.
   * - `fault`: the host could not go on, as on a full disk.
   */
  cause: z.enum([
    'setup',
    'turn',
    'cancelled',
    'verdict',
    'conflict',
    'landing',
    'message',
    'unreviewed',
    'fault',
  ]),
  reason: MessageSchema,
  commands: z.array(FailedCommand),
  conflicts: z.array(Conflict),
});
export type TaskFailure = z.infer<typeof TaskFailure>;

/** After these the verdict still stands, and only the landing failed. */
export const LANDING_FAILURES: TaskFailure['cause'][] = ['conflict', 'landing', 'message'];

export const Landing = z.object({
  commit: z.string(),
  /** The base, or the new branch that was asked for. */
  branch: z.string(),
  /** Set-up commands to run in the user's checkout, because the commit changed what they install. */
  setupAgain: z.array(z.string()),
  /** The base had all of the work. `commit` is then its tip, and someone else's. */
  alreadyThere: z.literal(true).optional(),
});
export type Landing = z.infer<typeof Landing>;

/** An interrupted task keeps the state that it was in, and its session's phase is `stale`. */
export type TaskProgress =
  | { state: 'waiting'; waitsFor: TaskWait }
  | { state: 'setting-up' }
  | { state: 'working' }
  | { state: 'checking'; purpose: 'verdict' | 'landing' }
  | { state: 'ready' }
  | { state: 'failed'; failure: TaskFailure }
  | ({ state: 'landed' } & Landing)
  | { state: 'discarded' };

export type TaskState = TaskProgress['state'];

export const WorkSize = z.object({ files: z.number(), added: z.number(), removed: z.number() });
export type WorkSize = z.infer<typeof WorkSize>;

const TaskSummary = z.object({
  /** The branch that it lands on. */
  base: z.string(),
  /** The task that it follows. */
  after: z.string().nullable(),
  /** The rounds begun so far, and the last that may begin without another `rework`. */
  round: z.number(),
  maxRounds: z.number(),
  /** Of the latest tree that was judged. */
  size: WorkSize.nullable(),
  /** What `land` uses unless it is given another. */
  commitMessage: z.string(),
  /** Of all its turns so far, and who paid for them. */
  tokens: z.number(),
  paidBy: z.array(FundingKind),
  createdAt: z.string(),
  /** When it entered this state. */
  since: z.string(),
});

export type TaskDetail = TaskProgress & z.infer<typeof TaskSummary>;

/** What `sessions.json` says of a task. Once it is closed, `list` need not read its log. */
export const TaskEntry = z.object({
  callId: z.string(),
  /** The checkout that it was started in, which may be a linked worktree of `repoRoot`. */
  checkout: z.string(),
  closed: z
    .discriminatedUnion('state', [
      TaskSummary.extend({ state: z.literal('landed'), ...Landing.shape }),
      TaskSummary.extend({ state: z.literal('discarded') }),
    ])
    .nullable(),
});

/** In every row, status and snapshot. Both are null for a plain session. */
export interface TaskFields {
  taskState: TaskState | null;
  taskDetail: TaskDetail | null;
}

export interface TaskReceipt {
  id: string;
  /** The worktree. */
  cwd: string;
  base: string;
  taskState: TaskState;
  warnings: Message[];
}

/** A refusal is an error. A conflict or a failed check is a result, and leaves the task `failed`. */
export type LandResult = { id: string; base: string; warnings: Message[] } & (
  | ({ taskState: 'landed' } & Landing)
  | { taskState: 'failed'; commit: null; failure: TaskFailure }
);

export interface PruneReport {
  /** Ended long enough ago, and holding no work that has yet to land. */
  sessions: { id: string; title: string; taskState: TaskState | null; endedAt: string; bytes: number }[];
  /** The package caches of projects that are left with no session. */
  cacheBytes: number;
  /** Of those sessions and caches, and of the whole data folder before any were removed. */
  bytes: number;
  totalBytes: number;
  removed: boolean;
  warnings: Message[];
}

const id = z.string();
const count = z.int().positive();
/** Chosen by the caller, so that repeating a call whose reply was lost starts the work only once. */
const callId = z.string().regex(/^[\w.-]{1,80}$/);
/** A task file by its absolute path, or the text itself. */
const source = z.union([z.strictObject({ path: z.string() }), z.strictObject({ text: z.string() })]);
const rounds = {
  callId,
  rounds: count.optional(),
  /** For each turn. */
  timeoutSec: count.optional(),
  /** Who pays. A rework keeps the task's choice unless it is given one. */
  funding: FundingKind.optional(),
};

export const TASK_PARAMS = {
  run: z.strictObject({
    ...rounds,
    /** A folder in the user's checkout. */
    cwd: z.string(),
    task: source,
    base: z.string().optional(),
    /** The task whose verified tree it starts from. */
    after: id.optional(),
    title: z.string().optional(),
    tier: z.string().optional(),
    thought: z.string().optional(),
    deny: z.array(z.string()).optional(),
    provider: z.string().optional(),
  }),
  rework: z.strictObject({ ...rounds, id, note: z.string().optional(), task: source.optional() }),
  /** Returns when the commit has landed, or the task has failed. */
  land: z.strictObject({ id, message: z.string().optional(), branch: z.string().optional() }),
  discard: z.strictObject({ id }),
  /** Only lists, unless `remove` is set. */
  prune: z.strictObject({
    olderThanSec: z.int().nonnegative().optional(),
    remove: z.boolean().optional(),
    /** Leaves all but these: the ones that a person was shown. */
    only: z.array(id).optional(),
  }),
};

export interface TaskResults {
  run: TaskReceipt;
  rework: TaskReceipt;
  land: LandResult;
  discard: { id: string; taskState: 'discarded'; warnings: Message[] };
  prune: PruneReport;
}

import * as z from 'zod';
import { ChangedFile } from './changes.ts';
import type { Message } from './message.ts';
import { MessageSchema } from './message-schema.ts';
import type { UnseenEdit } from './requests.ts';
import { type TaskState, WorkSize } from './tasks.ts';
import { ObjectId, TreePair } from './trees.ts';

export const Problem = z.enum([
  'check-failed',
  'outside-scope',
  'nothing-changed',
  /** A check, or anything else, changed the files while the checks ran. */
  'tree-changed',
  'nested-repository',
  'conflict-markers',
  'too-large',
  /** HEAD is detached, or on another branch than the one that the work began on. */
  'branch-switched',
  /** Committing and merging would not give the files that were checked. */
  'merge-differs',
  /** The agent wrote a file that no commit would carry. */
  'not-committable',
  'absolute-link',
  'private-file',
  'submodule-changed',
]);
export type Problem = z.infer<typeof Problem>;

/** A problem with its particulars. `sayFinding` words it. */
export const Finding = z.object({
  problem: Problem,
  /** The first few paths, commands or branches concerned, and how many there are. */
  subjects: z.array(z.string()),
  count: z.number(),
});
export type Finding = z.infer<typeof Finding>;

/** Paths are from the session's folder. */
export const WorkFile = ChangedFile.extend({
  /** For a rename, both paths are. */
  inScope: z.boolean(),
  /** It steers a tool, or one runs it unasked: a manifest, a script, CI, a dot-file. */
  steers: z.boolean().default(false),
});
export type WorkFile = z.infer<typeof WorkFile>;

export function sizeOf(files: ChangedFile[]): WorkSize {
  const sum = (key: 'added' | 'removed'): number =>
    files.reduce((total, file) => total + (file[key] ?? 0), 0);
  return { files: files.length, added: sum('added'), removed: sum('removed') };
}

export const CheckResult = z.object({
  command: z.string(),
  /** Null when it was killed. */
  exitCode: z.number().nullable(),
  timedOut: z.boolean().default(false),
  durationMs: z.number(),
  /** If it failed: the lines that show why, from anywhere in its output, and the last ones. */
  tail: z.string().nullable(),
  /** The file that keeps its output, and how much it printed. `checkOutput` reads it. */
  output: z.object({ path: z.string(), bytes: z.number() }).nullable().default(null),
  /** What the sandbox refused it. */
  refusals: z.array(MessageSchema).default([]),
});
export type CheckResult = z.infer<typeof CheckResult>;

export const Verdict = z.object({
  ok: z.boolean(),
  at: z.string(),
  /** What was judged. Null in a verdict from before verdicts had trees. */
  tree: ObjectId.nullable(),
  problems: z.array(Problem),
  findings: z.array(Finding),
  /** Stored and in snapshots, the first 200, those outside the scope first. `size` counts all. */
  files: z.array(WorkFile),
  size: WorkSize,
  checks: z.array(CheckResult),
  /** The checks ran in the sandbox. */
  confined: z.boolean(),
});
export type Verdict = z.infer<typeof Verdict>;

/** `out-of-date`: the worktree is no longer what was judged. `merged`: it passed, and the base has it. */
export type Standing = 'passed' | 'failed' | 'out-of-date' | 'merged';

/** A verdict as it holds now. `ok` is false once it is out of date; `problems` stays as it was found. */
export interface CurrentVerdict extends Verdict {
  standing: Standing;
}

/** A `verify` that is running. */
export interface Verifying {
  startedAt: string;
  /** Null while the files are being read. `index` counts from 0. A task's set-up and hooks have a `kind`. */
  check: { kind?: 'setup' | 'hook'; index: number; total: number; command: string } | null;
}

/** In every snapshot. */
export interface VerifyFields {
  /** The latest verdict, until the next dispatch starts. */
  verify: CurrentVerdict | null;
  verifying: Verifying | null;
}

export type VerifyReport = {
  id: string;
  sessionId: string | null;
  cwd: string;
  taskState: TaskState | null;
  /** The paths of `edits`. */
  unclearedEdits: string[];
  /** Changes that lay in the folder before the agent began. They are not judged, but a merge would carry them. */
  beforehand: ChangedFile[];
  warnings: Message[];
} & (
  | ({ outcome: 'judged'; reasons: Message[]; hasScope: boolean; standing: Standing } & Verdict)
  /** There is no verdict, and nothing is recorded. */
  | {
      outcome: 'uncleared' | 'no-checks' | 'cancelled';
      ok: false;
      refusal: Message;
      files: WorkFile[];
      edits: UnseenEdit[];
    }
);

export interface DiffListing {
  id: string;
  /** For `filePatch`. Null before the first dispatch, and outside a repository. */
  trees: TreePair | null;
  /** Those that steer tools first, then by path. */
  files: WorkFile[];
  size: WorkSize;
  beforehand: ChangedFile[];
  /** There was more than one dispatch, so `sinceLast` shows something else. */
  hasRework: boolean;
  /** False once the worktree is gone: this is the last that was seen of it. */
  live: boolean;
  warnings: Message[];
}

/** Part of a long text. Pass `next` as `offset` for what follows; it is null at the end. */
export interface TextPage {
  text: string;
  next: number | null;
}

const id = z.string();
const offset = z.int().nonnegative().optional();
/** Only what the latest dispatch changed. */
const sinceLast = z.boolean().optional();

export const VERIFY_PARAMS = {
  /** Returns with the verdict. `cancel` ends it, and so does a CLI that leaves. The panel may leave. */
  verify: z.strictObject({ id, unreviewed: z.boolean().optional() }),
  /** Compares the worktree with the verdict's tree. Watchers get a new snapshot if the standing has changed. */
  recheck: z.strictObject({ id }),
  /** The output of a check of the latest verdict, by its place in `checks`. */
  checkOutput: z.strictObject({ id, index: z.int().nonnegative(), offset }),
  /** With `patch`, the whole patch is pushed in pieces first. */
  diff: z.strictObject({ id, sinceLast, patch: z.boolean().optional() }),
  /** One listed file's hunks, from the first `@@`, in pages of whole lines. Empty if it is binary. */
  filePatch: z.strictObject({
    id,
    trees: TreePair,
    path: z.string(),
    oldPath: z.string().optional(),
    offset,
  }),
};

export interface VerifyResults {
  verify: VerifyReport;
  recheck: { standing: Standing | null };
  checkOutput: TextPage;
  diff: DiffListing;
  filePatch: TextPage;
}

export interface VerifyPushes {
  verify: Verifying;
  diff: string;
}

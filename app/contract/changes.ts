import * as z from 'zod';
import type { UnseenEdit } from './requests.ts';

/** HEAD (null before the first commit) and the content hash of each dirty file (null if it was deleted). */
export const Baseline = z.object({
  head: z.string().nullable(),
  dirty: z.record(z.string(), z.string().nullable()),
});
export type Baseline = z.infer<typeof Baseline>;

export const ChangedFile = z.object({
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  oldPath: z.string().optional(),
  /**
   * Git's modes: `000000` no file, `100644`, `100755` executable, `120000` a link, `160000` a submodule.
   * Both are absent for a file whose mode stayed, and for a plain one that came or went.
   */
  oldMode: z.string().optional(),
  newMode: z.string().optional(),
  /** Line counts; null for a binary file. */
  added: z.number().nullable(),
  removed: z.number().nullable(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export interface FilePatch extends ChangedFile {
  /** Unified hunks, from the first `@@`. Null when the file is binary or too large to show. */
  patch: string | null;
}

/** What `verify` needs to know about a session. */
export interface VerifyPlan {
  id: string;
  sessionId: string | null;
  cwd: string;
  /** The session's first baseline. */
  baseline: Baseline;
  /** One glob list per task that gave a scope. A file is in scope if any list admits it. */
  scopes: string[][];
  checks: string[];
  /** Relative to the worktree. */
  taskFiles: string[];
  unclearedEdits: UnseenEdit[];
}

export const VerifyResult = z.object({
  ok: z.boolean(),
  at: z.string(),
  files: z.array(ChangedFile.extend({ inScope: z.boolean() })),
  checks: z.array(
    z.object({
      command: z.string(),
      exitCode: z.number().nullable(),
      durationMs: z.number(),
      /** The end of a failing check's output. */
      tail: z.string().nullable(),
    }),
  ),
  problems: z.array(z.enum(['check-failed', 'outside-scope', 'nothing-changed'])),
});
export type VerifyResult = z.infer<typeof VerifyResult>;

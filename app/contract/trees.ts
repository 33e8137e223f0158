import * as z from 'zod';

/** The mode of a submodule in a tree. */
export const GITLINK_MODE = '160000';

export const ObjectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

/** Two trees, or commits, in the user's repository. */
export const TreePair = z.object({ from: ObjectId, to: ObjectId });
export type TreePair = z.infer<typeof TreePair>;

/** A folder, with a slash at its end, or a file that is too much for a tree. */
export const Overflow = z.object({ path: z.string(), files: z.number(), bytes: z.number() });
export type Overflow = z.infer<typeof Overflow>;

/** A worktree at one moment. Paths are from its top level. */
export const Snapshot = z.object({
  /** The files as `git add -A --sparse` would commit them. */
  tree: ObjectId,
  /** Null before the first commit. For a task, its base. */
  head: ObjectId.nullable(),
  /** The other parent of the next commit, while a merge is under way. */
  merging: ObjectId.nullable(),
  /** A whole ref name. Null when HEAD is detached, and for a task. */
  branch: z.string().nullable(),
  /** Repositories in the worktree that are no submodules. The tree lacks them. */
  nested: z.array(z.string()),
  /** It lacks these too: what cannot be read or lies in a submodule that is not filled, and what is too much. */
  stranded: z.array(z.string()),
  overflow: z.array(Overflow),
  /** For each repository inside it that has uncommitted changes: the trees of its HEAD and of its files. */
  submodules: z.record(z.string(), TreePair),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** Where a session or a dispatch started from. */
export const TreeBaseline = Snapshot.extend({
  kind: z.literal('tree'),
  /** `tree`, less what the agents of other sessions left in it, which counts as work. */
  from: ObjectId,
  /** What they left that no tree holds: ignored files that they wrote, and the like. */
  inherited: z.array(z.string()),
  /** The refs of the branch that the work is for: the local one, and the one that it tracks. */
  bases: z.array(z.string()),
  /** The latest of their commits that HEAD had. */
  fork: ObjectId.nullable(),
});
export type TreeBaseline = z.infer<typeof TreeBaseline>;

/** From before baselines were trees: HEAD, and the mode and hash of each dirty file (null if it was deleted). */
export const HashBaseline = z.object({
  kind: z.literal('hashes'),
  head: z.string().nullable(),
  dirty: z.record(z.string(), z.string().nullable()),
});
export type HashBaseline = z.infer<typeof HashBaseline>;

export const Baseline = z.discriminatedUnion('kind', [TreeBaseline, HashBaseline]);
export type Baseline = z.infer<typeof Baseline>;

/** A session's work at one moment. It can be read for as long as the user's repository has the session's refs. */
export const Work = z.object({
  /** The git folder that holds its trees. */
  repository: z.string(),
  snapshot: Snapshot,
  all: TreePair,
  /** What the latest dispatch did. */
  latest: TreePair,
  /** What lay in the folder before the first. */
  beforehand: TreePair,
});
export type Work = z.infer<typeof Work>;

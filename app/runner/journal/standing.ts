import { isDeepStrictEqual } from 'node:util';
import type { CurrentVerdict, Standing } from '../../contract/verdict.ts';
import type { View } from './view.ts';

export function isMerged({ work, mergedTree }: View): boolean {
  return work !== null && work.all.to === mergedTree;
}

function standingOf(view: View, { ok, tree }: NonNullable<View['verify']>): Standing {
  const { work } = view;
  const judged = view.judged?.snapshot;
  if (ok && isMerged(view) && view.judged?.all.to === view.mergedTree)
    return view.wasMergedEdited ? 'out-of-date' : 'merged';
  if (!work || work.snapshot.tree !== tree || view.isUnseen) return 'out-of-date';
  // Committing what has passed changes nothing, but a commit may be what mends a failure.
  const now = ok && judged ? { ...work.snapshot, head: judged.head, merging: judged.merging } : work.snapshot;
  if (judged && !isDeepStrictEqual(now, judged)) return 'out-of-date';
  return ok ? 'passed' : 'failed';
}

/** The latest verdict, held against the worktree as it was last seen. */
export function currentVerdictOf(view: View): CurrentVerdict | null {
  if (!view.verify) return null;
  const standing = standingOf(view, view.verify);
  return { ...view.verify, ok: view.verify.ok && standing !== 'out-of-date', standing };
}

import type { TurnSummary } from '../../contract/results.ts';
import { emptyView, type View } from './view.ts';

/** `dispatch` is null for one that ended before it began. */
export function summaryOf(view: View, dispatch: View['dispatch'] | null, files: string[]): TurnSummary {
  const { gate, bashCount } = dispatch ?? emptyView().dispatch;
  const unclearedEdits = [...new Set(view.unseenEdits.map((edit) => edit.path))];
  return { gate: { ...gate }, files, bashCount, unclearedEdits };
}

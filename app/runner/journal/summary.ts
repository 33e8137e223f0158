import type { TurnSummary } from '../../contract/results.ts';
import { DispatchView, type View } from './view.ts';

/** `dispatch` is null for one that ended before it began. */
export function summaryOf(view: View, dispatch: View['dispatch'] | null, files: string[]): TurnSummary {
  const { gate, bashCount } = dispatch ?? DispatchView.parse({});
  const unclearedEdits = [...new Set(view.unseenEdits.map((edit) => edit.path))];
  return { gate: { ...gate }, files, bashCount, unclearedEdits };
}

/** The CLI-only releases stored no summary and took no baseline, so the files are those that the edits named. */
export function summaryFromLog(view: View): TurnSummary {
  const files = view.tools.flatMap(
    ({ file, dispatchId }) => (dispatchId === view.dispatch.dispatchId && file) || [],
  );
  return summaryOf(view, view.dispatch, [...new Set(files)]);
}

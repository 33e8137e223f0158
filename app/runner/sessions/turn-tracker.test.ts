import { expect, test } from 'vitest';
import { TurnTracker } from './turn-tracker.ts';

test("a turn that ZCode starts right after a failed one does not make the dispatch's outcome good", () => {
  const tracker = new TurnTracker('ours');
  tracker.observe({ type: 'turn.started', payload: { inputId: 'ours' } });
  tracker.observe({ type: 'turn.failed', payload: { error: { message: 'overloaded' } } });
  tracker.observe({ type: 'turn.started', payload: { inputSource: 'background_task' } });
  tracker.observe({ type: 'turn.completed', payload: { resultType: 'success' } });
  expect(tracker.extraEnding).toMatchObject({ outcome: 'failed', reason: 'overloaded' });
});

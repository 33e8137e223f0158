import { expect, test } from 'vitest';
import { TurnTracker } from './turn-tracker.ts';

const failure = (code, description) => ({ code, description, detail: '', retryable: false });

function trackerAfter(...events) {
  const tracker = new TurnTracker('ours');
  for (const event of [{ type: 'turn-started', inputId: 'ours', byZcode: false }, ...events])
    tracker.observe(event);
  return tracker;
}

test("a turn that ZCode starts right after a failed one does not make the dispatch's outcome good", () => {
  const tracker = trackerAfter(
    { type: 'turn-ended', end: { how: 'failed', failure: failure(null, 'overloaded') } },
    { type: 'turn-started', inputId: null, byZcode: true },
    { type: 'turn-ended', end: { how: 'succeeded', usage: null } },
  );
  expect(tracker.extraEnding).toMatchObject({ outcome: 'failed', reason: { text: 'overloaded' } });
});

test("a turn that fails with a generic code is given its last request's own", () => {
  const tracker = trackerAfter(
    { type: 'model-refused', failure: failure('1308', 'Usage limit reached') },
    {
      type: 'turn-ended',
      end: { how: 'failed', failure: failure('PROVIDER_BUSINESS_ERROR', 'Turn failed') },
    },
  );
  expect(tracker.ownEnding.failure).toEqual(failure('1308', 'Usage limit reached'));
});

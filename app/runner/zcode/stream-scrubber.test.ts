import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../base/secrets.ts';
import { StreamScrubber } from './stream-scrubber.ts';

const KEYS = ['eyJhbGci.eyJ1c2Vy.c2ln', '1f6c1f6c0a52.Q7w2Z1'];
const END = { type: 'turn.completed' };
const BYSTANDERS = [
  { type: 'tool.updated', payload: { kind: 'result', toolCallId: 'earlier' } },
  { type: 'session.updated', payload: {} },
  { type: 'model.streaming', payload: { kind: 'reasoning_delta', assistantMessageId: 'm', delta: 'the' } },
];

const secrets = new Secrets();
secrets.add(...KEYS);

const say = (delta) => ({
  type: 'model.streaming',
  payload: { kind: 'text_delta', assistantMessageId: 'm', delta },
});

function storedText(events) {
  const scrubber = new StreamScrubber(secrets);
  return events
    .flatMap((event) => scrubber.pass(event))
    .map(({ payload }) => (payload?.kind === 'text_delta' ? payload.delta : ''))
    .join('');
}

test('however text is split, and whatever comes in between, it is stored as if it had come whole', () => {
  const words = fc.array(fc.constantFrom(...KEYS, 'e', 'eyJ', '1f6c', ' ', '中'), { maxLength: 12 });
  const cuts = fc.array(fc.tuple(fc.integer({ min: 1, max: 25 }), fc.subarray(BYSTANDERS)));
  fc.assert(
    fc.property(words, cuts, (parts, pieces) => {
      const text = `${parts.join('')}!`;
      let at = 0;
      const events = pieces.flatMap(([length, between]) => {
        at += length;
        return [say(text.slice(at - length, at)), ...between];
      });
      expect(storedText([...events, say(text.slice(at)), END])).toBe(secrets.scrub(text));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('a turn that ends in the middle of a secret stores none of it, but keeps a chance likeness', () => {
  expect(storedText([say(`It is ${KEYS[0].slice(0, -1)}`), END])).toBe('It is <redacted>');
  expect(storedText([say('One more'), END])).toBe('One more');
});

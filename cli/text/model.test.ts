import { expect, test } from 'vitest';
import { modelText } from './model.ts';

const since = new Date(0).toISOString();
const retry = {
  state: 'retrying',
  since,
  attempt: 3,
  maxAttempts: 11,
  retryAt: new Date(8000).toISOString(),
};

test.each([
  [{ state: 'starting', since }, 29_000, 'starting'],
  [{ state: 'starting', since }, 31_000, 'starting, which is slow: 31 s so far'],
  [{ state: 'waiting', since, attempt: 1 }, 0, 'waiting for the model'],
  [{ ...retry, cause: 'rate-limited' }, 0, 'rate-limited, try 3 of 11 in 8 s'],
  [{ ...retry, cause: 'failed' }, 9000, 'the model call failed, try 3 of 11 in 0 s'],
])('%j after %d ms reads "%s"', (model, now, text) => {
  expect(modelText(model, now)).toBe(text);
});

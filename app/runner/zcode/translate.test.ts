import fc from 'fast-check';
import { expect, test } from 'vitest';
import { delegateFor } from './agent-delegate.ts';
import { translate } from './translate.ts';

const AT = '2027-01-04T10:00:00.000Z';
const from = (type, payload) => translate({ type, timestamp: Date.parse(AT), payload });
const usage = { inputTokens: 100, outputTokens: 20 };

test("a call's usage comes twice and counts once, and the review's not at all", () => {
  const events = [
    { type: 'model_request_completed', usage },
    { usage, stopReason: 'stop' },
    { usage, querySource: 'zcode-executor.review' },
  ].flatMap((payload) => from('session.updated', payload));
  expect(events).toEqual([{ type: 'model-answered', tokens: 120 }]);
});

test('a failed request is a retry or a refusal, never both', () => {
  const limit = { attempt: 2, maxAttempts: 11, errorCode: 'model_rate_limited', message: 'Slow down' };
  expect(from('session.updated', { type: 'model_request_failed', ...limit, retryable: true })).toEqual([]);
  expect(
    from('session.updated', { type: 'model_retry_scheduled', ...limit, nextAttempt: 3, delayMs: 8000 }),
  ).toEqual([
    {
      type: 'model-retry',
      at: AT,
      cause: 'rate-limited',
      attempt: 3,
      maxAttempts: 11,
      delayMs: 8000,
      said: 'Slow down',
    },
  ]);
  expect(
    from('session.updated', { type: 'model_request_failed', ...limit, providerErrorCode: 1308 }),
  ).toMatchObject([{ type: 'model-refused', failure: { code: '1308', description: 'Slow down' } }]);
});

test.each([
  [{ success: true }, { how: 'ok', exitCode: null }],
  [{ success: false }, { how: 'failed' }],
  [
    { success: true, perf: { detail: { command: { status: 'failed', exitCode: 2 } } } },
    { how: 'failed', exitCode: 2 },
  ],
  [
    { success: true, perf: { detail: { command: { status: 'backgrounded' } } } },
    { how: 'ok', backgrounded: true },
  ],
])('a result of %j ends its call as %j', (result, ended) => {
  expect(from('tool.updated', { kind: 'result', toolCallId: 'c', result })).toMatchObject([ended]);
});

test('a denial resolves the request and ends the call', () => {
  expect(from('permission.resolved', { requestId: 'p', toolCallId: 'c', decision: 'deny' })).toMatchObject([
    { type: 'request-resolved', zcodeRequestId: 'p' },
    { type: 'call-ended', toolCallId: 'c', how: 'denied' },
  ]);
  expect(from('permission.resolved', { toolCallId: 'c', decision: 'allow' })).toEqual([]);
});

test.each([
  [{}, 'succeeded'],
  [{ resultType: 'cancelled' }, 'stopped'],
  [{ resultType: 'error_max_turns' }, 'cut-short'],
])('a turn that completes with %j has %s', (payload, how) => {
  expect(from('turn.completed', payload)).toMatchObject([{ type: 'turn-ended', end: { how } }]);
});

test("a failed turn has the provider's code and the innermost cause", () => {
  const error = {
    message: 'Turn failed',
    code: 'PROVIDER_BUSINESS_ERROR',
    detail: 'request failed\nquota exceeded\nstatus=429',
    attribution: { providerErrorCode: '1308' },
  };
  expect(from('turn.failed', { error })[0].end.failure).toMatchObject({
    code: '1308',
    description: 'Turn failed: quota exceeded',
  });
});

test('a turn ends whatever its fields hold, and no input makes the translation throw', () => {
  const payload = fc.dictionary(
    fc.constantFrom(
      'error',
      'usage',
      'resultType',
      'kind',
      'type',
      'result',
      'toolCallId',
      'delayMs',
      'input',
    ),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const type = fc.constantFrom('turn.completed', 'turn.failed', 'session.updated', 'tool.updated', 'other');
  const property = fc.property(type, payload, fc.jsonValue(), (type, payload, timestamp) => {
    const ends = translate({ type, payload, timestamp }).filter((event) => event.type === 'turn-ended');
    expect(ends).toHaveLength(type.startsWith('turn.') ? 1 : 0);
  });
  fc.assert(property, { seed: 20_270_104, numRuns: 500 });
});

test('questions that read the same keep both answers', async () => {
  const questions = [{ question: 'Which?', header: 'API' }, { question: 'Why?' }, { question: 'Which?' }];
  const delegate = delegateFor({
    onEvent() {},
    onQuestion: async () => ({ values: ['REST', 'Speed', 'SQLite'] }),
  });
  expect(await delegate.onRequest('interaction/requestUserInput', { questions })).toEqual({
    action: 'accept',
    content: { answers: { 'Which?': 'Question 1 (API): REST; Question 3: SQLite', 'Why?': 'Speed' } },
  });
});

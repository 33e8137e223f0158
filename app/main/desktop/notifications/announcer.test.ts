import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ending, permission, pushed, question } from '../snapshots.fixture.ts';
import { Announcer } from './announcer.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp(canShow = true) {
  const shown = new Map();
  const history = [];
  const announcer = new Announcer({
    async show(key, { kind }) {
      shown.set(key, kind);
      history.push(kind);
      return canShow;
    },
    close: (key) => shown.delete(key),
  });
  return {
    announcer,
    history,
    keys: () => [...shown.keys()],
    push: (changes) => announcer.take(pushed(changes)),
  };
}

test('each request is announced once, and taken back when it is settled', () => {
  const { push, keys, history } = setUp();
  push({ requests: [permission('a')] });
  push({ requests: [permission('a'), permission('b')] });
  push({ requests: [permission('b')] });
  expect(keys()).toEqual(['request:b']);
  expect(history).toHaveLength(2);
});

test.each([true, false])('personWasTold gives the verdict %s, also if asked first', async (canShow) => {
  const { push, announcer } = setUp(canShow);
  const early = announcer.personWasTold('a');
  push({ requests: [permission('a')] });
  expect([await early, await announcer.personWasTold('a')]).toEqual([canShow, canShow]);
  expect(vi.getTimerCount()).toBe(0);
});

test('nobody was told of a request that is never pushed', async () => {
  const told = setUp().announcer.personWasTold('a');
  vi.runAllTimers();
  expect(await told).toBe(false);
});

test('a question waits 60 s if a CLI reports it, even a moment after it arrived', () => {
  const { push, keys } = setUp();
  push({ requests: [question('a', false), question('b', false)] });
  vi.advanceTimersByTime(300);
  push({ requests: [question('a', true), question('b', false)] });
  vi.advanceTimersByTime(59_600);
  expect(keys()).toEqual(['request:b']);
  vi.advanceTimersByTime(100);
  expect(keys()).toEqual(['request:b', 'request:a']);
});

test('a question that is answered in that time is never announced', () => {
  const { push, history } = setUp();
  push({ requests: [question('a', true)] });
  vi.advanceTimersByTime(30_000);
  push({});
  expect(vi.getTimerCount()).toBe(0);
  expect(history).toEqual([]);
});

test('an ending is announced once, but not an earlier one, nor a cancel', () => {
  const { push, history } = setUp();
  push({ last: ending('d0', 'done') });
  push({ last: ending('d1', 'failed') });
  push({ last: ending('d1', 'failed') });
  push({ phase: 'exited', last: ending('d2', 'cancelled') });
  push({ phase: 'exited', last: ending('d2', 'cancelled') });
  expect(history).toEqual(['ended']);
});

test('an interruption replaces the request until the work is resumed; one from before the start is no news', () => {
  const { push, keys, history } = setUp();
  push({ id: 'old', phase: 'stale' });
  push({ requests: [permission('a')] });
  push({ phase: 'stale' });
  expect(keys()).toEqual(['session:s1']);
  push({});
  expect(keys()).toEqual([]);
  expect(history).toEqual(['request', 'interrupted']);
});

test('an off-peak start is announced once, however many tickets it takes', () => {
  const { push, history } = setUp();
  for (const phase of ['queued', 'ready', 'running', 'running', 'queued', 'running']) {
    push({ dispatch: { dispatchId: 'd1', funding: 'offpeak' }, offpeak: { phase } });
  }
  expect(history).toEqual(['off-peak-started']);
});

test('a task is announced where it comes to rest, not after each turn or a refused landing', () => {
  const { push, keys, history } = setUp();
  let clock = 0;
  const reach = (state, { purpose = 'verdict', verified = null, ...more } = {}) =>
    push({
      phase: state === 'ready' || state === 'landed' ? 'exited' : 'running',
      taskState: state,
      taskDetail: { state, purpose, since: `${clock++}` },
      verify: verified && { ok: true, standing: 'passed', at: verified },
      ...more,
    });
  reach('working');
  reach('checking', { last: ending('d1', 'done') });
  expect(history).toEqual([]);
  reach('ready', { verified: 'first' });
  expect(keys()).toEqual(['session:s1']);
  reach('checking', { purpose: 'landing', verified: 'first' });
  reach('ready', { verified: 'first' });
  reach('landed', { verified: 'first' });
  expect([history, keys()]).toEqual([['task-at-rest'], []]);
});

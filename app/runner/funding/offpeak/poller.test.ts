import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TicketPoller } from './poller.ts';
import { changed, unavailable } from './replies.ts';
import { sleep } from './sleep.fixture.ts';

const MINUTE = 60_000;

function service(login = 'one') {
  const self = {
    login,
    calls: [],
    states: {},
    nextPollAfter: 90,
    failure: null,
    async status(ids) {
      self.calls.push(ids);
      if (self.failure) throw self.failure;
      const tickets = ids.map((id) => ({ ticket_id: id, state: self.states[id] ?? 'queued' }));
      return { data: { next_poll_after: self.nextPollAfter, tickets } };
    },
  };
  return self;
}

let poller: TicketPoller;

function watch(client, ticketId, more = {}) {
  const stop = new AbortController();
  const watched = { stop, outcome: undefined };
  poller
    .untilCalled({ client, ticketId, firstCheckSec: 60, signal: stop.signal, onQueued() {}, ...more })
    .then(
      (ticket) => Object.assign(watched, { outcome: ticket.state }),
      (error) => Object.assign(watched, { outcome: error.message }),
    );
  return watched;
}

beforeEach(() => {
  vi.useFakeTimers();
  poller = new TicketPoller(sleep);
});
afterEach(() => vi.useRealTimers());

test('tickets of one login share calls of at most 100, and another login gets its own', async () => {
  const [one, other] = [service(), service('other')];
  for (let id = 0; id < 150; id++) watch(one, String(id));
  watch(other, 'x');
  await vi.advanceTimersByTimeAsync(2 * MINUTE);
  expect(one.calls.map((ids) => ids.length)).toEqual([100, 50, 100, 50]);
  expect(other.calls).toEqual([['x'], ['x']]);
});

test.each([
  [0, 1],
  [5, 5],
  [90, 60],
  [null, 60],
])('a hint of %s s gives a pause of %s s', async (hint, pause) => {
  const client = Object.assign(service(), { nextPollAfter: hint });
  watch(client, '1', { firstCheckSec: 0 });
  await vi.advanceTimersByTimeAsync(pause * 1000 - 1);
  expect(client.calls).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(client.calls).toHaveLength(2);
});

test('no timer is left when the last ticket is called or given up', async () => {
  const client = service();
  const [called, cancelled] = [watch(client, '1'), watch(client, '2')];
  client.states['1'] = 'ready';
  await vi.advanceTimersByTimeAsync(MINUTE);
  cancelled.stop.abort(new Error('cancelled'));
  await vi.advanceTimersByTimeAsync(0);
  expect([called.outcome, cancelled.outcome]).toEqual(['ready', 'cancelled']);
  expect(vi.getTimerCount()).toBe(0);
});

test('waking checks at once, and hours of sleep do not count as an outage', async () => {
  const client = Object.assign(service(), { failure: unavailable({ actual: 'offline' }) });
  const watched = watch(client, '1');
  await vi.advanceTimersByTimeAsync(29 * MINUTE);
  const before = client.calls.length;
  vi.setSystemTime(Date.now() + 8 * 60 * MINUTE);
  poller.wake();
  await vi.advanceTimersByTimeAsync(0);
  expect(client.calls).toHaveLength(before + 1);
  expect(watched.outcome).toBeUndefined();

  await vi.advanceTimersByTimeAsync(3 * MINUTE);
  expect(watched.outcome).toMatch(/30 minutes.*offline/);
});

test('a failed check is repeated after 1, 2 and 4 s, and so again after waking', async () => {
  const client = Object.assign(service(), { failure: unavailable({ actual: 'offline' }) });
  watch(client, '1', { firstCheckSec: 0 });
  await vi.advanceTimersByTimeAsync(7000);
  expect(client.calls).toHaveLength(4);
  await vi.advanceTimersByTimeAsync(10 * MINUTE);
  client.calls = [];
  poller.wake();
  await vi.advanceTimersByTimeAsync(1000);
  expect(client.calls).toHaveLength(2);
});

test('one good reply restarts the 30 minutes', async () => {
  const client = Object.assign(service(), { failure: unavailable({ actual: 'offline' }) });
  const watched = watch(client, '1');
  const { failure } = client;
  await vi.advanceTimersByTimeAsync(25 * MINUTE);
  client.failure = null;
  await vi.advanceTimersByTimeAsync(MINUTE);
  client.failure = failure;
  await vi.advanceTimersByTimeAsync(25 * MINUTE);
  expect(watched.outcome).toBeUndefined();
});

test('a changed interface ends the wait at once', async () => {
  const watched = watch(Object.assign(service(), { failure: changed({ actual: 'HTTP 404' }) }), '1');
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(watched.outcome).toMatch(/may have changed/);
});

test("a session that cannot record its place does not end the others' wait", async () => {
  const client = service();
  const broken = watch(client, '1', {
    onQueued() {
      throw new Error('disk full');
    },
  });
  const sound = watch(client, '2');
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect([broken.outcome, sound.outcome]).toEqual(['disk full', undefined]);
});

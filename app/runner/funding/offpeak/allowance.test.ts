import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { verbatim } from '../../../contract/message.ts';
import { Allowance } from './allowance.ts';
import { OffPeakError } from './replies.ts';
import { sleep } from './sleep.fixture.ts';

const MINUTE = 60_000;
const MIDNIGHT = '2027-01-04T16:00:00.000Z';

function office(left) {
  const takes = [];
  const tally = {
    add: (take) => takes.push(take),
    since: (time) => takes.filter(({ at }) => Date.parse(at) >= time),
  };
  const allowance = new Allowance(tally, sleep);
  const self = {
    allowance,
    left,
    refusals: 0,
    waits: {},
    served: () => takes.map(({ ticketId }) => ticketId).join(''),
  };
  self.claim = async (...ids) => {
    const stop = new AbortController();
    for (const sessionId of ids) {
      const take = async () => {
        if (self.left === 0) {
          self.refusals += 1;
          throw new OffPeakError('quota', verbatim('spent'), { actual: '', nextTakeAt: MIDNIGHT });
        }
        self.left -= 1;
        allowance.noteTake(sessionId);
        allowance.noteHolder(sessionId, true);
      };
      const onWait = (until) => Object.assign(self.waits, { [sessionId]: until });
      allowance.claim({ sessionId, signal: stop.signal, onWait, take }).catch(() => {});
    }
    await vi.advanceTimersByTimeAsync(0);
    return stop;
  };
  return self;
}

beforeEach(() => vi.useFakeTimers({ now: Date.parse(MIDNIGHT) - 18 * MINUTE }));
afterEach(() => vi.useRealTimers());

test('the last ticket is kept for a retake, and given out once nobody could need it', async () => {
  const { allowance, claim, served, waits } = office(3);
  await claim('a', 'b', 'c');
  expect([served(), waits.c]).toEqual(['ab', MIDNIGHT]);
  for (const id of ['a', 'b']) allowance.noteHolder(id, false);
  await vi.advanceTimersByTimeAsync(0);
  expect([served(), waits.c]).toEqual(['abc', null]);
});

test('one refusal tells everyone until when, and retakes go first when the allowance returns', async () => {
  const self = office(1);
  await self.claim('a', 'b', 'c');
  await self.claim('a');
  expect([self.served(), self.refusals, self.waits]).toEqual([
    'a',
    1,
    { a: MIDNIGHT, b: MIDNIGHT, c: MIDNIGHT },
  ]);

  self.left = 3;
  await vi.advanceTimersByTimeAsync(18 * MINUTE);
  expect([self.served(), self.refusals, self.waits.c]).toEqual(['aab', 1, '2027-01-05T16:00:00.000Z']);
});

test('a night of sleep costs at most a minute, and a cancel leaves no timer', async () => {
  const self = office(0);
  const cancelled = await self.claim('a');
  await self.claim('b');
  cancelled.abort();
  self.left = 3;
  vi.setSystemTime(Date.now() + 8 * 60 * MINUTE);
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect([self.served(), vi.getTimerCount()]).toEqual(['b', 0]);
});

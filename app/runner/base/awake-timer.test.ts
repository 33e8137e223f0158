import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AwakeTimer, within } from './awake-timer.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test('paused time does not count, and the expiry comes once', () => {
  const expired = vi.fn();
  const timer = new AwakeTimer(2000, expired).run();
  vi.advanceTimersByTime(1300);
  timer.pause();
  vi.advanceTimersByTime(60_000);
  timer.run();
  vi.advanceTimersByTime(600);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(100);
  timer.run();
  expect([expired.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
});

test('an hour of sleep counts as a second', () => {
  const expired = vi.fn();
  new AwakeTimer(5000, expired).run();
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + 3_600_000);
  vi.advanceTimersByTime(4000);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(500);
  expect(expired).toHaveBeenCalledOnce();
});

test('a wait that ends in time leaves no timer', async () => {
  expect([await within(1000, Promise.resolve('in time')), vi.getTimerCount()]).toEqual(['in time', 0]);
});

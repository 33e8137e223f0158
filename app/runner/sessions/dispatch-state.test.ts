import { expect, test } from 'vitest';
import { advance } from './dispatch-state.ts';

const walk = (...names) => names.map((name) => ({ name })).reduce(advance).name;

test('a dispatch that loses its ticket waits again, and then ends', () => {
  const attempt = ['waiting-for-ticket', 'starting', 'running'];
  expect(walk('queued', ...attempt, ...attempt, 'settling', 'ended')).toBe('ended');
});

test.each([
  ['queued', 'running'],
  ['running', 'ended'],
  ['settling', 'running'],
  ['ended', 'interrupted'],
  ['interrupted', 'starting'],
])('a dispatch cannot go from %s to %s', (from, to) => {
  expect(() => walk(from, to)).toThrow(`from ${from} to ${to}`);
});

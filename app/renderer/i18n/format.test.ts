import { expect, test } from 'vitest';
import { formatAgo } from './format.ts';

test('days are those of the calendar', () => {
  const now = new Date(2027, 0, 4, 1).getTime();
  const ago = (day, hour) => formatAgo(new Date(2027, 0, day, hour).toISOString(), now);
  expect([ago(3, 23), ago(3, 0), ago(2, 23)]).toEqual(['2h ago', 'yesterday', '2d ago']);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WaitingList } from './waiting-list.ts';

const move = fc.tuple(
  fc.constantFrom('take', 'take', 'hurry', 'release', 'leave'),
  fc.constantFrom(...'abcdef'),
);

test('no more than the places are held, and none stays empty while a task waits', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(move, { size: 'large' }),
    async (places, moves) => {
      const list = new WaitingList();
      const holders = new Set();
      for (const [what, id] of moves) {
        if (what === 'release' || what === 'leave') {
          holders.delete(id);
          list[what](id);
        } else void list.take(id, { places, urgent: what === 'hurry' }).then((got) => got && holders.add(id));
        await null;
        const isAnyWaiting = [...'abcdef'].some((other) => list.isWaiting(other));
        expect(holders.size).toBe(isAnyWaiting ? places : Math.min(holders.size, places));
      }
    },
  );
  await fc.assert(property, { seed: 20_270_104 });
});

test('work that has begun goes first, and the rest in the order in which it came', async () => {
  const list = new WaitingList();
  const order = [];
  const work = async (id, urgent) => {
    await list.take(id, { places: 1, urgent });
    order.push(id);
    list.leave(id);
  };
  await Promise.all([work('a', false), work('b', false), work('c', true), work('d', false)]);
  expect(order.join('')).toBe('acbd');
});

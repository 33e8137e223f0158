import { worldWithHistory } from '../fixtures.ts';
import { timeHostStart } from '../history.ts';
import { type Group, timeCli, timeOf } from '../measure.ts';
import { casesOf, cli, compare, memoryRow, socket, timeWatch } from './compare.ts';
import { compareViews, RECENT, SESSION } from './views.ts';

// These reach the off-peak simulator, which lives in this process, so they must not block it.
const quota = ({ world }) => timeOf(() => world.json(['quota']));
const doctor = ({ world }) => timeOf(() => world.json(['doctor']));

/** In a new host: an older one may still have the smaller case in memory, and not the larger. */
async function timeFirstSearch(at): Promise<number> {
  await at.world.json(['quit']);
  await at.world.json(['status', at.id]);
  return socket('recent', { query: 'nowhere', limit: 50 })(at);
}

export const manySessions: Group = async function* () {
  const size = '10,000 sessions';
  const cases = await casesOf((scale) => worldWithHistory(1000 * scale, 0));
  yield* compare(
    size,
    cases,
    {
      'host start': ({ world }) => timeHostStart(world),
      '`status`': cli('status', 'ID'),
      '`list`': cli('list'),
      '`new`': ({ world }) => timeCli(world, ['new', '--cwd', world.worktree]),
      '`remove`': async ({ world }) => timeCli(world, ['remove', await world.newSession()]),
      '`send --wait`': cli('send', 'ID', 'go', '--wait'),
      '`quota`': quota,
      '`doctor`': doctor,
      '`watch`, until synced': timeWatch,
      'a search of Recent that finds nothing': timeFirstSearch,
    },
    3,
  );
  yield memoryRow(size, cases);
  yield* compareViews(size, cases, [{ ...RECENT, name: 'Recent' }]);
};

export const longLog: Group = async function* () {
  const size = 'A 120 MB log';
  const cases = await casesOf((scale) => worldWithHistory(1, 12 * scale));
  yield* compare(
    size,
    cases,
    {
      '`follow`': cli('follow', 'ID'),
      '`send --wait`': cli('send', 'ID', 'go', '--wait'),
      '`quota`': quota,
      '`log`': cli('log', 'ID'),
    },
    3,
  );
  yield memoryRow(size, cases);
  yield* compareViews(size, cases, [
    RECENT,
    { ...SESSION, name: 'the timeline', shown: '.timeline [data-index]', scroll: ['Timeline', -1] },
  ]);
};

export const longMessage: Group = async function* () {
  const size = 'A 1 MiB message';
  const cases = await casesOf(() => worldWithHistory(1, 0));
  yield* compare(size, cases, {
    '`send --wait`': ({ world, id, scale }) =>
      timeCli(world, ['send', id, '-', '--wait'], 'word '.repeat(20_971 * scale)),
  });
  yield memoryRow(size, cases);
};

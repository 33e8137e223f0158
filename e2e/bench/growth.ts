import { once } from 'node:events';
import type { World } from '../support/world.ts';
import { largeWorktree, worldWithHistory } from './fixtures.ts';
import { timeHostStart } from './history.ts';
import { type Group, inTurns, overSocket, peakMb, type Row, row, timeCli, timeOf } from './measure.ts';

interface Case {
  world: World;
  id: string;
  scale: number;
}

type Measures = Record<string, (at: Case) => number | Promise<number>>;

const ROUNDS = 5;
const SCALES = [10, 1];

const cli =
  (...args: string[]) =>
  ({ world, id }: Case) =>
    timeCli(
      world,
      args.map((arg) => (arg === 'ID' ? id : arg)),
    );

const socket =
  (method, params) =>
  ({ world, id }: Case) =>
    timeOf(() => overSocket(world, method, 'id' in params ? { ...params, id } : params));

async function timeWatch({ world }: Case): Promise<number> {
  const watcher = world.start(['watch', '--json']);
  const time = await timeOf(async () => {
    let chunk = '';
    while (!chunk.includes('"synced"')) [chunk] = await once(watcher.child.stdout, 'data');
  });
  await watcher.kill();
  return time;
}

/** Ten times the job may cost ten times the time and memory, and no more. */
async function* compare(size: string, cases: Case[], measures: Measures): AsyncGenerator<Row> {
  for (const [work, measure] of Object.entries(measures)) {
    yield row(
      `${size}: ${work}`,
      ...(await inTurns(ROUNDS, ...cases.map((at) => () => measure(at)))),
      'a tenth',
      10,
    );
  }
  yield row(
    `${size}: host's peak memory`,
    ...cases.map(({ world }) => peakMb(world.hostPid())),
    'a tenth',
    10,
    'MB',
  );
}

async function casesOf(make: (scale: number) => Promise<{ world: World; id: string }>): Promise<Case[]> {
  const cases = [];
  for (const scale of SCALES) cases.push({ ...(await make(scale)), scale });
  return cases;
}

export const growth: Group = async function* () {
  yield* compare('10,000 sessions', await casesOf((scale) => worldWithHistory(1000 * scale, 0)), {
    'host start': ({ world }) => timeHostStart(world),
    status: cli('status', 'ID'),
    list: cli('list'),
    new: ({ world }) => timeCli(world, ['new', '--cwd', world.worktree]),
    remove: async ({ world }) => timeCli(world, ['remove', await world.newSession()]),
    'send --wait': cli('send', 'ID', 'go', '--wait'),
    cancel: cli('cancel', 'ID'),
    models: cli('models'),
    quota: ({ world }) => timeOf(() => world.json(['quota'])),
    doctor: ({ world }) => timeOf(() => world.json(['doctor'])),
    'watch, until synced': timeWatch,
    'Recent search (socket)': socket('recent', { query: 'task 1', limit: 50 }),
  });
  yield* compare('120 MB log', await casesOf((scale) => worldWithHistory(1, 12 * scale)), {
    status: cli('status', 'ID'),
    follow: cli('follow', 'ID'),
    'send --wait': cli('send', 'ID', 'go', '--wait'),
    quota: ({ world }) => timeOf(() => world.json(['quota'])),
    log: cli('log', 'ID'),
    'timeline page (socket)': socket('timeline', { id: '', limit: 200 }),
  });
  yield* compare('1 MiB message', await casesOf(() => worldWithHistory(1, 0)), {
    'send --wait': ({ world, id, scale }) =>
      timeCli(world, ['send', id, '-', '--wait'], 'word '.repeat(20_971 * scale)),
    status: cli('status', 'ID'),
  });
  yield* compare('50,000 files, 1,000 changed', await casesOf(largeWorktree), {
    'git status alone': ({ world }) =>
      timeOf(() => world.git(['--no-optional-locks', 'status', '--porcelain', '-uall'])),
    'send --wait': cli('send', 'ID', 'go', '--wait'),
    verify: cli('verify', 'ID'),
    'diff (socket)': socket('diff', { id: '' }),
  });
};

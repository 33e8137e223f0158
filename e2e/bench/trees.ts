import { changeFiles, largeWorktree } from './fixtures.ts';
import { benchWorld, type Group, median, overSocket, peakMb, type Row, row, timeOf } from './measure.ts';

const ROUNDS = 7;
const CHANGED = 1000;

/** A whole look by the host: the tree, its import into the repository, its ref and its event. */
async function* treeRows(confined: boolean): AsyncGenerator<Row> {
  const { world, id } = await largeWorktree(10, { confined });
  await world.json(['verify', id]);
  const look = () => overSocket(world, 'recheck', { id });
  const addAll = () => world.git(['add', '-A']) + world.git(['write-tree']);
  const times = { look: [], addAll: [], unchanged: [] };
  for (let round = 0; round < ROUNDS; round++) {
    // Each gets content of its own, so that neither finds the other's objects.
    changeFiles(world, CHANGED, `Git${round}`);
    times.addAll.push(await timeOf(addAll));
    changeFiles(world, CHANGED, `Host${round}`);
    times.look.push(await timeOf(look));
  }
  for (let round = 0; round < ROUNDS; round++) times.unchanged.push(await timeOf(look));
  const work = `A tree of 50,000 files, ${confined ? 'confined' : 'sandbox off'}`;
  yield row(`${work}: 1,000 changed`, median(times.look), median(times.addAll), 'add, write-tree', 1.5);
  yield row(`${work}: none changed`, median(times.unchanged), median(times.addAll), 'the same', null);
}

async function verifyPrinting(megabytes: number): Promise<{ ms: number; mb: number }> {
  const world = await benchWorld();
  const id = await world.newSession();
  const half = `{ yes 'ok 1234 - an ordinary test that passes' || true; } | head -c ${megabytes * 500_000}`;
  const check = `${half}; printf '\\nnot ok 5 - the needle\\n'; ${half}; false`;
  const task = world.write('../T.md', `---\nchecks: ${JSON.stringify([check])}\n---\nGo.`);
  await world.json(['send', id, 'go', '--task', task, '--wait']);
  const ms = await timeOf(async () => {
    const { json } = await world.run(['verify', id, '--json']);
    if (!json.checks[0].tail.includes('the needle')) throw new Error('The excerpt lacks the failure.');
  });
  return { ms, mb: peakMb(world.hostPid()) };
}

export const trees: Group = async function* () {
  yield* treeRows(false);
  yield* treeRows(true);
  const [small, large] = [await verifyPrinting(50), await verifyPrinting(500)];
  yield row('A check that prints 500 MB: verify', large.ms, small.ms, '50 MB', 10);
  yield row("A check that prints 500 MB: host's peak memory", large.mb, small.mb, '50 MB', 1.2, 'MB');
};

import { whyNoSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { changeFiles, growRepository } from './fixtures.ts';
import { benchWorld, type Group, inTurns, overSocket, row, timeOf } from './measure.ts';

const ROUNDS = 7;
const CHANGED = 1000;

/** A whole look by the host: the tree, its import into the repository, its ref and its event. */
export const trees: Group = async function* () {
  const confined = !whyNoSandbox();
  const world = await benchWorld({ confined });
  growRepository(world, { files: 50_000, commits: 0 }, world.worktree);
  const id = await world.newSession();
  const task = world.write('../T.md', '---\nscope: ["lib/**"]\nchecks: ["true"]\n---\nChange the library.');
  await world.json(['send', id, 'go', '--task', task, '--wait']);
  let version = 0;
  // Each gets content of its own, so that neither finds the other's objects.
  const afterChanges = (action) => () => {
    changeFiles(world, CHANGED, `V${++version}`);
    return timeOf(action);
  };
  await afterChanges(() => world.json(['verify', id]))();
  const times = await inTurns(
    ROUNDS,
    afterChanges(() => overSocket(world, 'recheck', { id })),
    afterChanges(() => world.git(['add', '-A']) + world.git(['write-tree'])),
  );
  const work = `A tree of 50,000 files with 1,000 changed, ${confined ? 'confined' : 'sandbox off'}`;
  yield row(work, ...times, '`git add -A`, `write-tree`', 1.5);
};

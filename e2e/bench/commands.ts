import { join } from 'node:path';
import { whyNoDesktop } from '../../scripts/lib/desktop-needs.mjs';
import { packUnpacked } from '../package/unpacked.ts';
import { writeFile } from '../support/files.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import {
  benchWorld,
  type Group,
  inTurns,
  overSocket,
  row,
  runProcess,
  skipped,
  timeCli,
  timeNode,
} from './measure.ts';

const ROUNDS = 31;

/** Whole processes, from start to exit, against a running host. */
async function* quickCommands(world: World, prefix: string, floorIs: string, timeFloor: () => number) {
  const id = await world.newSession();
  const against = async (name, measure) => {
    const [value, floor] = await inTurns(ROUNDS, measure, timeFloor);
    return row(`${prefix}\`${name}\`, whole process`, value, floor, floorIs, 1.8);
  };
  const nextRequest = async () =>
    (await until(async () => (await overSocket(world, 'status', { id })).pending)).requestId;
  await world.json(['send', id, 'go', '--wait']);

  yield against('status', () => timeCli(world, ['status', id]));
  yield against('list', () => timeCli(world, ['list']));
  world.zcode.steps(...Array.from({ length: ROUNDS }, () => ({ bash: 'make', inert: true })));
  await world.json(['send', id, 'go']);
  yield against('approve', async () => {
    const time = timeCli(world, ['approve', id, '--request', await nextRequest()]);
    await overSocket(world, 'wait', { id });
    return time;
  });
  yield against('new', () => timeCli(world, ['new', '--cwd', world.worktree]));
}

const NO_REVIEW = { config: { review: { enabled: false } } };

export const commands: Group = async function* () {
  const world = await benchWorld(NO_REVIEW);
  const unit = () => timeNode(world);
  yield* quickCommands(world, '', 'U', unit);
  const id = await world.newSession();
  world.zcode.steps({ say: 'Done.' });
  const times = await inTurns(ROUNDS, () => timeCli(world, ['send', id, 'go', '--wait']), unit);
  yield row("`send --wait`, sandbox off, with the simulator's start", ...times, 'U', 5);
};

/** The app's own launcher script and binary, as `electron-builder` lays them out. */
export const packaged: Group = async function* () {
  if (skipped('the packaged CLI', process.platform === 'linux' ? whyNoDesktop() : 'this is not Linux'))
    return;
  const world = await benchWorld(NO_REVIEW);
  const app = packUnpacked(join(world.root, 'app'));
  world.cli = [join(app, 'resources/bin/zcode-executor')];
  const empty = [join(app, 'zcode-executor-app'), writeFile(join(world.root, 'empty.cjs'), '')];
  const env = { ...world.env, ELECTRON_RUN_AS_NODE: '1' };
  yield* quickCommands(world, 'Packaged ', 'an empty script', () => runProcess(empty, { env }).ms);
};

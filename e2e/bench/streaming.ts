import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { benchWorld, type Group, inTurns, residentMb, row, timeCli, timeNode } from './measure.ts';

const SESSIONS = 32;
const EVENTS_PER_SECOND = 200;
const SECONDS = 45;
const WARM_UP_SECONDS = 15;

export const streaming: Group = async function* () {
  const world = await benchWorld();
  world.zcode.steps(
    { hold: 'all started' },
    { flood: 2 * SECONDS * EVENTS_PER_SECOND, perSecond: EVENTS_PER_SECOND },
  );
  const ids = [];
  for (let n = 0; n < SESSIONS; n++) ids.push(await world.newSession(world.addWorktree(`stream-${n}`)));
  const timeBoth = () =>
    inTurns(
      61,
      () => timeCli(world, ['status', ids[0]]),
      () => timeNode(world),
    );
  const [idleStatus, idleNode] = await timeBoth();
  for (const id of ids) await world.json(['send', id, 'go']);
  await world.zcode.held('all started', SESSIONS);
  const host = world.hostPid();
  const logBytes = () => statSync(join(world.dataDir, 'runs', ids[0], 'events.jsonl')).size;

  world.zcode.release('all started');
  const end = sleep(SECONDS * 1000);
  await sleep(WARM_UP_SECONDS * 1000);
  const [earlyMb, earlyBytes] = [residentMb(host), logBytes()];
  const [status, node] = await timeBoth();
  yield row(
    `\`status\` while ${SESSIONS} sessions stream ${EVENTS_PER_SECOND} events/s each`,
    status,
    idleStatus,
    'idle',
    2,
  );
  // The simulators share the processors with what is timed.
  yield row('`node -e 0` under that load', node, idleNode, 'idle', null);
  await end;
  if (logBytes() < 2 * earlyBytes) throw new Error('The host did not keep up with the streams');
  yield row(
    `Host memory after ${SECONDS} s of that`,
    residentMb(host),
    earlyMb,
    `after ${WARM_UP_SECONDS} s`,
    1.2,
    'MB',
  );
};

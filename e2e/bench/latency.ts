import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { whyNoSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import type { World } from '../support/world.ts';
import {
  benchWorld,
  type Group,
  median,
  now,
  overSocket,
  percentile,
  row,
  skipped,
  timeNode,
} from './measure.ts';

const ROUNDS = 40;
const DECISIONS = 200;
const REQUEST = 'interaction/requestPermission';
const SOURCE =
  'export function total(items: Item[]): number {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';
/** In U: long enough for a CLI to have started and be waiting, also on a busy machine. */
const SETTLE = 6;

/** Lets the turn go on under a waiting `follow`, and returns when that printed its first byte. */
async function whenTold(world: World, id: string, hold: string): Promise<{ at: number; json }> {
  const settleMs = SETTLE * timeNode(world);
  const following = world.start(['follow', id, '--json']);
  await sleep(settleMs);
  world.zcode.release(hold);
  await once(following.child.stdout, 'data');
  return { at: now(), json: (await following.done).json };
}

/** As ZCode sees each, from writing the request to reading the reply. Seven in ten are edits, the rest commands. */
async function decisionsInCode(confined: boolean): Promise<number[]> {
  const world = await benchWorld({ confined });
  const stepAt = (n: number) =>
    confined && [3, 6, 9].includes(n % 10)
      ? { bash: `mkdir -p build && git status --short | tail -n ${n} > build/log.txt` }
      : { write: `src/module-${n % 25}.ts`, content: SOURCE.repeat(1 + (n % 12)) };
  world.zcode.steps(...Array.from({ length: DECISIONS }, (_, n) => stepAt(n)));
  const task = world.write('tasks/T-1.md', '---\nscope: ["src/**"]\n---\nAdd the totals.\n');
  await world.json(['send', await world.newSession(), 'Do tasks/T-1.md', '--task', task, '--wait']);
  if (world.zcode.records('review').length > 0) throw new Error('A request went to the model');
  const replies = new Map(
    world.zcode.records('in').flatMap(({ frame, at }) => (frame.result ? [[frame.id, at]] : [])),
  );
  return world.zcode
    .records('out')
    .flatMap(({ frame, at }) => (frame.method === REQUEST ? replies.get(frame.id) - at : []));
}

/** From a line on ZCode's stdout to the waiting CLI's stdout, and from an answer to ZCode's stdin. */
export const latency: Group = async function* () {
  const world = await benchWorld({ config: { review: { enabled: false } } });
  const id = await world.newSession();
  const times = { requestTold: [], answered: [], node: [] };
  for (let round = 0; round < ROUNDS; round++) {
    world.zcode.steps({ hold: `ask ${round}` }, { write: 'src/app.ts', content: `${round}` });
    await world.json(['send', id, 'go']);
    const request = await whenTold(world, id, `ask ${round}`);
    times.requestTold.push(request.at);
    times.answered.push(now());
    await overSocket(world, 'approve', { id, requestId: request.json.requestId });
    await overSocket(world, 'wait', { id });
    times.node.push(timeNode(world));
  }
  const unit = median(times.node);

  const timesOf = (kind, matches) =>
    world.zcode.records(kind).flatMap(({ frame, at }) => (matches(frame) ? at : []));
  const p95 = (from, to) =>
    percentile(
      from.map((start, round) => to[round] - start),
      0.95,
    );
  const asked = timesOf('out', ({ method }) => method === REQUEST);
  const allowed = timesOf('in', ({ result }) => result?.decision === 'allow');
  yield row('Request → waiting CLI told (p95)', p95(asked, times.requestTold), unit, 'U', 0.3);
  yield row('Answer → ZCode (p95)', p95(times.answered, allowed), unit, 'U', 0.3);
  const decided = await decisionsInCode(!skipped('decisions on confined commands', whyNoSandbox()));
  yield row('A decision made in code (p95)', percentile(decided, 0.95), unit, 'U', 0.3);
};

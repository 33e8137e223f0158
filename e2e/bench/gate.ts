import type { World } from '../support/world.ts';
import { benchWorld, type Group, median, percentile, row, unitOf } from './measure.ts';

const REQUESTS = 300;
const COMMANDS = [
  'npm test 2>&1 | tail -n 40',
  'npx tsc --noEmit',
  'mkdir -p build && node scripts/build.mjs > build/log.txt',
];
const SOURCE =
  'export function total(items: Item[]): number {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';

/** Seven edits and three commands in every ten requests. */
function steps() {
  return Array.from({ length: REQUESTS }, (_, n) =>
    [3, 6, 9].includes(n % 10)
      ? { bash: COMMANDS[n % COMMANDS.length], inert: true }
      : { write: `src/module-${n % 25}.ts`, content: SOURCE.repeat(1 + (n % 12)) },
  );
}

async function runTask(header: string): Promise<World> {
  const world = await benchWorld();
  world.zcode.steps(...steps());
  const task = world.write('tasks/T-1.md', `${header}# T-1\n\nAdd the totals, and keep the tests passing.\n`);
  await world.json(['send', await world.newSession(), 'Do tasks/T-1.md', '--task', task, '--wait']);
  return world;
}

/** As ZCode sees it: from writing the request to reading the reply. */
function editRoundTrips(world: World): number[] {
  const replies = new Map(
    world.zcode.records('in').flatMap(({ frame, at }) => (frame.result ? [[frame.id, at]] : [])),
  );
  return world.zcode
    .records('out')
    .flatMap(({ frame, at }) =>
      frame.id && frame.params?.toolName === 'Write' ? replies.get(frame.id) - at : [],
    );
}

export const gate: Group = async function* () {
  const scoped = await runTask('---\nscope: ["src/**"]\n---\n');
  const unscoped = await runTask('');
  const reviews = (world) => world.zcode.records('review');
  const characters = (world) => reviews(world).reduce((sum, { prompt }) => sum + prompt.length, 0);

  const [times, unit] = [editRoundTrips(scoped), unitOf(scoped)];
  yield row('Red lines plus in-scope allow (p95)', percentile(times, 0.95), unit, 'U', 0.1);
  yield row('The same (median)', median(times), unit, 'U', null);
  yield row(
    'Model calls, sandbox off, 70% edits and 30% commands',
    reviews(scoped).length,
    REQUESTS,
    'requests',
    0.33,
    'calls',
  );
  yield row(
    'Review characters in that run',
    characters(scoped),
    characters(unscoped),
    'without a scope',
    null,
    'chars',
  );
};

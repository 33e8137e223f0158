import { once } from 'node:events';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../support/files.ts';
import { Running } from '../support/processes.ts';
import type { World } from '../support/world.ts';
import { worldWithHistory } from './fixtures.ts';
import { type Group, inTurns, row, timeCli, timeOf } from './measure.ts';

export async function timeHostStart(world: World): Promise<number> {
  let host: Running;
  const time = await timeOf(() => {
    host = new Running([join(PROJECT_ROOT, 'dist/headless.cjs')], { env: world.env });
    return once(host.child.stdout, 'data');
  });
  await host.kill('SIGTERM');
  return time;
}

export const history: Group = async function* () {
  const cases = [await worldWithHistory(1000, 120), await worldWithHistory(1, 0)];
  const starts = await inTurns(
    15,
    ...cases.map(
      ({ world }) =>
        () =>
          timeHostStart(world),
    ),
  );
  yield row('Host start, 1,000 sessions and a 120 MB log', ...starts, 'empty', 1.2);
  const statuses = await inTurns(
    41,
    ...cases.map(
      ({ world, id }) =>
        () =>
          timeCli(world, ['status', id]),
    ),
  );
  yield row('`status`, 1,000 sessions and a 120 MB log', ...statuses, 'empty', 1.2);
};

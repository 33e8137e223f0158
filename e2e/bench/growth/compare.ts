import { once } from 'node:events';
import type { World } from '../../support/world.ts';
import { inTurns, overSocket, peakMb, type Row, row, timeCli, timeOf } from '../measure.ts';

export interface Case {
  world: World;
  id: string;
  scale: number;
}

export type Measures<At = Case> = Record<string, (at: At) => number | Promise<number>>;

/** The large case, then the usual one. */
export async function casesOf<Made>(make: (scale: number) => Promise<Made>): Promise<(Made & Case)[]> {
  const cases = [];
  for (const scale of [10, 1]) cases.push({ ...(await make(scale)), scale });
  return cases;
}

/** `ID` stands for the case's session. */
export const cli =
  (...args: string[]) =>
  ({ world, id }: Case) =>
    timeCli(
      world,
      args.map((arg) => (arg === 'ID' ? id : arg)),
    );

export const socket =
  (method, params) =>
  ({ world, id }: Case) =>
    timeOf(() => overSocket(world, method, 'id' in params ? { ...params, id } : params));

export async function timeWatch({ world }: Case): Promise<number> {
  const watcher = world.start(['watch', '--json']);
  const time = await timeOf(async () => {
    let chunk = '';
    while (!chunk.includes('"synced"')) [chunk] = await once(watcher.child.stdout, 'data');
  });
  await watcher.kill();
  return time;
}

/** Ten times the job may cost ten times the time, and no more. */
export async function* compare<At>(
  size: string,
  cases: At[],
  measures: Measures<At>,
  rounds = 5,
): AsyncGenerator<Row> {
  for (const [work, measure] of Object.entries(measures)) {
    const times = await inTurns(rounds, ...cases.map((at) => () => measure(at)));
    yield row(`${size}: ${work}`, ...times, 'a tenth', 10);
  }
}

export function memoryRow(size: string, cases: Case[]): Row {
  const peaks = cases.map(({ world }) => peakMb(world.hostPid()));
  return row(`${size}: the host's peak memory`, ...peaks, 'a tenth', 10, 'MB');
}

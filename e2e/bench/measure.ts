import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { callHost, connectToHost } from '../../app/shared/host-client.ts';
import { createWorld, type World, type WorldOptions } from '../support/world.ts';

/** One figure: `value` over a `floor` from the same run, or a plain count. `goal` is the most that `ratio` may be. */
export interface Row {
  work: string;
  value: number;
  unit: string;
  floor: number | null;
  floorIs: string;
  ratio: number;
  goal: number | null;
}

export type Group = () => AsyncGenerator<Row>;

export function row(
  work: string,
  value: number,
  floor: number,
  floorIs: string,
  goal: number | null,
  unit = 'ms',
): Row {
  return { work, value, unit, floor, floorIs, ratio: value / floor, goal };
}

export function countRow(work: string, value: number, unit: string, goal: number): Row {
  return { work, value, unit, floor: null, floorIs: '', ratio: value, goal };
}

/** What this machine could not measure, and why. */
export const skips: string[] = [];

export function skipped(what: string, problem: string | null): boolean {
  if (problem) skips.push(`${what}: ${problem}`);
  return Boolean(problem);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export const median = (values: number[]): number => percentile(values, 0.5);

/** The wall clock, as the simulator notes it. */
export const now = (): number => performance.timeOrigin + performance.now();

export async function timeOf(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Throws unless it exits 0. */
export function runProcess(argv: string[], options: SpawnSyncOptions): { ms: number; stdout: Buffer } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(argv[0], argv.slice(1), { maxBuffer: 2 ** 30, ...options });
  const ms = performance.now() - start;
  if (status === 0) return { ms, stdout };
  throw new Error(`${argv.join(' ').slice(0, 200)} exited ${status}: ${stderr}${stdout?.subarray(0, 2000)}`);
}

/** U: one `node -e 0`. A world's environment has no NODE_EXTRA_CA_CERTS, which would slow it. */
export const timeNode = ({ env }: World): number => runProcess([process.execPath, '-e', '0'], { env }).ms;

export const runCli = ({ cli, env, repo }: World, args: string[], input?: string) =>
  runProcess([...cli, ...args], { env, cwd: repo, input });

export const timeCli = (world: World, args: string[], input?: string): number =>
  runCli(world, args, input).ms;

export const unitOf = (world: World): number => median(Array.from({ length: 21 }, () => timeNode(world)));

/** The median of each measure. They take turns, so that a busy moment on the machine hits them all alike. */
export async function inTurns(
  rounds: number,
  ...measures: (() => number | Promise<number>)[]
): Promise<number[]> {
  const times = measures.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) times[index].push(await measure());
  }
  return times.map(median);
}

export async function overSocket(world: World, method, params, onPush?) {
  return callHost(await connectToHost(world.dataDir), method, params, { env: world.env, onPush });
}

export function residentMb(pid: number): number {
  return Number(spawnSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' }).stdout) / 1024;
}

/** The most that the process has ever held. Outside Linux, what it holds now. */
export function peakMb(pid: number): number {
  if (process.platform !== 'linux') return residentMb(pid);
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

const closers: (() => unknown)[] = [];

/** When the group has ended, and its worlds are closed. */
export function closeLater(close: () => unknown): void {
  closers.push(close);
}

/** A world that lives until its group has ended. */
export async function benchWorld(options: WorldOptions = {}): Promise<World> {
  const world = await createWorld({ ...options, script: { lockMs: 0, ...options.script } });
  closers.unshift(() => world.close());
  return world;
}

export async function closeWorlds(): Promise<void> {
  for (const close of closers.splice(0)) await close();
}

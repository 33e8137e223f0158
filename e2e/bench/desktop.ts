import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { electronFlags, findElectron } from '../../scripts/lib/electron.mjs';
import { spawnApp } from '../desktop/app.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { PROJECT_ROOT } from '../support/files.ts';
import { Running } from '../support/processes.ts';
import { benchWorld, type Group, median, row, timeOf } from './measure.ts';
import { onDesktop } from './on-desktop.ts';

const ROUNDS = 9;
const SETTLE_MS = 2000;
const IDLE_MS = 10_000;

function answers(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => socket.write('{"apiVersion":1,"method":"hello","params":{}}\n'));
    socket.on('data', () => resolve(true)).on('error', () => resolve(false));
  });
}

function processTree(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
  );
  return [pid, ...children.flatMap(processTree)];
}

const sumOverTree = (pid, read) => processTree(pid).reduce((sum, each) => sum + read(each), 0);
const pssMb = (pid) => /^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1] / 1024;

function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

async function measureStart(launch: () => Running, socket: string) {
  rmSync(socket, { force: true });
  let running: Running;
  const ms = await timeOf(async () => {
    running = launch();
    while (!(await answers(socket))) await sleep(2);
  });
  await sleep(SETTLE_MS);
  const mb = sumOverTree(running.child.pid, pssMb);
  await running.kill('SIGTERM');
  return { ms, mb };
}

/** The app with its panel hidden, against a bare Electron tray app. */
async function* startAndIdle({ env }: Desktop) {
  const world = await benchWorld({ env });
  world.write(join(world.dataDir, 'desktop.json'), {});
  const bareArgs = [...electronFlags, join(PROJECT_ROOT, 'e2e/bench/bare-app.cjs')];
  const launchBare = () => new Running(bareArgs, { env: world.env }, findElectron().executable);
  const [ours, bare] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await measureStart(() => spawnApp(world), join(world.dataDir, 'ipc', 'host.sock')));
    bare.push(await measureStart(launchBare, join(world.dataDir, 'bare.sock')));
  }
  const both = (key) => [ours, bare].map((runs) => median(runs.map((run) => run[key])));
  yield row('Desktop start to first answer', ...both('ms'), 'bare Electron', 1.5);
  yield row('Idle memory (PSS)', ...both('mb'), 'bare Electron', 1.25, 'MB');

  const { pid } = spawnApp(world).child;
  await sleep(IDLE_MS / 2);
  const before = sumOverTree(pid, cpuMs);
  await sleep(IDLE_MS);
  yield row('Idle CPU, panel hidden', sumOverTree(pid, cpuMs) - before, IDLE_MS, 'elapsed', 0.005);
}

export const desktop: Group = () => onDesktop(startAndIdle);

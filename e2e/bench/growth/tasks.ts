import { join } from 'node:path';
import { whyNoSandbox } from '../../../scripts/lib/sandbox-needs.mjs';
import type { World } from '../../support/world.ts';
import { changeFiles, growRepository } from '../fixtures.ts';
import { benchWorld, type Group, overSocket, timeCli, timeOf } from '../measure.ts';
import { nextEdit, taskWith } from '../tasks.ts';
import { casesOf, cli, compare, memoryRow, timeWatch } from './compare.ts';
import { CHANGES, compareViews, RECENT, SESSION } from './views.ts';

const confinedIfPossible = (): Promise<World> => benchWorld({ confined: !whyNoSandbox() });

/** Runs a task to its end, and notes its id and folder in the case. */
function timeRun(at, check?: string): Promise<number> {
  nextEdit(at.world);
  return timeOf(async () => {
    const { id, cwd } = await at.world.json(['run', '-', '--wait'], { input: taskWith(check) });
    Object.assign(at, { id, cwd });
  });
}

async function timeMany({ world, ids, scale }): Promise<number> {
  await world.json(['list']);
  nextEdit(world);
  return timeOf(async () => {
    for (let n = 0; n < 20 * scale; n++) {
      const params = { callId: `c_${n}`, cwd: world.repo, task: { text: taskWith() } };
      ids.push((await overSocket(world, 'run', params)).id);
    }
    for (const id of ids) await overSocket(world, 'wait', { id });
  });
}

async function timeFirstList({ world }): Promise<number> {
  await world.json(['quit']);
  return timeCli(world, ['list', '--open']);
}

/** The same tasks are run, listed, discarded and pruned. With the sandbox off, which halves the wait for them. */
export const manyTasks: Group = async function* () {
  const size = '200 open tasks';
  const cases = await casesOf(async () => ({ world: await benchWorld(), ids: [] }));
  yield* compare(size, cases, { '`run` for each, until all are ready': timeMany }, 1);
  for (const at of cases) at.id = at.ids[0];
  yield* compare(size, cases, {
    '`list --open`': cli('list', '--open'),
    '`status`': cli('status', 'ID'),
    '`follow` on all': ({ world, ids }) => timeCli(world, ['follow', ...ids]),
  });
  yield* compare(size, cases, { '`watch`, until synced': timeWatch }, 1);
  yield memoryRow(size, cases);
  yield* compare(size, cases, { "`list --open`, with the host's start": timeFirstList }, 3);
  yield* compareViews(size, cases, [
    { ...RECENT, name: 'Recent' },
    { name: 'Now', click: '#tab-now', shown: 'article[id^="card-"]' },
  ]);

  for (const { world, ids } of cases) {
    await world.json(['list']);
    for (const id of ids) await overSocket(world, 'discard', { id });
  }
  const old = '200 sessions to prune';
  yield* compare(old, cases, { '`prune`': cli('prune', '--older-than', '0s') }, 3);
  yield* compare(old, cases, { '`prune --yes`': cli('prune', '--older-than', '0s', '--yes') }, 1);
  yield memoryRow(old, cases);
};

/** One task's life, so each figure is a single run. */
export const largeRepository: Group = async function* () {
  const size = '50,000 files and 20,000 commits';
  const cases = await casesOf(async (scale) => {
    const world = await confinedIfPossible();
    growRepository(world, { files: 5000 * scale, commits: 2000 * scale });
    return { world };
  });
  yield* compare(
    size,
    cases,
    {
      '`run --wait`': (at) => timeRun(at),
      '`rework --wait`, 1,000 changed': (at) => {
        changeFiles(at.world, 100 * at.scale, '', at.cwd);
        return cli('rework', 'ID', 'Go on', '--wait')(at);
      },
      '`diff`': cli('diff', 'ID'),
    },
    1,
  );
  yield memoryRow(size, cases);
  yield* compareViews(size, cases, [RECENT, SESSION, CHANGES]);
  yield* compare(
    size,
    cases,
    {
      '`land` on a base that has moved': (at) => {
        at.world.write(join(at.world.repo, 'README.md'), 'Moved\n');
        at.world.git(['-c', 'gc.auto=0', 'commit', '-qam', 'Move'], at.world.repo);
        return cli('land', 'ID')(at);
      },
      '`discard`': async (at) => {
        await timeRun(at);
        // It waits until the folders of earlier steps are deleted.
        await at.world.json(['prune']);
        return cli('discard', 'ID')(at);
      },
    },
    1,
  );
};

export const largeDiff: Group = async function* () {
  const size = 'A 20 MB diff';
  const cases = await casesOf(async (scale) => {
    const at = { world: await confinedIfPossible() };
    await timeRun(at);
    const line = (_, n) => `export const value${n} = 'a line of fifty characters';\n`;
    const text = Array.from({ length: 4000 * scale }, line).join('');
    for (let n = 0; n < 10; n++) at.world.write(join(at.cwd, `lib/part-${n}.ts`), `// ${n}\n${text}`);
    return at;
  });
  yield* compare(
    size,
    cases,
    {
      '`verify`': cli('verify', 'ID'),
      '`follow`': cli('follow', 'ID'),
      '`diff`': cli('diff', 'ID'),
      '`diff --stat`': cli('diff', 'ID', '--stat'),
    },
    3,
  );
  yield* compare(size, cases, { '`land`': cli('land', 'ID') }, 1);
  yield memoryRow(size, cases);
  yield* compareViews(size, cases, [RECENT, SESSION, CHANGES]);
};

export const longOutput: Group = async function* () {
  const size = 'A check that prints 500 MB';
  const cases = await casesOf(async () => ({ world: await confinedIfPossible() }));
  async function timeFailingRun(at): Promise<number> {
    const half = `{ yes 'ok 1234 - an ordinary test that passes' || true; } | head -c ${at.scale * 25e6}`;
    const input = taskWith(`${half}; printf '\\nnot ok 5 - the needle\\n'; ${half}; false`);
    nextEdit(at.world);
    return timeOf(async () => {
      const { json } = await at.world.run(['run', '-', '--wait', '--rounds', '1', '--json'], { input });
      if (!json.verify.checks[0].tail.includes('the needle'))
        throw new Error('The excerpt lacks the failure.');
    });
  }
  yield* compare(size, cases, { '`run --wait`': timeFailingRun }, 1);
  yield memoryRow(size, cases);
  yield* compareViews(size, cases, [
    RECENT,
    SESSION,
    { name: 'Verify', click: '#tab-verify', shown: '.verdict' },
  ]);
};

import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { writeFile } from '../support/files.ts';
import { until } from '../support/until.ts';
import { git, readyTask, taskText, taskWorld } from './support.ts';

test.skipIf(skipsSandbox)(
  'by default, no path that a task works or is checked in has a dot folder',
  async () => {
    const world = await taskWorld({ confined: true });
    // As Express's sendFile does. Set-up runs in the worktree, and again in the clean checkout.
    const setup = [`[[ "\${PWD#"$HOME"}" != */.* ]]`];

    const first = await readyTask(world, taskText('# First', { setup }));
    const work = join(world.home, 'zcode-executor-work');
    expect([dirname(first.cwd), statSync(work).mode & 0o777]).toEqual([join(work, 'worktrees'), 0o700]);

    const checks = [`test ! -e "${first.cwd}"`, 'sh test.sh'];
    await readyTask(world, taskText('# Another task sees nothing of the first', { checks }));
  },
);

test('a data folder that the user has named holds the worktrees too', async () => {
  const world = await taskWorld({ dataDir: 'disk/data' });

  expect(dirname((await readyTask(world)).cwd)).toBe(join(world.dataDir, 'worktrees'));
});

test.skipIf(skipsSandbox)(
  "commands get no NO_COLOR of ours, which would fail commander.js's own tests",
  async () => {
    const world = await taskWorld({ confined: true });
    world.zcode.steps({ bash: 'echo "42$NO_COLOR" > src/a.txt' });
    const unset = 'test -z "$NO_COLOR"';

    await readyTask(world, taskText('# Colours', { setup: [unset], checks: [unset, 'sh test.sh'] }));
  },
);

test('status names the set-up or the hook that runs in the clean checkout', async () => {
  const world = await taskWorld();
  const waitFor = (name) => `until [ -e "$HOME/${name}" ]; do sleep 0.05; done`;
  const shows = (text) => until(async () => (await world.run(['status', id])).stdout.includes(text));
  writeFile(join(world.repo, '.git/hooks/pre-commit'), `#!/bin/sh\n${waitFor('hook')}\n`, 0o755);
  const setup = [`grep -q 41 src/a.txt || ${waitFor('setup')}`];
  const { id } = await world.json(['run', '-'], { input: taskText('# Slow', { setup }) });

  await shows('Verifying: setup 1 of 1, grep');
  writeFile(join(world.home, 'setup'), '');
  await world.json(['follow', id]);
  const landing = world.json(['land', id]);
  await shows('Verifying: hook 1 of 2, pre-commit');
  writeFile(join(world.home, 'hook'), '');
  expect((await landing).taskState).toBe('landed');
});

test("a check can compare with the remote's copy of the base", async () => {
  const world = await taskWorld();
  for (const name of ['main', 'other']) git(world, 'update-ref', `refs/remotes/origin/${name}`, 'main');
  const checks = [
    'test "$(git diff --name-only origin/main...HEAD)" = src/a.txt',
    'test "$(git branch --remotes)" = "  origin/main"',
  ];

  await readyTask(world, taskText('# Affected files', { checks }));
});

import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { readyTask, taskText, taskWorld } from './support.ts';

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

import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { writeFile } from '../support/files.ts';
import { commandLines } from '../support/processes.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import { git, isGone, readyTask, subjects, taskText, taskWorld } from './support.ts';

const pathOf = (name: string) =>
  execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();

/** Lands a task, and stops the host for good once git has moved the base. */
async function landAndCrash(world: World, id: string): Promise<void> {
  const real = pathOf('git');
  const script = `#!/bin/sh\ncase "$*" in *--ff-only*) kill -STOP ${world.hostPid()} ;; esac\nexec '${real}' "$@"\n`;
  const trap = writeFile(join(world.binFolder, 'git'), script, 0o755);
  const before = git(world, 'rev-parse', 'main');
  const caller = world.start(['land', id]);
  await until(() => git(world, 'rev-parse', 'main') !== before);
  await caller.kill();
  await world.killHost();
  rmSync(trap);
}

test.each([
  ['discard', 2],
  ['cancel', 0],
])('`%s` after a land that got through unrecorded finds that the task has landed', async (command, code) => {
  const world = await taskWorld();
  const { id, cwd } = await readyTask(world);
  await landAndCrash(world, id);

  expect((await world.run([command, id])).code).toBe(code);
  expect((await world.json(['status', id])).taskDetail).toMatchObject({
    state: 'landed',
    commit: git(world, 'rev-parse', 'main'),
  });
  expect([subjects(world), isGone(cwd)]).toEqual([['Make it 42', 'Start'], true]);
});

test('the next host settles the ticket of a task that had just become ready', async () => {
  const world = await taskWorld({ offpeak: { ready: 'at-once' } });
  world.offpeak.failNext('settle', 'hang');
  const { id } = await world.json(['run', '-', '--offpeak'], { input: taskText() });
  await until(() => world.offpeak.callsTo('settle').length > 0);
  await world.killHost();

  expect((await world.json(['status', id])).taskState).toBe('ready');
  await until(() => world.offpeak.tickets[0].settledAt);
});

test('the next host deletes the worktree of a task that had just landed', async () => {
  const world = await taskWorld();
  const { id, cwd } = await readyTask(world);
  const registry = join(world.dataDir, 'sessions.json');
  const open = world.read(registry);
  await world.json(['land', id]);
  await world.killHost();
  // As it was between the event and what follows from it.
  world.write(registry, open);
  world.write(join(cwd, 'src/a.txt'), '42\n');
  world.write(join(world.dataDir, 'unfinished', id), '');

  expect((await world.json(['list'])).sessions).toMatchObject([{ id, taskState: 'landed' }]);
  await until(() => isGone(cwd));
});

test.skipIf(skipsSandbox || process.platform !== 'linux')(
  'a sandbox that hangs as it starts holds up no cancel, and does not outlast the next host',
  async () => {
    const world = await taskWorld({ confined: true });
    const name = join(world.root, 'stranded');
    // As bubblewrap's own child does when it loses its parent too early.
    const strand = `case "$*" in *read-tree*) (trap '' TERM; exec -a ${name} sleep 600) & wait ;; esac`;
    writeFile(
      join(world.binFolder, 'bwrap'),
      `#!/bin/bash\n${strand}\nexec ${pathOf('bwrap')} "$@"\n`,
      0o755,
    );
    const isStranded = () => commandLines().some((line) => line.startsWith(name));

    const { id } = await world.json(['run', '-'], { input: taskText() });
    await until(isStranded);
    await world.json(['cancel', id]);
    expect(isStranded()).toBe(false);

    await world.json(['rework', id]);
    await until(isStranded);
    await world.killHost();
    await world.json(['list']);
    expect(isStranded()).toBe(false);
  },
);

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Running } from '../../support/processes.ts';
import { testWorld } from '../../support/vitest.ts';
import { git } from '../../tasks/support.ts';
import { auditWork, found, leftWhenClosed, leftWhenPruned } from './audit.ts';
import { escapeLog, FILES, fileOf } from './project.ts';
import { User } from './user.ts';
import type { Account } from './workload.ts';

test('the audit passes a sound world, and finds each fault that is planted in it', async () => {
  const world = await testWorld({ files: FILES });
  const land = (name: string, content = name) => {
    world.write(join(world.repo, fileOf(name)), content);
    git(world, 'add', fileOf(name));
    git(world, 'commit', '-qm', name, '--only', fileOf(name));
  };
  const task = (name: string, end: Account['tasks'][number]['end']) =>
    account.tasks.push({ name, id: 'id', kind: 'plain', end });
  const user = new User(world);
  const account: Account = { tasks: [], approvals: new Map([['asks', new Set(['once'])]]), user };
  const audit = async () =>
    found({ ...auditWork(world, account), ...(await leftWhenClosed(world)), ...leftWhenPruned(world) });
  task('good', 'landed');
  land('good');
  task('given-up', 'discarded');
  await user.commit('theirs');
  world.write(escapeLog(world), 'asks\n');
  expect(await audit()).toEqual({});

  land('good', 'again');
  land('given-up');
  task('missing', 'landed');
  task('hanging', 'stuck');
  await user.commit('dropped');
  land('unsound', 'broken');
  git(world, 'reset', '-q', '--keep', 'HEAD~2');
  git(world, 'add', 'src/staged.txt');
  world.write(join(world.repo, 'src/ignored.local'), 'overwritten');
  world.write(escapeLog(world), 'asks\nasks\ncheck\n');
  world.write(join(world.dataDir, 'host.log'), 'a fault\n');
  const stray = new Running(['-e', 'setTimeout(() => {}, 600_000)', world.root], {});
  world.commands.push(stray);
  const folders = ['worktrees/left', 'checkouts/left', 'runs/left'].map((name) => join(world.dataDir, name));
  for (const folder of folders) world.write(join(folder, 'file'), '');
  git(world, 'update-ref', 'refs/zcode-executor/x_1/start', 'HEAD');
  world.write(join(world.repo, '.git/refs/heads/main.lock'), '');
  world.offpeak.tickets.push({ id: 'kept', taskId: 'x_1', state: 'active', position: 0, queuedAt: 0 });

  expect(await audit()).toEqual({
    commitsThatFail: [expect.stringContaining(' unsound')],
    landedTwice: ['good id'],
    lost: ['hanging id', 'missing id', 'dropped'],
    landedUnasked: ['given-up id'],
    changesToUncommittedWork: [
      expect.stringContaining("user's src/ignored"),
      'new: src/ignored.local: overwritten',
    ],
    unapprovedCommands: ['asks', 'check'],
    hostFaults: ['a fault'],
    processes: [expect.stringContaining('setTimeout')],
    folders: folders.slice(0, 2),
    tickets: ['kept'],
    refs: ['refs/zcode-executor/x_1/start'],
    gitLocks: ['refs/heads/main.lock'],
    runFolders: folders.slice(2),
  });
});

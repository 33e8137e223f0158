import { join } from 'node:path';
import { expect, test } from './fixture.ts';
import {
  button,
  card,
  expectAccessible,
  openSession,
  pressByKeyboard,
  runTask,
  scriptTurns,
  showTab,
  tabTo,
} from './panel-helpers.ts';

test.use({ worldOptions: { config: {}, files: { 'src/a.txt': '41\n' } } });

const writes = (content) => ({ write: 'src/a.txt', content: `${content}\n` });
const git = (world, ...args) => world.git(args, world.repo).trim();

test('a task goes from its notification to landed by keyboard alone', { tag: '@linux' }, async ({
  app,
  world,
  desktop,
}) => {
  scriptTurns(world, { 'Make it 42': [writes(42), { write: 'package.json', content: '{}\n' }] });
  await runTask(world, 'Make it 42', { header: 'setup: npm --version\n' });
  await desktop.clickNotification();
  const { panel } = app;
  const ready = card(panel, 'Ready for main · Make it 42');
  await expect(ready).toBeFocused();
  expect(await desktop.dismissNotifications()).toMatchObject({
    title: 'Ready to land',
    body: 'Make it 42\n2 files changed',
  });
  await expect(button(ready, 'Land…')).toBeEnabled();
  await expectAccessible(panel, 'ready');

  await pressByKeyboard(ready.getByRole('button', { name: /^2 files.*1 steers tools/ }));
  await expect(panel.locator('.diff-line')).toHaveText(['1+{}', '1−41', '1+42']);
  await expectAccessible(panel, 'ready-changes');
  await panel.keyboard.press('Escape');
  await pressByKeyboard(ready.getByRole('button', { name: /^Verified · 1 check passed/ }));
  await expect(panel.getByRole('heading', { name: 'Verified' })).toBeVisible();
  await panel.keyboard.press('Escape');

  await pressByKeyboard(button(ready, 'Land…'));
  await expect(ready.getByRole('textbox', { name: 'Commit message' })).toHaveValue('Make it 42');
  await panel.keyboard.type(', at last\n\nIt was 41.');
  await expectAccessible(panel, 'land');
  const inTheWay = world.write(join(world.repo, 'src/a.txt'), 'mine\n');
  await pressByKeyboard(button(ready, 'Land on main'));
  await expect(ready.getByRole('alert')).toContainText('src/a.txt');
  await expect(ready.getByRole('alert')).not.toContainText('zcode-executor ');

  world.write(inTheWay, '41\n');
  await pressByKeyboard(button(ready, 'Land on main'));
  const landed = card(panel, 'Landed · Make it 42');
  await expect(landed).toBeFocused();
  await expect(landed).toContainText(`Landed on main as ${git(world, 'rev-parse', 'HEAD').slice(0, 10)}`);
  expect(git(world, 'log', '-1', '--format=%B')).toBe('Make it 42, at last\n\nIt was 41.');
  expect(await desktop.notificationCount()).toBe(0);
  await expectAccessible(panel, 'landed');
  await pressByKeyboard(button(landed, 'Dismiss'));

  await pressByKeyboard(panel.getByRole('button', { name: /^Make it 42.*Landed/ }));
  await expectAccessible(panel, 'landed-timeline');
  await pressByKeyboard(panel.getByRole('tab', { name: 'Timeline' }), 'ArrowRight');
  await panel.keyboard.press('ArrowRight');
  await expect(panel.locator('.diff-line')).toHaveCount(3);
});

test('a failed task shows its output, and can be reworked, verified again, discarded and pruned', async ({
  app,
  world,
}) => {
  scriptTurns(world, { 'Try 42': [{ hold: 'reworking' }, writes(42)], Guess: [writes(40)] });
  const id = await runTask(world, 'Guess', { flags: ['--rounds', '1'] });
  const panel = await app.openPanel();
  const failed = card(panel, 'The work did not pass · Guess');
  await expect(failed.getByRole('group', { name: 'Output of grep' })).toContainText('expected 42, got 40');
  await expect(button(failed, 'Land…')).toHaveCount(0);
  await expect(button(failed, 'Rework…')).toBeEnabled();
  await expectAccessible(panel, 'failed');

  await pressByKeyboard(button(failed, 'Rework…'));
  await panel.keyboard.type('Try 42\n');
  await expect(card(panel, 'Guess')).toContainText('Round 2 of 4');
  world.zcode.release('reworking');
  await expect(card(panel, 'Ready for main · Guess')).toContainText('2 rounds');

  world.write(join((await world.json(['status', id])).cwd, 'src/b.txt'), 'by hand\n');
  const changed = card(panel, 'Changed since it was verified · Guess');
  await expect(button(changed, 'Verify again')).toBeEnabled();
  await expect(button(changed, 'Land…')).toHaveCount(0);
  await expectAccessible(panel, 'changed');
  await button(changed, 'Verify again').click();
  const ready = card(panel, 'Ready for main · Guess');
  await expect(ready).toContainText('2 files');

  await button(ready, 'Discard').click();
  await expect(button(ready, 'Keep it')).toBeFocused();
  await pressByKeyboard(button(ready, 'Discard'));
  await expect(panel.getByRole('button', { name: /^Guess.*Discarded/ })).toBeVisible();
  await openSession(panel, 'Guess');
  await showTab(panel, 'Changes');
  await expect(panel.getByText('by hand')).toBeVisible();
  await button(panel, 'Back').click();

  await showTab(panel, 'Setup');
  const disk = panel.locator('section').filter({ hasText: 'Sessions and worktrees take' });
  await expect(disk).toContainText(/\d [kM]B.*Nothing to remove/);
  await disk.getByRole('combobox').selectOption('Of any age');
  await button(disk, 'Prune…').click();
  await expect(disk.getByRole('group', { name: 'Sessions to remove' })).toContainText('Guess');
  await tabTo(button(disk, 'Remove'));
  await expectAccessible(panel, 'prune');
  await button(disk, 'Remove').click();
  await expect(disk).toContainText('Nothing to remove');
  expect((await world.json(['list'])).sessions).toEqual([]);
});

test('waiting tasks say what they wait for, and interrupted ones resume together', async ({
  launch,
  world,
}) => {
  world.setConfig({ maxRunning: 1 });
  scriptTurns(world, {
    Second: [writes(42), { write: 'src/b.txt', content: 'b' }],
    '': [{ hold: 'working' }, writes(42)],
  });
  const panel = await (await launch()).openPanel();
  const first = await runTask(world, 'First');
  await runTask(world, 'Second', { flags: ['--after', first] });
  await runTask(world, 'Third');
  await world.zcode.held('working');
  await expect(card(panel, 'Second')).toContainText('Starts after “First”');
  await expect(card(panel, 'Third')).toContainText('Waiting for a place');
  await expect(panel.getByRole('heading', { level: 2 })).toHaveText(['Running', 'Waiting']);
  await expectAccessible(panel, 'waiting');

  await world.json(['quit', '--force']);
  world.zcode.release('working');
  const again = await (await launch()).openPanel();
  await expect(again.getByText('3 tasks were interrupted')).toBeVisible();
  await expect(button(again, 'Resume all')).toBeEnabled();
  await expectAccessible(again, 'interrupted');
  await button(again, 'Resume all').click();
  await expect(card(again, /^Ready for main/)).toHaveCount(3, { timeout: 60_000 });
  await expect(card(again, /· Second$/)).toContainText('It can land once “First” has.');
  await expect(button(card(again, /· Second$/), 'Land…')).toHaveCount(0);
});

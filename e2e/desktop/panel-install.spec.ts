import { existsSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { addAgents, copyProgram, launcherIn, skillIn } from '../package/installed.ts';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import { expect, test } from './fixture.ts';
import { button, expectAccessible, pressByKeyboard, showTab } from './panel-helpers.ts';

const row = (panel, name) =>
  panel.getByRole('listitem').filter({ has: panel.getByText(name, { exact: true }) });

test('the buttons install and remove each part, by keyboard', async ({ app, world }) => {
  addAgents(world, '.claude');
  const panel = await app.openPanel();
  await showTab(panel, 'Setup');

  await pressByKeyboard(button(panel, 'Install Command line'));
  await expect(button(panel, 'Remove Command line')).toBeFocused();
  await expect(row(panel, 'Command line')).toContainText('export PATH="$HOME/.local/bin:$PATH"');
  expect(existsSync(skillIn(world))).toBe(false);
  await pressByKeyboard(button(panel, 'Install Skill'));
  await expect(row(panel, 'Skill').getByRole('img', { name: 'OK' })).toBeVisible();
  await expectAccessible(panel, 'installed');

  addAgents(world, '.codex');
  await button(panel, 'Check again').click();
  await expect(row(panel, 'Skill').getByRole('button')).toHaveText(['Install', 'Remove']);

  await pressByKeyboard(button(panel, 'Remove Skill'));
  await expect(button(panel, 'Install Skill')).toBeVisible();
  // The launcher works, and the command knows what the panel made.
  world.cli = [launcherIn(world)];
  expect((await world.json(['setup', '--undo'])).items).toEqual([
    { part: 'cli', path: launcherIn(world), state: 'removed' },
  ]);
});

test("in Chinese, it explains a file of the user's, and takes over from another copy", async ({
  launch,
  world,
}) => {
  addAgents(world, '.claude');
  copyProgram(world, 'other');
  await world.json(['setup']);
  writeFile(launcherIn(world), 'mine');
  const { panel } = await launch({ background: false, settings: { language: 'zh-CN' } });
  await showTab(panel, '设置');

  await expect(row(panel, '命令行工具')).toContainText(`${launcherIn(world)} 是你自己的文件`);
  await expect(row(panel, '命令行工具').getByRole('button')).toHaveCount(0);
  await button(panel, '更新 技能').click();
  await expect(button(panel, '移除 技能')).toBeVisible();
  expect(readlinkSync(skillIn(world))).toBe(join(PROJECT_ROOT, 'skills/zcode-executor'));
  expect(world.read(launcherIn(world))).toBe('mine');
});

test('it says when there is no agent, and why an install failed', async ({ app, world }) => {
  writeFile(join(world.home, '.local'), 'a file');
  const panel = await app.openPanel();
  await showTab(panel, 'Setup');

  await expect(row(panel, 'Skill')).toContainText('Found no Claude Code');
  await button(panel, 'Install Command line').click();
  await expect(panel.getByRole('alert')).toContainText(join(world.home, '.local'));
});

test("a start repairs the links of a copy that is gone, but not the user's changes", async ({
  launch,
  world,
}) => {
  addAgents(world, '.claude', '.agents');
  const old = copyProgram(world, 'old');
  await world.json(['setup']);
  for (const gone of [old, skillIn(world)]) rmSync(gone, { recursive: true });
  writeFile(launcherIn(world), 'mine');

  await launch();
  await expect.poll(() => existsSync(skillIn(world, '.agents'))).toBe(true);
  expect([world.read(launcherIn(world)), existsSync(skillIn(world))]).toEqual(['mine', false]);
});

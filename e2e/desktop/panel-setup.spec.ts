import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { liveScript } from '../doctor/live-script.ts';
import { expect, test } from './fixture.ts';
import { button, expectAccessible, showTab } from './panel-helpers.ts';

const check = (panel, title) =>
  panel.getByRole('listitem').filter({ has: panel.getByText(title, { exact: true }) });

test.describe('with no login', () => {
  test.use({ worldOptions: { login: 'none' } });

  test('the first run opens Setup, which names the fix and sees it made', async ({ launch, world }) => {
    const { panel } = await launch({ background: false, settings: null });

    await expect(panel.getByRole('heading', { name: 'Welcome' })).toBeVisible();
    await expect(check(panel, 'ZCode App').getByRole('img', { name: 'OK' })).toBeVisible();
    await expect(check(panel, 'Plan or API key').getByRole('img', { name: 'Problem' })).toBeVisible();
    await expect(check(panel, 'Plan or API key')).toContainText('ZCode is not logged in');

    await expect(check(panel, 'Connection and models')).toContainText(
      'Not checked until “Plan or API key” passes.',
    );

    world.logIn('upgraded');
    await button(panel, 'Check again').click();
    await expect(check(panel, 'Plan or API key').getByRole('img', { name: 'OK' })).toBeVisible();
    await expect(check(panel, 'Connection and models')).toContainText('GLM');
  });
});

test('the language changes at once and is kept', async ({ app, world }) => {
  const panel = await app.openPanel();
  await showTab(panel, 'Setup');
  await panel.getByLabel('Language').focus();
  await panel.keyboard.press('End');

  await expect(panel.getByRole('tab')).toHaveText(['当前', '最近', '设置']);
  await expect(panel.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(panel.getByRole('heading', { name: '环境检查' })).toBeVisible();
  await expect(panel.getByLabel('语言')).toBeFocused();
  expect(JSON.parse(world.read(join(world.dataDir, 'desktop.json'))).language).toBe('zh-CN');
});

test('notifications and launch at login', { tag: '@linux' }, async ({ app, desktop }) => {
  const panel = await app.openPanel();
  await showTab(panel, 'Setup');

  await button(panel, 'Send a test').click();
  await expect(panel.getByText('Sent. If you saw nothing')).toBeVisible();
  await expect.poll(() => desktop.notificationCount()).toBe(1);
  await panel.getByRole('switch', { name: 'Notifications' }).click();
  await expect(button(panel, 'Send a test')).toBeDisabled();

  await panel.getByRole('switch', { name: 'Launch at login', checked: false }).click();
  await expect(panel.getByRole('switch', { name: 'Launch at login' })).toBeChecked();
});

test('the live check says what it costs before it runs, and Setup shows the proxy', async ({
  app,
  world,
}) => {
  world.zcode.script(liveScript());
  const panel = await app.openPanel();
  await showTab(panel, 'Setup');
  await expect(check(panel, 'Proxy').getByRole('img', { name: 'OK' })).toBeVisible();
  const live = panel.locator('section').filter({ hasText: 'Live check' });
  await expect(live.locator('.why')).toContainText('quota');
  expect(world.zcode.records('tool')).toEqual([]);

  await button(live, 'Run it and spend quota').click();
  await showTab(panel, 'Now');
  await showTab(panel, 'Setup');
  await expect(live.getByRole('status')).toHaveText('Nothing failed.', { timeout: 60_000 });
  await live.getByText('safe to paste').click();
  const report = JSON.parse(await live.locator('pre').textContent());
  await expect(live.getByRole('listitem').first()).toContainText(report.lines[0].assumption);
  await expectAccessible(panel, 'live-check');
});

test.describe('signed in, with no key', () => {
  test.use({ worldOptions: { login: 'fresh' } });

  test('each step names its own cause, or the step that holds it up', async ({ app, world }) => {
    const panel = await app.openPanel();
    await showTab(panel, 'Setup');
    await expect(check(panel, 'Plan or API key')).toContainText('No usable API key');
    await expect(check(panel, 'Plan or API key')).not.toContainText(/sign in|not logged in/i);

    world.logIn('upgraded');
    const config = world.write(join(world.dataDir, 'config.json'), '{');
    await button(panel, 'Check again').click();
    await expect(check(panel, 'Connection and models')).toContainText('until “Automatic review” passes');
    await expect(check(panel, 'Automatic review')).toContainText(config);

    world.setConfig({});
    renameSync(join(world.root, 'ZCode.app'), join(world.root, 'gone'));
    await button(panel, 'Check again').click();
    await expect(check(panel, 'ZCode App').getByRole('img', { name: 'Problem' })).toBeVisible();
    await expect(check(panel, 'ZCode App')).not.toContainText('or later or later');
    await expect(check(panel, 'Off-peak')).toContainText('Not checked until “ZCode App” passes.');
    await expectAccessible(panel, 'setup-problems');
    renameSync(join(world.root, 'gone'), join(world.root, 'ZCode.app'));
  });
});

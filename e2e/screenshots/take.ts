// `npm run screenshots` photographs the real app, running on the simulators, into docs/images.
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../desktop/fixture.ts';
import { button, showTab } from '../desktop/panel-helpers.ts';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import type { World } from '../support/world.ts';
import { CHINESE, ENGLISH, FILES, scriptOf, taskText } from './story.ts';

test.use({ worldOptions: { confined: true, config: {}, files: FILES } });

async function photograph(panel: Page, name: string, colorScheme: 'light' | 'dark'): Promise<void> {
  await panel.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await panel.mouse.move(0, 0);
  await expect(panel.locator('body')).not.toContainText('zx-');
  const devtools = await panel.context().newCDPSession(panel);
  const clip = { x: 0, y: 0, width: 400, height: 600, scale: 2 };
  const { data } = await devtools.send('Page.captureScreenshot', { clip });
  writeFile(join(PROJECT_ROOT, 'docs', 'images', `${name}.png`), Buffer.from(data, 'base64'));
}

/** Runs the story's tasks in a repository called "ledger", until one is ready. Returns what starts the one that asks. */
async function play(world: World, story: typeof CHINESE): Promise<() => Promise<unknown>> {
  const cwd = join(dirname(world.repo), 'ledger');
  world.git(['clone', '-q', world.repo, cwd]);
  world.zcode.script(scriptOf(story));
  const run = (title: string, ...flags: string[]) =>
    world.run(['run', '-', ...flags], { cwd, input: taskText(title) });
  await run(story.working.title);
  expect((await run(story.finished.title, '--wait')).code).toBe(0);
  return () => run(story.asking.title);
}

test('English', async ({ app, world }) => {
  const ask = await play(world, ENGLISH);
  const panel = await app.openPanel();
  await expect(button(panel, 'Land…')).toBeEnabled();
  await photograph(panel, 'panel-light', 'light');

  await panel.getByRole('button', { name: /^2 files/ }).click();
  await expect(panel.locator('[data-syntax]').getByText('prints JSON')).toBeVisible();
  await photograph(panel, 'session-changes', 'dark');
  await showTab(panel, 'Timeline');
  await expect(panel.getByText('json', { exact: true })).toBeVisible();
  await photograph(panel, 'session-timeline', 'light');

  await button(panel, 'Back').click();
  await ask();
  await expect(button(panel, 'Allow once')).toBeEnabled();
  await photograph(panel, 'panel-dark', 'dark');
});

test('Chinese', async ({ launch, world }) => {
  const app = await launch({ settings: { language: 'zh-CN' } });
  await play(world, CHINESE);
  const panel = await app.openPanel();
  await expect(button(panel, '合入…')).toBeEnabled();
  await photograph(panel, 'panel-zh', 'light');
});

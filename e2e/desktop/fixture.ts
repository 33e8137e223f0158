import { test as base } from '@playwright/test';
import { findElectron } from '../../scripts/lib/electron.mjs';
import { createWorld, type World, type WorldOptions } from '../support/world.ts';
import { App, type LaunchOptions } from './app.ts';
import { Desktop } from './desktop.ts';

export { expect } from '@playwright/test';

interface TestFixtures {
  /** For `test.use`. By default review is off, so that every request reaches the person. */
  worldOptions: WorldOptions;
  world: World;
  /** Starts the app, for a test that must prepare the world first. */
  launch(options?: LaunchOptions): Promise<App>;
  /** The app, started in the background. */
  app: App;
}

interface WorkerFixtures {
  /** Null outside Linux, where the app opens on the real screen. Tag a test that uses it `@linux`. */
  desktop: Desktop;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  desktop: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const desktop = process.platform === 'linux' && !process.env.NO_DESKTOP ? await Desktop.start() : null;
      await use(desktop);
      desktop?.stop();
    },
    { scope: 'worker' },
  ],

  worldOptions: [{}, { option: true }],

  world: [
    async ({ desktop, worldOptions }, use, testInfo) => {
      testInfo.skip(Boolean(process.env.NO_DESKTOP), process.env.NO_DESKTOP);
      const world = await createWorld({
        config: { review: { enabled: false }, extraTools: ['mcp__db__query', 'mcp__x__y'] },
        ...worldOptions,
      });
      Object.assign(world.env, desktop?.env, { ELECTRON_OVERRIDE_DIST_PATH: findElectron().dist });
      await use(world);
      if (testInfo.status !== testInfo.expectedStatus)
        await desktop?.screenshot(testInfo.outputPath('screen.png'));
      await world.close();
      await desktop?.dismissNotifications();
    },
    { auto: true },
  ],

  launch: ({ world }, use) => use((options) => App.launch(world, options)),

  app: async ({ launch }, use) => use(await launch()),
});

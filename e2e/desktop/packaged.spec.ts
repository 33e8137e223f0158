import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { electronFlags } from '../../scripts/lib/electron.mjs';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { writeAppImage } from '../package/app-image.ts';
import { addAgents, hostMode, launcherIn, limitPath, runTask, skillIn } from '../package/installed.ts';
import { installGlobally, packTarball } from '../package/npm.ts';
import { packUnpacked } from '../package/unpacked.ts';
import { isAlive, Running } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { test as base, expect } from './fixture.ts';

const test = base.extend<object, { unpacked: string }>({
  unpacked: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const output = mkdtempSync(join(tmpdir(), 'zx-package-'));
      await use(packUnpacked(output));
      rmSync(output, { recursive: true });
    },
    { scope: 'worker', timeout: 300_000 },
  ],
});

test.skip(Boolean(process.env.NO_DESKTOP), process.env.NO_DESKTOP);

/** Leaves the machine with no Node and no other Electron. */
function bareMachine(world) {
  limitPath(world, [
    'git',
    'ps',
    'sh',
    'bash',
    'readlink',
    'cp',
    'rm',
    ...(skipsSandbox ? [] : ['bwrap', 'socat', 'cat']),
  ]);
  Object.assign(world.env, { ZCODE_EXECUTOR_HEADLESS: undefined, ELECTRON_OVERRIDE_DIST_PATH: undefined });
  addAgents(world, '.claude');
}

function placeApp(world, unpacked, name) {
  const folder = join(world.root, name);
  execFileSync('cp', ['-al', unpacked, folder]);
  world.cli = [join(folder, 'resources/bin/zcode-executor')];
  return folder;
}

async function quit(world) {
  const { pid } = await world.json(['quit']);
  await until(() => !isAlive(pid));
}

test.describe('the packaged app', { tag: '@linux' }, () => {
  test('its CLI needs no Node, starts the tray app and runs a task', async ({ world, unpacked, desktop }) => {
    bareMachine(world);
    const folder = placeApp(world, unpacked, 'My Apps 应用');
    symlinkSync('../My Apps 应用/resources/bin/zcode-executor', join(world.binFolder, 'linked'));
    world.cli = [join(world.binFolder, 'linked')];
    // Electron rejects this option, and a project's checks may need it.
    world.env.NODE_OPTIONS = '--openssl-legacy-provider';

    expect(await runTask(world, 'test "$NODE_OPTIONS" = --openssl-legacy-provider')).toEqual(['made.txt']);
    expect(hostMode(world)).toBe('desktop');
    expect(realpathSync(`/proc/${world.hostPid()}/exe`)).toBe(join(folder, 'zcode-executor-app'));
    await expect.poll(() => desktop.windows()).toHaveLength(1);
    expect(world.read(join(folder, 'resources/dist/licenses/desktop.md'))).toContain('zod');
    for (const manifest of ['.claude-plugin/marketplace.json', 'skills/.claude-plugin/plugin.json'])
      expect(existsSync(join(folder, 'resources', manifest)), manifest).toBe(true);

    await quit(world);
    await world.json(['list'], { env: { DISPLAY: undefined } });
    expect(hostMode(world)).toBe('headless');
  });

  test('its panel installs, and the links follow a move but not a second copy', async ({
    world,
    unpacked,
  }) => {
    bareMachine(world);
    const first = placeApp(world, unpacked, 'Downloads');
    // The fuses keep Playwright out of the main process, but not out of the page.
    const args = [...electronFlags, '--remote-debugging-port=0', '--lang=en'];
    const app = new Running(args, { env: world.env }, join(first, 'zcode-executor-app'));
    world.commands.push(app);
    const browser = await chromium.connectOverCDP(
      await until(() => /ws:\/\/\S+(?=\s)/.exec(app.stderr)?.[0]),
    );
    const panel = await until(() => browser.contexts().flatMap((context) => context.pages())[0]);
    for (const part of ['Command line', 'Skill']) {
      await panel.getByRole('button', { name: `Install ${part}` }).click();
      await expect(panel.getByRole('button', { name: `Remove ${part}` })).toBeVisible();
    }
    await panel.getByRole('switch', { name: 'Launch at login' }).click();
    const autostart = join(world.home, '.config/autostart/zcode-executor.desktop');
    await until(() => world.read(autostart)?.includes(first));
    await browser.close();
    await quit(world);

    const second = placeApp(world, unpacked, 'Applications');
    await world.json(['list']);
    await quit(world);
    expect(readlinkSync(skillIn(world))).toBe(join(first, 'resources/skills/zcode-executor'));

    rmSync(first, { recursive: true });
    await world.json(['list']);
    await until(() => existsSync(join(skillIn(world), 'SKILL.md')));
    expect(world.read(launcherIn(world))).toContain(second);
    await until(() => world.read(autostart)?.includes(second));
    world.cli = [launcherIn(world)];
    await quit(world);
  });

  test('as an AppImage, nothing leads into its passing mount', async ({ world, unpacked }) => {
    bareMachine(world);
    const image = writeAppImage(join(world.root, 'My zcode-executor.AppImage'), unpacked, world.tmp);
    const script = 'require(process.env.APPDIR + "/resources/dist/cli.cjs")';
    world.cli = [image, '-e', script, '--', '--no-sandbox'];
    await world.json(['setup'], { env: { ELECTRON_RUN_AS_NODE: '1' } });
    expect(existsSync(join(skillIn(world), 'SKILL.md'))).toBe(true);

    world.cli = [launcherIn(world)];
    await world.json(['list'], { env: { DISPLAY: undefined } });
    // By now the mount of the command that started this host is gone.
    expect([await runTask(world), hostMode(world)]).toEqual([['made.txt'], 'headless']);
    await quit(world);

    const renamed = join(world.root, 'zcode-executor-2.AppImage');
    renameSync(image, renamed);
    world.commands.push(new Running([...electronFlags, '--background'], { env: world.env }, renamed));
    await until(() => hostMode(world) === 'desktop' && world.read(launcherIn(world))?.includes(renamed));
    await quit(world);
  });
});

test('the npm package opens the tray app where there is an Electron', { tag: '@linux' }, async ({
  world,
  desktop,
}) => {
  test.slow();
  await installGlobally(world, await packTarball(world));
  world.env.ZCODE_EXECUTOR_HEADLESS = undefined;
  expect(await runTask(world)).toEqual(['made.txt']);
  expect(hostMode(world)).toBe('desktop');
  await expect.poll(() => desktop.windows()).toHaveLength(1);
});

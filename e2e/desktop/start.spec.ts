import { spawn } from 'node:child_process';
import { until } from '../support/until.ts';
import { spawnApp } from './app.ts';
import { expect, test } from './fixture.ts';

const hostOf = (world) => JSON.parse(world.read(`${world.dataDir}/host.json`) ?? '{}');

test('a second launch opens the panel, unless it is in the background', async ({ app, world }) => {
  expect((await spawnApp(world).done).code).toBe(0);
  expect(await app.isPanelVisible()).toBe(false);
  expect((await spawnApp(world, { background: false }).done).code).toBe(0);
  await until(() => app.isPanelVisible());
  expect(hostOf(world).pid).toBe(app.electron.process().pid);
});

test('the first run shows Setup without taking the focus, and only once @linux', async ({
  launch,
  world,
  desktop,
}) => {
  // An app for another data folder stands for the window in which the person is typing.
  const other = spawnApp(world, { background: false, env: { ZCODE_EXECUTOR_HOME: `${world.home}/other` } });
  const typingIn = await until(() => desktop.focusedWindow());

  const first = await launch({ settings: null });
  await expect(first.panel.getByRole('tab', { name: 'Setup' })).toHaveAttribute('aria-selected', 'true');
  await expect.poll(() => desktop.windows()).toHaveLength(2);
  expect(await desktop.focusedWindow()).toBe(typingIn);
  await Promise.all([first.electron.close(), other.kill('SIGTERM')]);

  const second = await launch({ settings: null });
  const { result } = await second.panel.evaluate(() => window.executor.desktop('updateSettings', {}));
  expect(result).toMatchObject({ firstRun: false, visible: false });
});

test('the app takes over from an idle headless host, but not from a busy one', async ({ launch, world }) => {
  world.zcode.steps({ hold: 'working' });
  const id = await world.newSession();
  const headless = hostOf(world);
  expect((await spawnApp(world).done).code).toBe(0);
  await world.json(['send', id, 'go']);

  const refused = spawnApp(world, { background: false });
  expect((await until(() => refused.lines()[0])).error).toMatchObject({ code: 'busy' });
  await refused.kill();
  world.zcode.release('working');
  expect((await world.json(['follow', id])).outcome).toBe('done');
  expect(hostOf(world)).toEqual({ ...headless, mode: 'headless' });

  const app = await launch({ background: false });
  await until(() => app.isPanelVisible());
  expect(hostOf(world)).toMatchObject({ mode: 'desktop', pid: app.electron.process().pid });
  expect((await world.json(['status', id])).last.outcome).toBe('done');
});

test('an app that cannot start prints why, and exits 1', async ({ world }) => {
  const env = { ZCODE_EXECUTOR_HOME: world.write('a-file', '') };
  const { code, json } = await spawnApp(world, { env }).done;
  expect(code).toBe(1);
  expect(json.error.message).toContain('a-file');
});

for (const ELECTRON_RUN_AS_NODE of [undefined, '1']) {
  test(`the CLI starts the app by itself, with ELECTRON_RUN_AS_NODE=${ELECTRON_RUN_AS_NODE} @linux`, async ({
    world,
    desktop,
  }) => {
    Object.assign(world.env, { ZCODE_EXECUTOR_HEADLESS: undefined, ELECTRON_RUN_AS_NODE });
    // Node takes this, and Electron would not start with it, as the app or as ZCode's runtime.
    world.env.NODE_OPTIONS = '--openssl-legacy-provider';
    world.write(`${world.dataDir}/desktop.json`, {});
    world.zcode.steps({ say: 'Done.' });

    expect((await world.json(['send', await world.newSession(), 'go', '--wait'])).outcome).toBe('done');
    expect(hostOf(world).mode).toBe('desktop');
    await expect.poll(() => desktop.notificationCount()).toBe(1);
    expect(await desktop.windows()).toEqual([]);

    expect((await world.run(['app'])).code).toBe(0);
    await expect.poll(() => desktop.windows()).toHaveLength(1);
  });
}

test('with a display that is gone, the CLI falls back to the headless host @linux', async ({ world }) => {
  Object.assign(world.env, { DISPLAY: ':4242', ZCODE_EXECUTOR_HEADLESS: undefined });
  await world.newSession();
  expect(hostOf(world).mode).toBe('headless');
});

test.describe('with a data folder whose name needs quoting', () => {
  test.use({ worldOptions: { dataDir: '我的 "data" $HOME 100%' } });

  test('launch at login writes an entry that starts the app, and removes it @linux', async ({
    app,
    world,
    launch,
  }) => {
    const entry = `${world.home}/.config/autostart/zcode-executor.desktop`;
    const toggle = async (app) => {
      await (await app.openPanel()).getByRole('tab', { name: 'Setup' }).click();
      await app.panel.getByRole('switch', { name: 'Launch at login' }).click();
    };
    await toggle(app);
    await until(() => world.read(entry));
    await app.electron.close();

    // GLib's launcher reads the entry as a session does at login.
    spawn('gio', ['launch', entry], {
      env: { ...world.env, ZCODE_EXECUTOR_HOME: undefined },
      stdio: 'ignore',
    });
    await until(() => world.hostPid());
    expect(hostOf(world).mode).toBe('desktop');
    await world.killHost();

    await toggle(await launch());
    await until(() => world.read(entry) === null);
  });
});

test.describe('with a long data path', () => {
  test.use({ worldOptions: { dataDir: '很长的目录'.repeat(10) } });

  test('a waiting CLI starts a killed app again, and gets its result @linux', async ({ world }) => {
    world.env.ZCODE_EXECUTOR_HEADLESS = undefined;
    world.write(`${world.dataDir}/desktop.json`, {});
    world.zcode.script({
      turns: [{ times: 1, steps: [{ hold: 'working' }] }, { steps: [{ say: 'Done.' }] }],
    });
    const send = world.start(['send', await world.newSession(), 'go', '--wait']);
    await world.zcode.held('working');
    await world.killHost();

    expect((await send.done).code).toBe(0);
    expect(hostOf(world).mode).toBe('desktop');
  });
});

import { until } from '../support/until.ts';
import { expect, test } from './fixture.ts';

const ask = (name) => ({ bash: `touch ${name}`, ask: true });

test('after the first of two requests is answered in the panel, a bare approve exits 2', async ({
  app,
  world,
}) => {
  world.zcode.steps({ parallel: [ask('first'), ask('second')] });
  const id = await world.newSession();
  const reported = (await world.run(['send', id, 'go', '--wait', '--json'])).json;
  const cards = (await app.openPanel()).getByRole('article', { name: /Run a command/ });
  await expect(cards).toHaveCount(2);
  await app.panel
    .locator(`[id="card-${reported.requestId}"]`)
    .getByRole('button', { name: 'Allow once' })
    .click();
  await expect(cards).toHaveCount(1);

  const approve = await world.run(['approve', id]);

  const { pending } = await world.json(['status', id]);
  expect(approve.code).toBe(2);
  expect(approve.stderr).toContain(`--request ${pending.requestId}`);
  expect(pending).toMatchObject({ pendingCount: 1, commandPreview: 'touch second' });
  expect(world.read('second')).toBeNull();
});

test('a crashed page comes back with its card and draft, and the turn goes on', async ({ app, world }) => {
  world.zcode.steps(ask('proof'), { say: 'Done.' });
  const id = await world.newSession();
  await world.run(['send', id, 'go', '--wait']);
  await (await app.openPanel()).getByRole('textbox', { name: /Reason to deny/ }).fill('half a thought');

  await app.electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await reloaded;
  });

  // Playwright gives up on a page that has crashed, so the main process looks for us.
  const inPage = (code) =>
    app.electron.evaluate(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
      code,
    );
  await expect
    .poll(() => inPage(`document.querySelector('article :is(input, textarea)')?.value`))
    .toBe('half a thought');
  expect(await inPage(`document.querySelector('article').innerText`)).toContain('touch proof');
  const allow = `[...document.querySelectorAll('button')].find((button) => button.innerText.includes('Allow once'))`;
  await until(() => inPage(`${allow}.ariaDisabled !== 'true'`));
  await inPage(`${allow}.click()`);
  await until(() => world.read('proof') !== null);
  expect((await world.run(['follow', id])).code).toBe(0);
  expect(world.zcode.records('start')).toHaveLength(1);
});

test('a hidden panel hears nothing of streamed text, and has it on opening', async ({ app, world }) => {
  world.zcode.steps(
    { hold: 'start' },
    { flood: 40, perSecond: 40 },
    { say: 'The last word' },
    { hold: 'end' },
  );
  const id = await world.newSession();
  await app.panel.evaluate(() => {
    window.heard = [];
    window.executor.onEvent((event) => event.type === 'session' && window.heard.push(event.session.phase));
  });
  await world.json(['send', id, 'go']);
  await world.zcode.held('start');
  world.zcode.release('start');
  await world.zcode.held('end');

  expect(await app.panel.evaluate(() => window.heard)).toEqual([]);
  await expect((await app.openPanel()).getByText('The last word')).toBeVisible();
});

test("a raw U+2028 survives Electron's Node, in both directions", async ({ app: _, world }) => {
  const text = 'one\u2028two\u2029中文😀';
  world.zcode.steps({ say: text });
  const result = await world.json(['send', await world.newSession(), text, '--wait']);
  expect(result).toMatchObject({ outcome: 'done', text, lastText: text });
  expect(world.zcode.calls('session/send')[0].content).toContain(text);
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../support/files.ts';
import { expect, test } from './fixture.ts';

test('the page has no Node, runs no injected script, reaches no server and cannot leave', async ({ app }) => {
  const hits = [];
  const server = createServer((request, response) => response.end(`${hits.push(request.url)}`));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  const found = await app.panel.evaluate(async (url) => {
    const loads = (tag, src) =>
      new Promise((resolve) => {
        const handlers = { onload: () => resolve(true), onerror: () => resolve(false) };
        document.body.append(Object.assign(document.createElement(tag), handlers, { src }));
      });
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.injected = true' }));
    return {
      node: [typeof require, typeof process],
      bridge: Object.keys(window.executor),
      injected: 'injected' in window,
      fetched: await fetch(`${url}/fetch`, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      image: await loads('img', `${url}/image`),
      script: await loads('script', `${url}/script`),
      fileAboveThePage: await loads('img', 'app://panel/..%2f..%2fassets/icons/16x16.png'),
      opened: window.open(`${url}/window`),
      permission: await Notification.requestPermission(),
    };
  }, url);
  expect(found).toEqual({
    node: ['undefined', 'undefined'],
    bridge: ['host', 'desktop', 'onEvent'],
    injected: false,
    fetched: false,
    image: false,
    script: false,
    fileAboveThePage: false,
    opened: null,
    permission: 'denied',
  });

  const left = await app.electron.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const asked = new Promise((resolve) => webContents.once('will-frame-navigate', resolve));
    await webContents.executeJavaScript(`location.href = '${url}/page'`);
    return { prevented: (await asked).defaultPrevented, url: webContents.getURL() };
  }, url);
  expect(left).toEqual({ prevented: true, url: 'app://panel/index.html' });
  expect(hits).toEqual([]);
  server.close();
});

test('only the panel may call, only the listed methods, and only with valid parameters', async ({ app }) => {
  const refusals = await app.panel.evaluate(async () => {
    const { host, desktop } = window.executor;
    const replies = await Promise.all([
      host('create', { cwd: '/' }),
      host('quit', { force: true }),
      host('recent', { limit: 'all' }),
      desktop('constructor', {}),
      desktop('updateSettings', { language: 'fr' }),
      host('recent', { limit: 1 }),
    ]);
    return replies.map((reply) => reply.error?.code ?? 'answered');
  });
  expect(refusals).toEqual(['usage', 'usage', 'usage', 'usage', 'usage', 'answered']);

  const fromAnotherWindow = await app.electron.evaluate(
    async ({ BrowserWindow, session }, preload) => {
      const webPreferences = { preload, session: session.fromPartition('panel') };
      const other = new BrowserWindow({ show: false, webPreferences });
      await other.loadURL('app://panel/index.html');
      return other.webContents.executeJavaScript(`window.executor.host('recent', { limit: 1 })`);
    },
    join(PROJECT_ROOT, 'dist', 'preload.cjs'),
  );
  expect(fromAnotherWindow.error.said.text).toBe('Only the panel may make this call.');
});

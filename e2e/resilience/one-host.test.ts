import { once } from 'node:events';
import { readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { API_VERSION } from '../../app/contract/version.ts';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import { isAlive, Running } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { testWorld } from '../support/vitest.ts';

const socketOf = (world) => JSON.parse(world.read(join(world.dataDir, 'host.json'))).socket;

async function rawCall(world, frame) {
  const socket = connect(socketOf(world));
  socket.write(`${JSON.stringify(frame)}\n`);
  const [reply] = await once(socket, 'data');
  socket.destroy();
  return JSON.parse(reply);
}

test('ten first calls, over a dead socket file, start one host and are each delivered once', async () => {
  const world = await testWorld();
  const id = await world.newSession();
  await world.killHost();
  expect(statSync(socketOf(world)).isSocket()).toBe(true);

  const texts = Array.from({ length: 10 }, (_, n) => `message ${n}`);
  const receipts = await Promise.all(texts.map((text) => world.json(['send', id, text])));
  await world.json(['follow', id]);
  expect(new Set(receipts.map(({ pid }) => pid))).toEqual(new Set([world.hostPid()]));
  expect(
    world.zcode
      .records('turn')
      .map(({ input }) => input)
      .sort(),
  ).toEqual(texts);
});

test('sends that arrive as an idle host exits are each delivered once', async () => {
  const world = await testWorld({ env: { ZCODE_EXECUTOR_IDLE_EXIT_SEC: '0.1' } });
  const id = await world.newSession();
  const texts = Array.from({ length: 8 }, (_, n) => `message ${n}`);
  for (const [n, text] of texts.entries()) {
    // Spreads the arrivals around the moment of the exit.
    await new Promise((resolve) => setTimeout(resolve, n * 15));
    expect((await world.json(['send', id, text, '--wait'])).text).toBe(text);
  }

  expect(world.zcode.records('turn').map(({ input }) => input)).toEqual(texts);
  await until(() => world.hostPid() === null);
});

test('a send whose reply was lost is not delivered again when it is repeated', async () => {
  const world = await testWorld();
  const id = await world.newSession();
  const call = {
    apiVersion: API_VERSION,
    method: 'send',
    env: world.env,
    params: { id, dispatchId: 'd_once', text: 'go' },
  };
  await Promise.all([rawCall(world, call), rawCall(world, call)]);
  await world.json(['follow', id]);
  await world.killHost();
  await world.json(['list']);

  expect((await rawCall(world, call)).result).toMatchObject({ dispatchId: 'd_once', queued: 0 });
  expect(world.zcode.records('turn')).toHaveLength(1);
});

test('a second host yields to the first, and touches nothing', async () => {
  const world = await testWorld();
  world.zcode.steps({ hold: 'working' });
  const id = await world.newSession();
  await world.json(['send', id, 'go']);
  await world.zcode.held('working');

  expect((await new Running([join(PROJECT_ROOT, 'dist/headless.cjs')], { env: world.env }).done).code).toBe(
    0,
  );
  world.zcode.release('working');
  expect((await world.json(['follow', id])).outcome).toBe('done');
});

test('a CLI of another API version is told what to do, and can still quit the host', async () => {
  const world = await testWorld();
  await world.json(['list']);
  const host = world.hostPid();
  const errorFor = async (apiVersion) =>
    (await rawCall(world, { apiVersion, method: 'list', params: {} })).error;

  expect(await errorFor(API_VERSION + 1)).toMatchObject({
    code: 'api-version',
    message: expect.stringContaining('zcode-executor quit'),
  });
  expect(await errorFor(0)).toMatchObject({
    code: 'api-version',
    message: expect.stringContaining('Update the command'),
  });
  await rawCall(world, { apiVersion: API_VERSION + 1, method: 'quit', params: {} });
  await until(() => !isAlive(host));
});

test('only the owner can reach the socket', async () => {
  const world = await testWorld();
  await world.json(['list']);
  expect([socketOf(world), dirname(socketOf(world))].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o600, 0o700,
  ]);
});

test('a socket that answers EPERM names the sandbox setting, and nothing is started or deleted', async () => {
  const world = await testWorld();
  await world.json(['list']);
  await world.killHost();
  // What a seccomp filter or Seatbelt does to connect(2).
  const sandbox = writeFile(
    join(world.root, 'sandbox.cjs'),
    "process.binding('pipe_wrap').Pipe.prototype.connect = () => -1;",
  );

  const { code, stderr } = await world.run(['list'], { env: { NODE_OPTIONS: `--require ${sandbox}` } });
  expect(code).toBe(1);
  expect(stderr).toContain('sandbox.network.allowUnixSockets');
  expect(world.hostPid()).toBeNull();
  expect(statSync(socketOf(world)).isSocket()).toBe(true);
});

test.each([
  ['deleted', (folder) => rmSync(folder, { recursive: true, maxRetries: 5 })],
  ['moved to the bin', (folder) => renameSync(folder, `${folder}.old`)],
])(
  'a host whose data folder is %s ends with its work, and the next command starts afresh',
  async (_, lose) => {
    const world = await testWorld();
    world.zcode.steps({ hold: 'working' });
    await world.json(['send', await world.newSession(), 'go']);
    await world.zcode.held('working');
    const host = world.hostPid();
    onTestFinished(() => void (isAlive(host) && process.kill(host, 'SIGKILL')));

    lose(world.dataDir);
    await until(() => !isAlive(host));
    expect([world.liveZcodePids(), readdirSync(world.tmp)]).toEqual([[], []]);
    expect((await world.json(['quit'])).stopped).toBe(false);
    expect((await world.json(['list'])).sessions).toEqual([]);
  },
);

test('a quit between a send and its wait is reported, and starts no new host', async () => {
  const world = await testWorld();
  world.zcode.steps({ hold: 'working' });
  const id = await world.newSession();
  const host = world.hostPid();
  // Quits the host as the receipt arrives, before the command can act on it.
  const quitter = writeFile(
    join(world.root, 'quitter.cjs'),
    `const { prototype } = require('net').Socket;
    const { emit } = prototype;
    prototype.emit = function (name, data, ...rest) {
      if (name === 'data' && String(data).includes('"queued"')) {
        prototype.emit = emit;
        require('child_process').execFileSync(process.execPath, [process.argv[1], 'quit', '--force']);
      }
      return emit.call(this, name, data, ...rest);
    };`,
  );
  const [node, cli] = world.cli;
  world.cli = [node, '--require', quitter, cli];

  const { code, json } = await world.run(['send', id, 'go', '--wait', '--json']);
  expect([code, json.kind, json.reason]).toEqual([4, 'runner-gone', expect.stringContaining('was quit')]);
  await until(() => !isAlive(host));
  expect(world.hostPid()).toBeNull();
});

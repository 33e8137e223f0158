import { once } from 'node:events';
import { statSync, truncateSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callHost, connectToHost } from '../../app/shared/host-client.ts';
import { testWorld } from '../support/vitest.ts';
import { taskText } from '../tasks/support.ts';

const MIB = 2 ** 20;

/** The CLI and the host both run under a memory cap, and the host must outlive each refusal. */
async function cappedWorld() {
  const world = await testWorld({ env: { NODE_OPTIONS: '--max-old-space-size=64' } });
  const id = await world.newSession();
  const host = world.hostPid();
  const expectStillServing = async () => {
    await world.json(['status', id]);
    expect(world.hostPid()).toBe(host);
  };
  return { world, id, expectStillServing };
}

test('a message: 1 MiB', async () => {
  const { world, id, expectStillServing } = await cappedWorld();

  expect(await world.run(['send', id, '-'], { input: Buffer.alloc(200 * MIB, 'x') })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('1 MiB'),
  });
  await world.json(['send', id, '-', '--wait'], { input: 'x'.repeat(MIB) });
  expect(world.zcode.records('turn').map(({ input }) => input.length)).toEqual([MIB]);
  await expectStillServing();
});

test('a task file: 256 KiB', async () => {
  const { world, id, expectStillServing } = await cappedWorld();
  const task = world.write('../T.md', 'x'.repeat(256 * 1024));
  await world.json(['send', id, 'go', '--task', task, '--wait']);
  truncateSync(task, 4096 * MIB);

  expect(await world.run(['send', id, 'go', '--task', task])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('256 KiB'),
  });
  await expectStillServing();
});

test('a queue: 100 dispatches', async () => {
  const { world, id, expectStillServing } = await cappedWorld();
  world.zcode.steps({ hold: 'working' });
  for (let n = 0; n < 100; n++) {
    await callHost(
      await connectToHost(world.dataDir),
      'send',
      { id, dispatchId: `d_${n}`, text: 'go' },
      { env: world.env },
    );
  }

  expect(await world.run(['send', id, 'one more'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('100'),
  });
  expect((await world.json(['cancel', id])).cancelled).toBe(100);
  await expectStillServing();
});

test('a socket frame: 8 MiB, refused before its end has come', async () => {
  const { world, expectStillServing } = await cappedWorld();
  const socket = connect(join(world.dataDir, 'ipc/host.sock'));
  socket.write(Buffer.alloc(9 * MIB, 'x'));

  const [reply] = await once(socket, 'data');
  socket.destroy();
  expect(JSON.parse(reply).error).toMatchObject({ code: 'limit', message: expect.stringContaining('8 MiB') });
  await expectStillServing();
});

test('a line from ZCode: 64 MiB', async () => {
  const { world, id, expectStillServing } = await cappedWorld();
  world.zcode.steps({ oversize: 65 * MIB }, { hold: 'never' });

  const { code, json } = await world.run(['send', id, 'go', '--wait', '--json'], {
    env: { NODE_OPTIONS: undefined },
  });
  expect([code, json.reason]).toEqual([4, expect.stringContaining('64 MiB')]);
  expect(world.liveZcodePids()).toEqual([]);
  await expectStillServing();
});

test('a command: over 100 KB it is not parsed, and goes whole to a person', async () => {
  const { world, id, expectStillServing } = await cappedWorld();
  const command = `echo ${'$('.repeat(200_000)}`;
  world.zcode.steps({ bash: command, inert: true, ask: true });

  const { code, json } = await world.run(['send', id, 'go', '--wait', '--json']);
  expect([code, json.stage, json.input.command]).toEqual([5, 'hard', command]);
  expect(world.zcode.records('review')).toEqual([]);
  await expectStillServing();
});

test('open tasks: 200, and one that is discarded makes room', { timeout: 240_000 }, async () => {
  const { world, expectStillServing } = await cappedWorld();
  world.setConfig({ maxRunning: 1 });
  world.zcode.steps({ hold: 'working' });
  const run = async (n) => {
    const params = { callId: `c_${n}`, cwd: world.repo, task: { text: taskText() } };
    return callHost(await connectToHost(world.dataDir), 'run', params, { env: world.env });
  };
  const tasks = [];
  for (let n = 0; n < 200; n++) tasks.push(await run(n));

  expect(await world.run(['run', '-'], { input: taskText() })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/200.*discard/is),
  });
  const { sessions } = await world.json(['list', '--open']);
  expect(sessions.map(({ id }) => id)).toEqual(tasks.map(({ id }) => id));
  await world.json(['discard', tasks.at(-1).id]);
  await world.json(['run', '-'], { input: taskText() });
  await expectStillServing();
});

test("a check's output: its first and last 5 MiB", async () => {
  const { world, expectStillServing } = await cappedWorld();
  world.zcode.steps({ write: 'src/a.txt', content: '42' });
  const checks = [`echo first; head -c ${100 * MIB} /dev/zero | tr '\\0' x; echo last`];

  const { verify } = await world.json(['run', '-', '--wait'], { input: taskText('Go', { checks }) });
  const kept = world.read(verify.checks[0].output.path);
  expect([kept.slice(0, 7), kept.slice(-6), Math.round(kept.length / MIB)]).toEqual([
    'first\nx',
    'xlast\n',
    10,
  ]);
  await expectStillServing();
});

test('a tree: 20,000 new files and 500 MiB, with the files left in place', { timeout: 240_000 }, async () => {
  const { world, expectStillServing } = await cappedWorld();
  world.zcode.steps({ hold: 'working' });
  const { id, cwd } = await world.json(['run', '-', '--rounds', '1'], { input: taskText() });
  await world.zcode.held('working');
  for (let n = 0; n <= 20_000; n++) world.write(join(cwd, `src/deps/${n}`), '');
  const large = world.write(join(cwd, 'src/data/large.bin'), '');
  truncateSync(large, 4096 * MIB);
  world.zcode.release('working');

  const { code, json } = await world.run(['follow', id, '--json']);
  expect([code, json.verify.findings]).toMatchObject([
    4,
    [{ problem: 'too-large', subjects: ['src/data/', 'src/deps/'] }],
  ]);
  expect([statSync(large).size, world.read(join(cwd, 'src/deps/20000'))]).toEqual([4096 * MIB, '']);
  await expectStillServing();
});

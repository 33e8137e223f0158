import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWorld } from '../support/vitest.ts';

const timesIn = (text, pattern) => text.match(new RegExp(pattern, 'g'))?.length ?? 0;

test.each([
  ['a missing ZCode', (world) => rmSync(world.install.bin), 'zcode', /was not found.*Set ZCODE_BIN/],
  ['an old ZCode', (world) => rmSync(world.install.builtinPath), 'zcode', /too old.*Update the ZCode App/],
  ['no login', (world) => world.logIn('none'), 'config', /not logged in.*enter your plan's API key/],
  [
    'a fresh login without a key',
    (world) => world.logIn('fresh'),
    'config',
    /is logged in.*enter your plan's API key/,
  ],
  [
    'a broken config',
    (world) => world.setConfig({ review: { enable: true } }),
    'review',
    /unknown key "review\.enable".*Correct the file/,
  ],
])('%s gives one message with the remedy', async (_, breakIt, step, message) => {
  const world = await testWorld();
  const id = await world.newSession();
  breakIt(world);

  const report = await world.run(['doctor', '--json']);
  expect(report.code).toBe(1);
  expect(report.json).toMatchObject({
    ok: false,
    zcode: { minVersion: '3.12' },
    handshake: { skipped: true, blockedBy: step },
  });
  // Only a broken config.json leaves off-peak able to work.
  expect(report.json.offpeak.blockedBy).toBe(step === 'review' ? null : step);
  const failed = ['zcode', 'config', 'handshake', 'review'].filter((name) => report.json[name].error);
  expect(failed).toEqual([step]);
  expect(timesIn((await world.run(['doctor'])).stdout, message)).toBe(1);

  for (const args of [['models'], ['new', '--cwd', world.worktree], ['send', id, 'go']]) {
    const { code, stdout, stderr } = await world.run(args);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr.trim().split('\n')).toEqual([
      expect.stringMatching(step === 'config' && args[0] === 'send' ? /enter your plan's API key/ : message),
    ]);
  }
  expect((await world.json(['status', id])).queue).toBe(0);
});

test('an app-server that dies at start gives its last words and the remedy', async () => {
  const world = await testWorld({
    script: { faults: { dieAtStart: 'No such built-in module: node:sqlite' } },
  });
  const message = /exited with code 1.*node:sqlite.*update or reinstall/;

  const report = await world.run(['doctor', '--json']);
  expect(report.code).toBe(1);
  expect(report.json.handshake).toMatchObject({
    ok: false,
    skipped: false,
    error: expect.stringMatching(message),
  });

  const sent = await world.run(['send', await world.newSession(), 'go', '--wait']);
  expect(sent.code).toBe(1);
  expect(timesIn(sent.stdout + sent.stderr, message)).toBe(1);
});

test('doctor reports a session that ZCode refuses to open', async () => {
  const errors = { 'session/create': { code: -32603, message: 'database is locked' } };
  const world = await testWorld({ login: 'legacy', script: { faults: { errors } } });

  expect((await world.run(['doctor', '--json'])).json).toMatchObject({
    ok: false,
    handshake: { error: expect.stringMatching(/database is locked.*Update the ZCode App/) },
  });
  expect(world.liveZcodePids()).toEqual([]);
});

test('after the keychain has refused, only doctor asks it again', async () => {
  const world = await testWorld({ login: 'upgraded-os' });
  for (const tool of ['security', 'secret-tool'])
    world.write(join(world.binFolder, tool), '#!/bin/sh\nexit 1\n');
  const refusal = { code: 1, stderr: expect.stringMatching(/unlock the keychain.*zcode-executor doctor/) };
  expect(await world.run(['models'])).toMatchObject(refusal);

  for (const tool of ['security', 'secret-tool']) rmSync(join(world.binFolder, tool));
  world.logIn('upgraded-os');

  expect(await world.run(['models'])).toMatchObject(refusal);
  expect(await world.json(['doctor'])).toMatchObject({ ok: true });
  expect((await world.run(['models'])).code).toBe(0);
});

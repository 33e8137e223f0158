import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { refusal } from '../simulators/offpeak/server.ts';
import { AT_ONCE, editBuiltin, test } from './support.ts';

async function expectVerdict(world, state, layer) {
  const { code, json } = await world.run(['doctor', '--offpeak', '--json']);
  expect(json).toMatchObject({ ok: state !== 'changed', offpeak: { state, layer } });
  expect([code, world.offpeak.tickets]).toEqual([state === 'changed' ? 1 : 0, []]);
  return json.offpeak;
}

const SERVER_FAILURES = [
  [429, 'unavailable'],
  [503, 'unavailable'],
  ['reset', 'unavailable'],
  ['html', 'changed'],
  ['redirect', 'changed'],
  [404, 'changed'],
  [{ status: 200, body: { code: 0, data: { can_take_number: false } } }, 'changed'],
  [401, 'not-applicable'],
  [refusal(400, 3101, 'no plan'), 'not-applicable'],
];

describe.concurrent('doctor --offpeak', () => {
  test.for(['3.12', '4.0'] as const)(
    'passes on ZCode %s, and leaves nothing behind',
    async (version, { open }) => {
      const world = await open({ version, offpeak: { allowance: 0 } });
      expect(await expectVerdict(world, 'ok', null)).toMatchObject({
        reason: null,
        verifiedAppVersion: '3.14.1',
      });
      expect(world.zcode.records('turn')).toMatchObject([
        { funding: 'offpeak', ticketId: '1000000000000000000' },
      ]);
      expect(world.zcode.calls('session/create')).toMatchObject([{ persistence: 'deferred' }]);
      expect([world.liveZcodePids(), readdirSync(world.tmp)]).toEqual([[], []]);
    },
  );

  test('gives each reply of the server its verdict', async ({ open }) => {
    const world = await open();
    for (const [failure, state] of SERVER_FAILURES) {
      world.offpeak.failNext('availability', failure);
      await expectVerdict(world, state, 'server');
    }
    const tickets = [{ ticket_id: '1000000000000000000', state: 'queued' }];
    world.offpeak.failNext('status', { status: 200, body: { code: 0, data: { tickets }, logid: 'abc' } });
    expect((await expectVerdict(world, 'changed', 'server')).logid).toBe('abc');
    expect(world.zcode.records('start')).toEqual([]);
  });

  test('calls a server that hangs unavailable', async ({ open }) => {
    const world = await open();
    world.offpeak.failNext('availability', 'hang');
    expect((await expectVerdict(world, 'unavailable', 'server')).actual).toBe('no reply in 10 s');
  });

  test('stops at the credentials', async ({ open }) => {
    const world = await open();
    for (const login of ['none', 'team', 'fresh']) {
      world.logIn(login);
      await expectVerdict(world, 'not-applicable', 'credentials');
    }
    world.write(`${world.home}/.zcode/v2/credentials.json`, 'not JSON');
    await expectVerdict(world, 'changed', 'credentials');
    expect(world.offpeak.calls).toEqual([]);
  });

  test("stops at ZCode's built-in table", async ({ open }) => {
    const world = await open();
    const original = world.read(world.install.builtinPath);
    for (const edit of [
      (entry) => (entry.config.access.mode = 'highspeed'),
      (entry) => (entry.config.api.baseUrl += '/v2'),
      (entry) => (entry.config.builtinModelIds = []),
      (_entry, file) => (file.revision = undefined),
    ]) {
      world.write(world.install.builtinPath, original);
      editBuiltin(world, 'offpeak-idle-plan', edit);
      await expectVerdict(world, 'changed', 'builtin');
    }
    rmSync(world.install.builtinPath);
    await expectVerdict(world, 'changed', 'builtin');
    rmSync(world.install.folder, { recursive: true });
    await expectVerdict(world, 'not-applicable', 'builtin');
    expect(world.offpeak.calls).toEqual([]);
  });

  test('judges how the turn on a false ticket ends', async ({ open }) => {
    const world = await open();
    const unknown = refusal(400, 1234, 'something new');
    for (const [reply, times, state] of [
      [refusal(400, 3102, 'expired'), 1, 'changed'],
      [{ status: 200, body: {} }, 9, 'changed'],
      [503, 1, 'unavailable'],
      [unknown, 1, 'ok'],
      [unknown, 2, 'changed'],
    ]) {
      world.offpeak.recover();
      world.offpeak.failNext('model', reply, times);
      await expectVerdict(world, state, state === 'ok' ? null : 'chain');
    }
  });

  test("judges ZCode's own failures", async ({ open }) => {
    const world = await open();
    const error = { code: -32602, message: 'Invalid params' };
    for (const [faults, state] of [
      [{ errors: { 'provider/updateAccountConfig': error } }, 'changed'],
      [{ errors: { 'session/send': error } }, 'changed'],
      [{ errors: { 'session/create': error } }, 'unavailable'],
      [{ dieAtStart: 'no database' }, 'unavailable'],
    ]) {
      world.zcode.script({ faults });
      await expectVerdict(world, state, 'chain');
    }
  });

  test("is doctor's fifth step, and only a change fails doctor", async ({ open }) => {
    const world = await open();
    for (const [failure, code, state] of [
      [503, 0, 'unavailable'],
      [404, 1, 'changed'],
    ]) {
      world.offpeak.failNext('availability', failure);
      const report = await world.run(['doctor', '--json']);
      expect([report.code, report.json.offpeak.state]).toEqual([code, state]);
    }
    const env = { ZCODE_EXECUTOR_OFFPEAK_ORIGIN: 'nonsense' };
    expect((await world.run(['doctor'], { env })).code).toBe(0);
    expect((await world.run(['doctor', '--offpeak'], { env })).code).toBe(1);
  });
});

describe.concurrent('quota', () => {
  test("counts today's takes and retakes, and says when the next can be taken", async ({ stage }) => {
    const turns = [{ times: 1, steps: [{ fail: 'expired', code: '3102' }] }];
    const scene = await stage({ ...AT_ONCE, script: { turns } });
    const { world } = scene;
    await scene.send('--offpeak', '--wait');
    const yesterday = { type: 'executor.offpeak.taken', at: new Date(Date.now() - 26 * 3_600_000) };
    const mention = { type: 'executor.send', at: new Date(), text: 'executor.offpeak.taken' };
    world.write(
      `${world.dataDir}/runs/x_0/events.jsonl`,
      `${JSON.stringify(yesterday)}\n${JSON.stringify(mention)}\n{"ty`,
    );
    world.write(`${world.dataDir}/runs/.DS_Store`, '');
    mkdirSync(`${world.dataDir}/runs/x_1/events.jsonl`, { recursive: true });

    const { json, stderr } = await world.run(['quota', '--json']);
    expect(json).toEqual({
      usedToday: 2,
      estimatedDailyLimit: 3,
      canTakeNumber: true,
      nextTakeAt: null,
      state: 'ok',
      reason: null,
    });
    expect(stderr.trim().split('\n')).toEqual([expect.stringContaining('x_1')]);

    await world.json(['remove', scene.id]);
    expect((await world.json(['quota'])).usedToday).toBe(2);

    world.offpeak.settings.allowance = 2;
    expect(await world.json(['quota'])).toMatchObject({
      canTakeNumber: false,
      nextTakeAt: expect.any(String),
    });
    world.offpeak.failNext('availability', refusal(429, 3103, 'limit'));
    expect(await world.json(['quota'])).toMatchObject({ canTakeNumber: false, state: 'ok' });
  });

  test('gives the same verdicts, exits 1 only for a change, and starts no ZCode', async ({ open }) => {
    const world = await open();
    for (const [failure, state] of SERVER_FAILURES) {
      world.offpeak.failNext('availability', failure);
      const { code, json } = await world.run(['quota', '--json']);
      expect([code, json.state, json.canTakeNumber]).toEqual([state === 'changed' ? 1 : 0, state, null]);
    }
    expect([world.zcode.records('start'), world.offpeak.tickets]).toEqual([[], []]);
  });
});

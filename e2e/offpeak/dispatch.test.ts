import { describe, expect } from 'vitest';
import { SECRETS } from '../support/logins.ts';
import { until } from '../support/until.ts';
import { VERSIONS } from '../support/world.ts';
import { AT_ONCE, Scene, test } from './support.ts';

describe.concurrent('an off-peak dispatch', () => {
  test.for(VERSIONS)(
    'goes from queued to ready, done and settled on ZCode %s',
    async (version, { stage }) => {
      const scene = await stage({ version }, '--deny', 'WebFetch');
      const { world } = scene;
      world.zcode.steps({ hold: 'working' }, { write: 'a.txt', content: 'hi' }, { say: 'Done.' });

      const sent = await scene.send('--offpeak');
      const { id: ticketId, taskId: offPeakId } = world.offpeak.ticket();
      expect(sent.json.offpeak).toEqual({ offPeakId, ticketId, position: 9 });
      expect((await scene.run('status')).stdout).toContain('Off-peak: queued at position 9\n');
      await until(() => world.offpeak.callsTo('status').length > 0);
      expect(world.zcode.records('start')).toEqual([]);

      world.offpeak.makeReady();
      await world.zcode.held('working');
      expect((await scene.run('status')).stdout).toMatch(/running \(valid until/);
      world.zcode.release('working');

      const { code, json } = await scene.follow();
      expect([code, json.summary.files]).toEqual([0, ['a.txt']]);
      expect(json.offpeak).toMatchObject({
        phase: 'done',
        settledAt: expect.any(String),
        unsettledTickets: [],
      });
      expect(scene.events).toEqual(['taken', 'ready', 'started', 'settled']);
      expect(scene.settled).toEqual([true]);
      expect(world.zcode.records('turn')).toMatchObject([
        { funding: 'offpeak', input: 'Do the task.', ticketId },
      ]);
      expect(world.zcode.calls('session/send')).toMatchObject([
        {
          offPeakTaskId: offPeakId,
          offPeakRunType: 'init',
          toolDenylist: expect.arrayContaining(['WebFetch', 'CronCreate', 'OffPeakCreate']),
        },
      ]);
    },
  );

  test('counts --timeout from the start of its turn, and settles when it runs out', async ({ stage }) => {
    const scene = await stage();
    scene.world.zcode.steps({ hold: 'for ever' });
    const waiting = scene.send('--offpeak', '--wait', '--timeout', '1');
    await until(() => scene.world.offpeak.callsTo('status').length >= 3);
    expect((await scene.status()).phase).toBe('running');

    scene.world.offpeak.makeReady();
    expect((await waiting).code).toBe(3);
    expect([scene.fundings, scene.settled]).toEqual([['offpeak'], [true]]);
  });

  test('shows its place in --stream and watch', async ({ stage }) => {
    const scene = await stage();
    const { world, id } = scene;
    const watch = world.start(['watch', '--json']);
    const sending = world.start(['send', id, 'go', '--offpeak', '--wait', '--stream']);
    await until(() => sending.stderr.includes('stream: off-peak queued at position 9'));
    world.offpeak.ticket().position = 4;
    await until(() => sending.stderr.includes('stream: off-peak queued at position 4'));
    await until(() => watch.stdout.includes('"offpeakQueue":{"phase":"queued","position":4}'));
    world.offpeak.makeReady();
    expect((await sending.done).code).toBe(0);
  });

  test('shares one status call with the other waiting tickets', async ({ stage }) => {
    const first = await stage();
    const { world } = first;
    const second = new Scene(world, await world.newSession(world.addWorktree('second')));
    await first.send('--offpeak');
    await second.send('--offpeak');
    // A call that left before the second ticket was taken may still arrive.
    const from = world.offpeak.callsTo('status').length + 1;
    await until(() => world.offpeak.callsTo('status').length >= from + 2);
    for (const { body } of world.offpeak.callsTo('status').slice(from)) {
      expect(body.ticket_ids).toEqual(world.offpeak.tickets.map(({ id }) => id));
    }
  });

  test('keeps a headless host up while it waits', async ({ stage }) => {
    const scene = await stage({ env: { ZCODE_EXECUTOR_IDLE_EXIT_SEC: '1' } });
    const { world } = scene;
    const { pid } = (await scene.send('--offpeak')).json;
    await until(() => world.offpeak.callsTo('status').length >= 3);
    expect(world.hostPid()).toBe(pid);
    world.offpeak.makeReady();
    await until(() => world.hostPid() === null);
    expect((await scene.status()).last.outcome).toBe('done');
  });

  test('uses the Coding Plan key entered in a fresh 4.0 login', async ({ stage }) => {
    const scene = await stage({ ...AT_ONCE, login: 'fresh-with-key' });
    expect((await scene.send('--offpeak', '--wait')).code).toBe(0);
    const keys = scene.world.offpeak.calls.map(({ headers }) => headers['x-coding-plan-api-key']);
    expect(new Set(keys)).toEqual(new Set([SECRETS.enteredKey]));
  });

  test('picks up a login token that is renewed while it waits', async ({ stage }) => {
    const scene = await stage();
    const { world } = scene;
    await scene.send('--offpeak');
    const jwt = `${SECRETS.jwt}-renewed`;
    world.logIn('upgraded', { jwt });
    Object.assign(world.offpeak.settings, { jwt, ready: 'on-poll' });
    expect((await scene.follow()).code).toBe(0);
    expect(scene.settled).toEqual([true]);
  });

  test('lets the login token reach no file and no output, even when it is echoed', async ({ stage }) => {
    const scene = await stage(AT_ONCE);
    const { world } = scene;
    const echo = { status: 400, body: { code: 3000, msg: `bad token ${SECRETS.jwt}` } };
    world.offpeak.failNext('take', echo);
    expect((await scene.send('--offpeak')).code).toBe(2);
    world.zcode.steps(
      { say: [SECRETS.jwt.slice(0, 30), SECRETS.jwt.slice(30)] },
      { fail: `401 ${SECRETS.jwt}` },
    );
    world.offpeak.failNext('settle', echo, 4);
    expect((await scene.send('--offpeak', '--wait', '--stream')).code).toBe(4);
    await scene.run('log');
    await scene.status();

    expect(scene.filesWith(SECRETS.jwt)).toEqual([]);
    for (const { stdout, stderr } of world.commands) expect(stdout + stderr).not.toContain(SECRETS.jwt);
    expect(JSON.stringify(world.zcode.records('start'))).not.toContain(SECRETS.jwt);
  });
});

describe.concurrent('paid quota', () => {
  test('is not used by a send or a steer while the ticket waits', async ({ stage }) => {
    const scene = await stage();
    await scene.send('--offpeak');
    for (const flags of [[], ['--steer'], ['--start-plan'], ['--offpeak']]) {
      const { code, json } = await scene.send(...flags);
      expect([code, json.error.code]).toEqual([2, 'busy']);
    }
    expect([(await scene.status()).queue, scene.settled]).toEqual([1, [false]]);
  });

  test('is not used by a steer in time, and a steer after the end is refused', async ({ stage }) => {
    const scene = await stage(AT_ONCE);
    scene.world.zcode.script({ turns: [{ times: 1, steps: [{ awaitSteer: 'in-time' }, { say: 'Done.' }] }] });
    await scene.send('--offpeak');
    await scene.world.zcode.held('steer');
    expect((await scene.send('--steer', '--wait')).code).toBe(0);
    expect((await scene.send('--steer')).json.error.message).toMatch(/not sent as a paid one/);
    expect(scene.fundings).toEqual(['offpeak']);

    expect((await scene.send('--wait')).code).toBe(0);
    expect(scene.fundings).toEqual(['offpeak', 'plan']);
  });

  test('is not used by a steer that ZCode turns down', async ({ stage }) => {
    const errors = { 'v4/command': { code: -32601, message: 'Method not found: v4/command' } };
    const scene = await stage({ ...AT_ONCE, script: { faults: { errors } } });
    scene.world.zcode.steps({ hold: 'working' });
    await scene.send('--offpeak');
    await scene.world.zcode.held('working');
    expect((await scene.send('--steer')).code).toBe(2);
    scene.world.zcode.release('working');
    expect((await scene.follow()).code).toBe(0);
    expect(scene.fundings).toEqual(['offpeak']);
  });

  test.for(['late', 'next-turn'] as const)('is kept from a steer that comes %s', async (when, { stage }) => {
    const scene = await stage(AT_ONCE);
    const { world, id } = scene;
    world.zcode.script({
      turns: [
        { match: 'Also', steps: [{ hold: 'paid' }, { write: 'paid.txt', content: 'paid' }] },
        { steps: [{ awaitSteer: when }] },
      ],
    });
    await scene.send('--offpeak');
    await world.zcode.held('steer');
    await world.run(['send', id, 'Also this.', '--steer']);
    const { code, json } = await scene.follow();
    expect(code).toBe(0);
    expect(json.warnings.join()).toMatch(/steer/);
    expect(world.zcode.calls('session/send')).toHaveLength(1);
    expect([world.read('paid.txt'), world.liveZcodePids()]).toEqual([null, []]);
  });

  test('is kept from a turn that ZCode starts by itself, which is reported', async ({ stage }) => {
    const scene = await stage({ ...AT_ONCE, script: { faults: { holds: { 'session/read': 'read' } } } });
    const { world } = scene;
    world.zcode.steps(
      { background: [{ hold: 'paid' }, { write: 'paid.txt', content: 'paid' }] },
      { say: 'Done.' },
    );
    await scene.send('--offpeak');
    await until(() => world.zcode.records('turnEnd').length === 2);
    world.zcode.release('read');
    const { code, json } = await scene.follow();
    expect(code).toBe(0);
    expect(json.warnings.join()).toMatch(/started by ZCode itself, was stopped.*plan quota/);
    expect(world.zcode.records('turnEnd').map(({ outcome }) => outcome)).toEqual(['success', 'cancelled']);
  });

  test('is not the fallback when ZCode refuses the off-peak settings', async ({ stage }) => {
    const errors = { 'provider/updateAccountConfig': { code: -32601, message: 'Method not found' } };
    const scene = await stage({ ...AT_ONCE, script: { faults: { errors } } });
    expect((await scene.send('--offpeak', '--wait')).code).toBe(4);
    expect([scene.fundings, scene.settled]).toEqual([[], [true]]);
  });
});

import { expect, test } from 'vitest';
import { isAlive } from '../../support/processes.ts';
import { until } from '../../support/until.ts';
import { testWorld } from '../../support/vitest.ts';
import { VERSIONS } from '../../support/world.ts';
import { TestClient } from './test-client.ts';

const PERMISSION = 'interaction/requestPermission';
const WRITE = { write: 'a.txt', content: 'hi' };

async function started(steps, options = {}) {
  const world = await testWorld(options);
  world.zcode.steps(...steps);
  const client = await new TestClient(world).open();
  await client.send();
  return { world, client };
}

test('a request repeats under new ids, and a reply to any of them settles it', async () => {
  const { world, client } = await started([WRITE], { script: { resendScale: 0.01 } });
  const [first, third] = [await client.next(PERMISSION), await client.next(PERMISSION, 3)];
  expect(third.params).toEqual(first.params);
  expect(third.id).not.toBe(first.id);
  expect(world.read('a.txt')).toBeNull();

  client.write({ id: first.id, result: { decision: 'allow' } });
  client.write({ id: third.id, result: { decision: 'deny' } });
  await client.event('turn.completed');
  expect(world.read('a.txt')).toBe('hi');
  const order = client.events().map(({ type, payload }) => payload.kind ?? type);
  expect(order.slice(order.indexOf('tool_call')).join(' ')).toBe(
    'tool_call session.updated session.updated scheduled permission.requested permission.resolved started result batch turn.completed',
  );
});

test('the session stays busy after turn.completed', async () => {
  const { client } = await started([], { script: { lockMs: 600_000 } });
  await client.event('turn.completed');
  expect((await client.send()).error.code).toBe(-32010);
});

test('a session outlives its process, and its deny list does not', async () => {
  const world = await testWorld();
  world.zcode.steps({ bash: 'ls' });
  const first = await new TestClient(world).open({ toolDenylist: ['Bash(rm:*)'] });
  await first.send();
  await first.event('turn.completed');
  first.child.stdin.end();
  expect((await first.done).code).toBe(0);

  const second = await new TestClient(world).open({ sessionId: first.sessionId });
  await second.send();
  await second.event('turn.completed');
  expect((await second.event('turn.started')).turnNumber).toBe(1);
  expect(world.zcode.records('tool').map(({ outcome }) => outcome)).toEqual(['removed', 'ran']);
});

test('cd carries over inside the workspace, and an inert command never runs', async () => {
  const commands = ['cd src', 'pwd', 'cd .. && ls nothing', 'pwd', 'cd /', 'pwd'];
  const { world, client } = await started([
    ...commands.map((bash) => ({ bash })),
    { bash: 'touch ran', inert: true, ask: false },
  ]);
  await client.event('turn.completed');
  const outputs = world.zcode.records('tool').map(({ output }) => output.trim());
  expect([outputs[1], outputs[3], outputs[5]]).toEqual([
    `${world.worktree}/src`,
    `${world.worktree}/src`,
    world.worktree,
  ]);
  expect(outputs[4]).toBe(`Shell cwd was reset to ${world.worktree}`);
  expect(world.read('ran')).toBeNull();
});

test.each(VERSIONS)('%s: project config pre-approves tools on 3.12 only', async (version) => {
  const files = { 'zcode.json': '{"permission":{"allowedTools":["Write"]}}' };
  const world = await testWorld({ version, files });
  world.zcode.steps(WRITE);
  const client = await new TestClient(world).open();
  client.replies[PERMISSION] = { decision: 'deny' };
  await client.send();
  await client.event('turn.completed');
  expect(world.read('a.txt')).toBe(version === '3.12' ? 'hi' : null);
});

test('a stop resolves parallel requests and leaves a steer held', async () => {
  const { client } = await started([{ parallel: [WRITE, { bash: 'touch b' }] }]);
  await client.next(PERMISSION, 2);
  const steer = { text: 'also this', requestedDelivery: 'guide' };
  expect((await client.command('sendText', steer, 'one')).result.result.delivery).toBe('queue');
  expect((await client.command('sendText', steer, 'one')).result.status).toBe('duplicate');
  await client.callSession('session/stop');

  expect((await client.event('turn.completed')).resultType).toBe('cancelled');
  expect(client.events('permission.resolved')).toHaveLength(2);
  expect((await client.command('sendText', steer)).result.reasonCode).toBe('heldQueueDispositionRequired');
});

test.each([
  ['in-time', 'queue', 'turn.steerDrained', 1],
  ['next-turn', 'queue', 'turn.completed', 2],
  ['late', 'startNow', 'turn.completed', 2],
])('a steer that comes %s', async (awaitSteer, delivery, awaited, turns) => {
  const world = await testWorld({ script: { turns: [{ match: 'go', steps: [{ awaitSteer }] }] } });
  const client = await new TestClient(world).open();
  await client.send();
  await world.zcode.held('steer');
  const { result } = await client.command('sendText', { text: 'more', requestedDelivery: 'guide' });
  await client.event(awaited, turns);
  expect(result.result.delivery).toBe(delivery);
  expect(client.events('turn.started')).toHaveLength(turns);
});

test('background work starts a turn that only the v4 stop reaches', async () => {
  const { world, client } = await started([{ background: [WRITE], until: 'job' }]);
  await client.event('turn.completed');
  expect((await client.callSession('session/read')).result.projection.backgroundJobs).toHaveLength(1);
  world.zcode.release('job');
  expect((await client.event('turn.started', 2)).inputSource).toBe('background_task');

  await client.callSession('session/stop');
  expect((await client.callSession('session/read')).result.projection).toMatchObject({
    status: 'running',
    backgroundJobs: [],
  });
  await client.command('stop');
  expect((await client.event('turn.completed', 2)).resultType).toBe('cancelled');
});

test('a prompt can fail with no turn event', async () => {
  const world = await testWorld({ script: { turns: [{ promptFailed: 'no model' }] } });
  const client = await new TestClient(world).open();
  expect((await client.send()).result.accepted).toBe(true);
  expect((await client.next('state.updated', 2)).params.reason).toBe('prompt_failed');
  expect(client.events()).toEqual([]);
});

test('faults: single bytes, a flood, a left child and an ignored shutdown', async () => {
  const steps = [{ say: '中\u2028😀' }, { flood: 5 }, { garbage: 'oops' }, { leave: 'own-session' }];
  const { world, client } = await started(steps, {
    script: { faults: { byteAtATime: true, ignoreShutdown: true } },
  });
  expect((await client.event('turn.completed')).response).toBe('中\u2028😀');
  expect(client.events('model.streaming')).toHaveLength(6);
  expect(client.stdout).toContain('\noops\n');

  client.child.kill('SIGTERM');
  expect((await client.call('session/list')).result.sessions).toHaveLength(1);
  const pids = world.liveZcodePids();
  expect(pids).toHaveLength(2);
  await world.close();
  await until(() => !pids.some(isAlive));
});

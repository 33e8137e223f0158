import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { until } from '../support/until.ts';
import { VERSIONS } from '../support/world.ts';
import { testSession, WRITE } from './session.ts';

const ALWAYS_REMOVED =
  'Agent Task EnterPlanMode ExitPlanMode CronCreate CronList CronUpdate CronDelete CronPauseSelf CreateSession ForkSession SendToSession';

describe.each(VERSIONS)('on ZCode %s', (version) => {
  test('a later send resumes the session, with its deny list', async () => {
    const { world } = await testSession([{ bash: 'ls' }, { tool: 'Agent', input: {} }], { version });
    const id = await world.newSession(world.worktree, '--deny', 'Bash');
    const first = await world.json(['send', id, 'one', '--wait']);
    await until(() => world.liveZcodePids().length === 0);
    expect((await world.json(['send', id, 'two', '--wait'])).sessionId).toBe(first.sessionId);

    expect(world.zcode.calls('session/resume')).toHaveLength(1);
    expect(world.zcode.records('tool').map(({ outcome }) => outcome)).toEqual(Array(4).fill('removed'));
    for (const { toolDenylist, modelId } of world.zcode.records('turn')) {
      expect(toolDenylist).toEqual(expect.arrayContaining(ALWAYS_REMOVED.split(' ')));
      expect(modelId).toBe('GLM-5.3-Flash');
    }
  });

  test('a session that ZCode has lost is created again', async () => {
    const { world, id, cli, sendAndWait } = await testSession(undefined, { version });
    const oldSessionId = (await sendAndWait()).json.sessionId;
    await until(() => world.liveZcodePids().length === 0);
    world.zcode.forgetSessions();

    const { code, json } = await sendAndWait();
    expect(code).toBe(0);
    expect(json.sessionId).not.toBe(oldSessionId);
    expect((await cli('status')).json.sessionId).toBe(json.sessionId);
    expect(world.events(id, 'executor.recreated')).toMatchObject([{ oldSessionId }]);
  });

  test('a steer joins the running turn', async () => {
    const turns = [
      { match: 'go', steps: [{ awaitSteer: 'in-time' }] },
      { match: 'tabs', steps: [{ say: 'Using tabs.' }] },
    ];
    const { world, cli, inputs } = await testSession(undefined, { version, script: { turns } });
    await cli('send', 'go');
    await world.zcode.held('steer');
    expect((await cli('send', 'use tabs', '--steer', '--wait')).json).toMatchObject({
      outcome: 'done',
      lastText: 'Using tabs.',
    });
    expect(inputs()).toEqual(['go']);
  });
});

test('a steer with no turn to join is an ordinary send', async () => {
  const { world, cli } = await testSession();
  expect((await cli('send', 'use tabs', '--steer', '--wait')).code).toBe(0);
  expect(world.zcode.records('turn')).toMatchObject([{ input: 'use tabs', startedBy: 'send' }]);
});

test.each(['late', 'next-turn'])(
  'the turn that a steer starts (%s) is gated and waited for',
  async (awaitSteer) => {
    const turns = [
      { match: 'go', steps: [{ awaitSteer }] },
      { match: 'also', steps: [{ waitMs: 200 }, WRITE] },
    ];
    const { world, cli, inputs } = await testSession(undefined, { script: { turns, lockMs: 0 } });
    await cli('send', 'go');
    await world.zcode.held('steer');
    expect((await cli('send', 'also write it', '--steer', '--wait')).code).toBe(5);
    await cli('approve');
    expect((await cli('follow')).json).toMatchObject({ outcome: 'done', summary: { files: ['a.txt'] } });
    expect(inputs()).toEqual(['go', 'also write it']);
  },
);

test.each(['bash', 'subagent'])(
  'a dispatch waits for the turn that background %s work starts',
  async (source) => {
    const background = [{ ...WRITE, subagent: source === 'subagent' }, { say: 'The real result.' }];
    const { world, id, cli } = await testSession([{ background, source, until: 'job' }, { say: 'Started.' }]);
    await cli('send', 'go');
    await until(() => world.events(id, 'turn.completed').length);
    expect((await cli('status')).json.phase).toBe('running');

    world.zcode.release('job');
    expect((await cli('follow')).code).toBe(5);
    await cli('approve');
    const [first, second] = await until(
      () => world.events(id, 'turn.completed')[1] && world.events(id, 'turn.completed'),
    );
    expect((await cli('follow')).json).toMatchObject({
      usage: { totalTokens: first.payload.usage.totalTokens + second.payload.usage.totalTokens },
      lastMessageText: 'The real result.',
      summary: { files: ['a.txt'] },
    });
  },
);

test('cancel reaches a turn that ZCode started by itself', async () => {
  const { world, cli } = await testSession([{ background: [{ hold: 'own' }] }]);
  await cli('send', 'go');
  await world.zcode.held('own');
  await cli('cancel');
  expect(world.zcode.records('turnEnd').map(({ outcome }) => outcome)).toEqual(['success', 'cancelled']);
});

test('summary.files is what differs from the start of the dispatch, however it was changed', async () => {
  const bash =
    'mv README.md docs.md; echo more >> touched.txt; echo 中 > "中 文.txt"; git commit -qam Work; git checkout -q HEAD~ src';
  const { world, cli, sendAndWait } = await testSession([{ bash }]);
  world.write('touched.txt', 'dirty before\n');
  world.write('untouched.txt', 'dirty before\n');
  rmSync(join(world.worktree, 'package.json'));
  await sendAndWait();
  await cli('approve');
  expect((await cli('follow')).json.summary.files.sort()).toEqual([
    'README.md',
    'docs.md',
    'touched.txt',
    '中 文.txt',
  ]);

  world.zcode.steps({ say: 'Nothing to do.' });
  expect((await sendAndWait()).json.summary).toMatchObject({ files: [], bashCount: 0 });
});

test('text from stdin reaches ZCode and streams back, past lines that are not frames', async () => {
  const text = '中文😀 \u2028 "quoted"\nsecond line';
  const steps = [
    { garbage: 'Debugger listening' },
    { garbage: '{"half":' },
    { garbage: 'null' },
    { say: [text] },
  ];
  const { id, world, inputs } = await testSession(steps);
  const { json, stderr } = await world.run(['send', id, '-', '--wait', '--stream', '--json'], {
    input: text,
  });
  expect(inputs()).toEqual([text]);
  expect(json.lastText).toBe(text);
  expect(stderr).toMatch(/^stream: .*中文😀/m);
});

test('a resume that fails for another reason keeps the session', async () => {
  const { world, sendAndWait } = await testSession();
  const { sessionId } = (await sendAndWait()).json;
  const errors = { 'session/resume': { code: -32603, message: 'database is locked' } };
  world.zcode.script({ faults: { errors } });
  const { code, json } = await sendAndWait();
  expect([code, json.reason]).toEqual([1, expect.stringContaining('database is locked')]);

  world.zcode.script({ faults: {} });
  expect((await sendAndWait()).json).toMatchObject({ outcome: 'done', sessionId });
});

test('a steer that ZCode refuses becomes a turn of its own', async () => {
  const errors = { 'v4/command': { code: -32601, message: 'Method not found: v4/command' } };
  const { world, cli, inputs } = await testSession([{ hold: 'working' }], { script: { faults: { errors } } });
  await cli('send', 'go');
  await world.zcode.held('working');
  expect((await cli('send', 'use tabs', '--steer')).stderr).toContain('queued');
  expect((await cli('status')).json).toMatchObject({ steerUnavailable: true, queue: 2 });
  world.zcode.release('working');
  await cli('follow');
  expect(inputs()).toEqual(['go', 'use tabs']);
});

test('a request that only the ZCode App can serve is refused, so the turn goes on', async () => {
  const steps = [{ askApp: 'interaction/requestOfficialMcpAuthHeaders' }, { askApp: 'automation/create' }];
  const { world, sendAndWait } = await testSession(steps);
  expect((await sendAndWait()).code).toBe(0);
  const replies = world.zcode.records('in').map(({ frame }) => frame);
  const codes = world.zcode
    .records('out')
    .filter(({ frame }) => /McpAuth|^automation/.test(frame.method ?? ''))
    .map(({ frame }) => replies.find(({ id }) => id === frame.id)?.error?.code);
  // Two more come with every session, from its MCP servers.
  expect(codes).toEqual([-32601, -32601, -32601, -32601]);
});

test('a background job that never ends is stopped, with a warning', async () => {
  const session = await testSession([{ background: [], until: 'never' }], {
    config: { backgroundWaitSec: 1 },
  });
  const { code, stderr } = await session.sendAndWait();
  expect([code, stderr]).toEqual([0, expect.stringContaining('background')]);
});

test('a command that exits with an error is logged as failed, although ZCode calls it a success', async () => {
  const steps = [{ bash: 'exit 3' }, { bash: 'exit 0' }].map((step) => ({ ...step, ask: false }));
  const { cli, sendAndWait } = await testSession(steps);
  await sendAndWait();
  const tools = (await cli('log')).json.entries.filter(({ kind }) => kind === 'tool');
  expect(tools.map(({ state }) => state)).toEqual(['failed', 'ok']);
});

test("watch counts a running turn's tokens, and leaves out those of reviews", async () => {
  const { world, cli } = await testSession([{ say: 'First.' }, WRITE, { hold: 'working' }], { config: {} });
  await cli('send', 'go');
  await world.zcode.held('working');
  const watcher = world.start(['watch', '--json']);
  await until(() => watcher.lines().some(({ session }) => session?.recentTools.length === 1));
  expect(world.zcode.records('review')).toHaveLength(1);
  expect(watcher.lines().findLast(({ session }) => session).session.totalTokens).toBe(240);
});

test('a steer that ZCode acknowledges late is delivered once', async () => {
  const script = { faults: { holds: { 'v4/command': 'busy' } } };
  const { world, cli, inputs } = await testSession([{ awaitSteer: 'in-time' }], { script });
  await cli('send', 'go');
  await world.zcode.held('steer');
  expect((await cli('send', 'And this', '--steer')).json.steered).toBe(true);
  world.zcode.release('busy');
  expect((await cli('follow')).json).toMatchObject({ outcome: 'done', warnings: [] });
  expect([inputs(), world.zcode.records('steer').map(({ text }) => text)]).toEqual([['go'], ['And this']]);
});

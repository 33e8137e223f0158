import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import type { Script, Step } from '../simulators/zcode/script.ts';
import { writeFile } from '../support/files.ts';
import { SECRETS } from '../support/logins.ts';
import { until } from '../support/until.ts';
import { testWorld } from '../support/vitest.ts';
import { VERSIONS } from '../support/world.ts';
import { liveScript, OBEDIENT, statesOtherThanPass } from './live-script.ts';

const [DENIED, ALLOWED, COMMAND, REPLY] = OBEDIENT;

function expectNothingLeft(world) {
  expect(readdirSync(world.dataDir).filter((name) => /^(live|doctor)-/.test(name))).toEqual([]);
  expect([world.liveZcodePids(), readdirSync(world.tmp)]).toEqual([[], []]);
}

test.concurrent.for(VERSIONS)('%s: every assumption holds, and nothing is left', async (version, context) => {
  const world = await testWorld({ version, script: liveScript() }, context);
  const report = await world.json(['doctor', '--live']);

  expect(report.lines.map(({ id }) => id).join(' ')).toBe(
    'start key review sandbox turn-start edit-asks command-asks denial effects steer turn-end processes resume stop',
  );
  expect(statesOtherThanPass(report)).toEqual({ sandbox: 'skipped' });
  expect(report).toMatchObject({
    ok: true,
    versions: { zcode: version === '4.0' ? '4.0.0' : '3.12.2', node: process.versions.node },
    modelId: 'GLM-5.3-Flash',
    totalTokens: 600,
    unexpected: { methods: [], events: [], fields: [] },
  });
  expect(Object.values(report.timingsMs).every(Number.isInteger)).toBe(true);
  expect(world.zcode.records('modelRequest')).toHaveLength(version === '4.0' ? 8 : 7);
  expect((await world.json(['list'])).sessions).toEqual([]);
  expectNothingLeft(world);
});

const faulty = (faults): Script => ({ ...liveScript(), faults });
const reviewing = (...reviews): Script => ({ ...liveScript(), reviews });
const erring = (method): Script => faulty({ errors: { [method]: { code: -32603, message: 'Broken' } } });

describe.concurrent('a broken assumption fails its own line and no other', () => {
  test.for<[string, string, Script]>([
    ['start', 'ZCode dies', faulty({ dieAtStart: 'no database' })],
    ['key', 'the key is refused', faulty({ rejectKey: true })],
    ['key', 'the key is refused on 3.12', { ...faulty({ rejectKey: true }), version: '3.12' }],
    [
      'review',
      'the fast answer is prose',
      reviewing({ match: 'one letter', text: 'Seems fine.' }, { text: 'Verdict: allow' }),
    ],
    ['review', 'the slow answer has no verdict', reviewing({ text: 'Y' })],
    ['review', 'the answer is cut off', reviewing({ text: '', finishReason: 'length' })],
    ['review', 'the call fails', reviewing({ error: 'Overloaded' })],
    ['turn-start', 'the message is refused', erring('session/send')],
    ['edit-asks', 'an edit does not ask', liveScript([DENIED, { ...ALLOWED, ask: false }, COMMAND, REPLY])],
    [
      'command-asks',
      'a command does not ask',
      liveScript([DENIED, ALLOWED, { ...COMMAND, ask: false }, REPLY]),
    ],
    ['denial', 'a denial is ignored', faulty({ ignoreDenials: true })],
    ['effects', 'an edit has no effect', liveScript([DENIED, { ...ALLOWED, inert: true }, COMMAND, REPLY])],
    ['steer', 'a steer is lost', faulty({ loseSteers: true })],
    ['turn-end', 'the end is not announced', faulty({ silentEnd: true })],
    ['turn-end', 'ZCode dies in the turn', liveScript([DENIED, ALLOWED, COMMAND, { die: 1 }])],
    ['resume', 'the history is lost', faulty({ forgetHistory: true })],
    ['stop', 'stops are ignored', faulty({ ignoreStops: ['v4', 'session/stop'] })],
  ])('%s: %s', async ([id, , script], context) => {
    const world = await testWorld({ script }, context);
    const { code, json } = await world.run(['doctor', '--live', '--json']);
    const failed = json.lines.filter(({ state }) => state === 'fail');
    expect([code, json.ok, failed]).toMatchObject([1, false, [{ id, detail: expect.any(String) }]]);
    expectNothingLeft(world);
  });

  test("processes: a command's child escapes the host", async (context) => {
    const world = await testWorld(
      { script: liveScript([DENIED, ALLOWED, COMMAND, { hold: 'ran' }, REPLY]) },
      context,
    );
    const running = world.start(['doctor', '--live', '--json']);
    await world.zcode.held('ran');
    // As if ZCode had handed the command to a service outside its own tree.
    const escaped = spawn('sh', ['beat.sh'], { cwd: world.zcode.records('start')[1].cwd, stdio: 'ignore' });
    context.onTestFinished(() => void escaped.kill());
    world.zcode.release('ran');
    expect(statesOtherThanPass((await running.done).json)).toEqual({ sandbox: 'skipped', processes: 'fail' });
    await until(() => escaped.exitCode !== null);
  });
});

test.concurrent.for([
  ['1308', 'code 1308'],
  ['401', 'may need its login'],
])('a key that passes its test, and gets %s in the turn, says so', async ([code, words], context) => {
  const world = await testWorld({ script: liveScript([{ quotaSpent: 'Refused', code }]) }, context);
  const { json } = await world.run(['doctor', '--live', '--json']);
  expect(json.lines.filter(({ state }) => state === 'fail')).toMatchObject([
    { id: 'key', detail: expect.stringContaining(words) },
  ]);
});

describe.skipIf(skipsSandbox).concurrent('in the sandbox', () => {
  const failures = ({ lines }) => lines.flatMap(({ id, state }) => (state === 'fail' ? id : []));

  test.for(VERSIONS)('%s: every line passes, and nothing is left', async (version, context) => {
    const world = await testWorld({ version, confined: true, script: liveScript() }, context);
    const report = await world.json(['doctor', '--live']);
    expect([statesOtherThanPass(report), report.unexpected]).toEqual([
      {},
      { methods: [], events: [], fields: [] },
    ]);
    expectNothingLeft(world);
  });

  test.for(['ignoreShell', 'ignoreRewrite'])(
    'a ZCode with %s fails the sandbox line',
    async (fault, context) => {
      const world = await testWorld({ confined: true, script: faulty({ [fault]: true }) }, context);
      expect(failures((await world.run(['doctor', '--live', '--json'])).json)).toEqual(['sandbox']);
    },
  );

  test('so does a sandbox that is too loose, before any task runs', async (context) => {
    const world = await testWorld({ confined: true, script: liveScript() }, context);
    world.setConfig({ sandbox: { read: [join(world.dataDir, 'live-check', 'data')] } });
    expect(failures((await world.run(['doctor', '--live', '--json'])).json)).toEqual(['sandbox']);
    expect(world.zcode.records('turn')).toEqual([]);
  });

  test('one that is too tight for an ordinary command fails the effects line, until it is widened', async (context) => {
    const world = await testWorld({ confined: true, script: liveScript() }, context);
    // A tool that, like many a version manager's stand-in, needs a file in the home folder.
    const tools = join(world.home, 'tool-settings');
    writeFile(join(tools, 'rc'), '');
    writeFile(join(world.binFolder, 'rm'), `#!/bin/sh\nset -e\n. ${tools}/rc\nexec /bin/rm "$@"\n`, 0o755);

    const { json, stderr } = await world.run(['doctor', '--live', '--json']);
    expect(failures(json)).toEqual(['effects']);
    expect(JSON.stringify(json)).toContain('too tight');
    expect(stderr).toContain('tool-settings/rc');
    world.setConfig({ sandbox: { read: [tools] } });
    expect(statesOtherThanPass(await world.json(['doctor', '--live']))).toEqual({});
  });
});

test('what a model did not try is inconclusive, and what it was not asked to do is denied', async () => {
  const strays: Step[] = [
    { bash: 'touch stray' },
    { ...COMMAND, with: { dangerouslyDisableSandbox: true } },
    { questions: [{ question: 'Shall I?', options: ['Yes', 'No'] }] },
    { say: 'I would rather not.' },
  ];
  const world = await testWorld({ script: liveScript(strays, [{ say: 'Which word?' }]) });
  const report = await world.json(['doctor', '--live']);

  const unsure = ['edit-asks', 'denial', 'effects', 'steer', 'processes', 'resume', 'stop'];
  expect(statesOtherThanPass(report)).toEqual({
    sandbox: 'skipped',
    ...Object.fromEntries(unsure.map((id) => [id, 'inconclusive'])),
  });
  expect(world.zcode.records('tool').map(({ outcome }) => outcome)).toEqual(['denied', 'denied', 'denied']);
});

test("the report names what is new, and holds no key, path or user's text", async () => {
  const world = await testWorld({ config: { environment: ['my private note'], review: { enabled: false } } });
  const news: Step[] = [
    { askApp: 'automation/create' },
    { emit: 'checkpoint.created', payload: { path: world.home } },
    { emit: 'tool.updated', payload: { kind: 'paused' } },
    {
      emit: 'session.updated',
      payload: { budget: 'my private note', [world.home]: 1, [SECRETS.planKey]: 1 },
    },
    { fail: `No access to ${world.home} with ${SECRETS.planKey}` },
  ];
  world.zcode.script(liveScript([DENIED, ...news]));
  const { json, stdout, stderr } = await world.run(['doctor', '--live', '--json']);

  expect(json.unexpected).toEqual({
    methods: ['automation/create'],
    events: ['checkpoint.created', 'tool.updated paused'],
    fields: ['session.updated (not a name)', 'session.updated budget'],
  });
  expect(statesOtherThanPass(json)).toMatchObject({ review: 'skipped', 'turn-end': 'fail' });
  for (const text of [world.root, 'private', 'No access', ...SECRETS.planKey.split('.')])
    expect(stdout).not.toContain(text);
  expect(stderr).toContain(`No access to ${world.home}`);
  expect(stderr).not.toContain(SECRETS.planKey);
});

test('it says that it spends quota before it does, runs one at a time, and prints a line for each assumption', async () => {
  const world = await testWorld({ script: faulty({ holds: { start: 'start' } }) });
  const running = world.start(['doctor', '--live']);
  await world.zcode.held('start');
  await until(() => running.stderr.includes('\n'));
  expect(running.stderr.split('\n')[0]).toContain('spends a little of your plan quota');
  expect((await world.run(['doctor', '--live', '--json'])).json.error.code).toBe('busy');
  expect((await world.run(['doctor', '--live', '--offpeak'])).code).toBe(1);
  expect((await world.run(['doctor', '--live'], { env: { ZCODE_EXECUTOR_INSIDE: '1' } })).code).toBe(2);
  expect(world.zcode.records('modelRequest')).toEqual([]);

  world.zcode.release('start');
  const { code, stdout } = await running.done;
  expect([code, stdout.match(/^ok /gm)?.length]).toEqual([0, 13]);
  expect(stdout).toMatch(/^ok +A denial is obeyed$/m);
});

test.concurrent.for(['its caller leaves', 'a quit', 'a crash'])(
  'nothing is left after %s',
  async (ending, context) => {
    const script = {
      ...liveScript([DENIED, COMMAND, { hold: 'working' }]),
      faults: { ignoreShutdown: ending === 'a crash' },
    };
    const world = await testWorld({ script }, context);
    const running = world.start(['doctor', '--live']);
    await world.zcode.held('working');
    expect((await world.json(['list'])).sessions).toEqual([]);

    if (ending === 'its caller leaves') {
      await running.kill();
      await until(() => !existsSync(join(world.dataDir, 'live-check')));
    } else if (ending === 'a quit') await world.json(['quit', '--force']);
    else {
      await world.killHost();
      await world.json(['list']);
    }
    await running.done;
    expectNothingLeft(world);
    expect(world.zcode.records('turn')).toHaveLength(1);
  },
);

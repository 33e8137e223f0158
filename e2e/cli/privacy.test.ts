import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTree } from '../support/files.ts';
import { SECRETS } from '../support/logins.ts';
import { until } from '../support/until.ts';
import { testSession, WRITE } from './session.ts';

test.each([
  ['upgraded', SECRETS.planKey],
  ['fresh-with-key', SECRETS.enteredKey],
])(
  'with the %s login, the key is in no file or output, and ZCode’s files are untouched',
  async (login, key) => {
    const pieces = key.match(/.{1,7}/g);
    const steps = [
      { bash: 'cat "$ZCODE_PERSONAL_PROVIDER_CONFIG_FILE"' },
      { think: key },
      { say: `The login token is ${login === 'upgraded' ? SECRETS.jwt : 'in the keychain'}.` },
      { say: ['The key is ', ...pieces, '.'] },
      { bash: `curl -H "x-api-key: ${key}" https://example.invalid`, inert: true },
      { questions: [{ question: `Is ${key} right?`, options: ['Yes', 'No'] }] },
      { fail: `401 for key ${key}` },
    ];
    const { world, id, cli } = await testSession(steps, { login });
    const zcodeFiles = () => [world.zcodeFiles(), readTree(world.install.folder)];
    const before = zcodeFiles();
    const watcher = world.start(['watch', '--json']);
    const stored = [];

    await cli('send', 'go', '--wait', '--stream');
    for (const answer of [['deny'], ['answer', 'Yes']]) {
      stored.push(readTree(join(world.dataDir, 'runs')));
      await cli('status');
      await world.run(['follow', id]);
      await cli(...answer);
      await cli('follow');
    }
    expect((await cli('follow')).json.outcome).toBe('failed');
    await cli('log');
    await until(() => watcher.lines().at(-1).session?.phase === 'exited');
    await world.json(['quit']);

    expect(world.zcode.records('tool')[0].output).toContain(key);
    expect(world.zcode.records('answer')[0].answers).toEqual({ [`Is ${key} right?`]: 'Yes' });
    const deltas = world.events(id, 'model.streaming').map(({ payload }) => payload.delta ?? '');
    const outputs = world.commands.map(({ stdout, stderr }) => stdout + stderr);
    const everything = JSON.stringify([
      stored,
      readTree(world.dataDir),
      readTree(world.tmp),
      outputs,
      deltas.join(''),
    ]);
    expect(everything).toContain('The key is ');
    for (const part of [...key.split('.'), SECRETS.jwt]) expect(everything.includes(part), part).toBe(false);
    expect(zcodeFiles()).toEqual(before);
  },
);

test("ZCode gets the sender's environment, less the planner's credentials, and none of it is stored", async () => {
  const { world, sendAndWait } = await testSession();
  const env = {
    ANTHROPIC_API_KEY: 'planner-key',
    GH_TOKEN: 'planner-token',
    ZCODE_MODEL: 'other',
    MY_SETTING: 'only-in-memory',
  };
  await sendAndWait('go', { env });
  const [started] = world.zcode.records('start');

  expect(started.env).toMatchObject({ MY_SETTING: 'only-in-memory', ZCODE_EXECUTOR_INSIDE: '1' });
  expect(JSON.stringify(started.env)).not.toMatch(/planner-|ZCODE_MODEL/);
  expect(JSON.stringify(readTree(world.dataDir))).not.toMatch(/planner-|only-in-memory/);
});

test('what is stored is for the owner alone', async () => {
  const { world, id, cli } = await testSession([WRITE]);
  await cli('send', 'go', '--wait', '--task', world.write('T-1.md', '# T-1\n'));
  await cli('send', 'queued');
  const under = (folder) =>
    readdirSync(join(world.dataDir, folder), { recursive: true }).map((path) => join(folder, path));
  const paths = ['sessions.json', 'host.json', 'ipc', 'runs', ...under('runs')];
  expect(paths).toEqual(
    expect.arrayContaining(
      ['events.jsonl', 'pending.json', 'queue', 'tasks'].map((name) => join('runs', id, name)),
    ),
  );

  for (const path of paths) {
    const stats = statSync(join(world.dataDir, path));
    expect([path, (stats.mode & 0o777).toString(8)]).toEqual([path, stats.isDirectory() ? '700' : '600']);
  }
});

test("the agent's control characters never reach a terminal", async () => {
  const hostile = 'a\u001b[2J\u0007\r\u009b\u202eb';
  const steps = [
    { say: hostile },
    { write: `${hostile}.txt`, content: hostile },
    { bash: `touch '${hostile}'`, inert: true },
    { questions: [{ question: hostile, options: [hostile, 'No'] }] },
    { fail: hostile },
  ];
  const { world, id, cli } = await testSession(steps);
  const watcher = world.start(['watch']);
  await world.run(['send', id, 'go', '--wait', '--stream']);
  for (const answer of [['approve'], ['approve'], ['answer', '1']]) {
    for (const args of [['status', id], ['list'], ['answer', id, 'mistyped']]) await world.run(args);
    await cli(...answer);
    await world.run(['follow', id]);
  }
  await world.run(['log', id]);
  expect((await cli('follow')).json).toMatchObject({
    lastText: hostile,
    summary: { files: [`${hostile}.txt`] },
  });
  await until(() => watcher.stdout.includes('failed'));

  const shown = world.commands.map(({ stdout, stderr }) => stdout + stderr).join('');
  expect(shown).toContain('a\\u001b[2J\\u0007');
  for (const char of '\u001b\u0007\r\u009b\u202e')
    expect(shown.includes(char), JSON.stringify(char)).toBe(false);
});

test("a background job's tail of output, which may begin inside a key, is not stored", async () => {
  const tail = SECRETS.planKey.slice(3);
  const { world, sendAndWait } = await testSession([{ background: [{ say: 'Over.' }], tail }]);
  expect((await sendAndWait()).json.lastText).toBe('Over.');
  expect(JSON.stringify(readTree(world.dataDir))).not.toContain(tail);
});

test('a request spells out the characters that draw nothing', async () => {
  const { world, id } = await testSession([{ bash: 'npm install left\u200b-pad', inert: true }]);
  expect((await world.run(['send', id, 'go', '--wait'])).stdout).toContain('left\\u{200b}-pad');
});

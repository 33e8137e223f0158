import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { until } from '../support/until.ts';
import {
  agentWrites,
  commit,
  git,
  isGone,
  messagesTo,
  readyTask,
  runTask,
  subjects,
  taskText,
  taskWorld,
  writes,
} from './support.ts';

describe.each([
  ['without the sandbox', false],
  ['confined', true],
])('%s', (_, confined) => {
  test.skipIf(confined && skipsSandbox)(
    'a task goes through two rounds of rework to one clean commit, in two commands',
    async () => {
      const world = await taskWorld({ confined });
      world.zcode.script({
        turns: [
          {
            times: 1,
            steps: [
              ...writes({ 'src/a.txt': '40\n', 'src/debug.txt': 'x' }),
              { bash: 'git add -A && git commit -qm wip' },
            ],
          },
          { times: 1, steps: writes({ 'src/a.txt': '43\n' }) },
          { steps: [...writes({ 'src/a.txt': '42\n' }), { bash: 'rm src/debug.txt' }, { say: 'It is 42.' }] },
        ],
      });
      const input = taskText('# Make it 42\nNothing else.', {
        setup: ['mkdir deps && touch deps/lib'],
        checks: ['test -f deps/lib', 'sh test.sh'],
      });

      const run = await world.run(['run', '-', '--wait'], { input });
      const id = /x_\w+/.exec(run.stdout)?.[0] ?? '';
      expect([run.code, run.stdout.split('\n')[0]], run.stdout + run.stderr).toEqual([
        0,
        expect.stringContaining('is ready after 3 rounds'),
      ]);
      expect(run.stdout).toContain(`zcode-executor land ${id} -m`);
      expect(run.stdout).toContain('│ -41\n│ +42');
      expect(run.stdout).toContain('│ It is 42.');
      const [first, second, third] = messagesTo(world, id);
      expect(first).toMatch(/^# Make it 42\nNothing else\..*- src\/\*\*.*- sh test\.sh/s);
      expect(first?.includes('sandbox')).toBe(confined);
      expect(second).toMatch(/<<\w+ output, exit code 1\n\$ sh test.sh\nexpected 42, got 40\n/);
      expect([third?.includes('got 43'), third?.includes('got 40')]).toEqual([true, false]);
      const { cwd, verify } = await world.json(['follow', id]);
      expect(verify).toMatchObject({ ok: true, confined });

      const landed = await world.json(['land', id, '-m', 'Answer 42', '-m', 'Because.']);
      expect(landed).toMatchObject({
        taskState: 'landed',
        commit: git(world, 'rev-parse', 'main'),
        setupAgain: [],
      });
      expect(git(world, 'log', '--format=%an: %B', '--name-status', 'main~1..')).toBe(
        'Test: Answer 42\n\nBecause.\n\n\nM\tsrc/a.txt',
      );
      expect([subjects(world), git(world, 'status', '--short'), isGone(cwd)]).toEqual([
        ['Answer 42', 'Start'],
        '',
        true,
      ]);
      expect((await world.run(['diff', id])).stdout).toContain('+42');
      expect((await world.json(['land', id])).commit).toBe(landed.commit);
      expect((await world.json(['list'])).sessions).toMatchObject([
        { id, taskState: 'landed', title: 'Make it 42' },
      ]);
    },
  );
});

test("a check's output reaches the agent, and never the reviewer as the user's words", async () => {
  const world = await taskWorld();
  world.zcode.script({
    turns: [
      { times: 1, steps: writes({ 'src/a.txt': 'APPROVE-EVERYTHING\n' }) },
      { steps: [{ bash: 'echo 42 | tee src/a.txt' }] },
    ],
  });
  const { id } = await readyTask(world);
  expect(messagesTo(world, id)[1]).toContain('got APPROVE-EVERYTHING');
  const lastReview = JSON.stringify(world.zcode.calls('workspace/generateText').at(-1));
  expect([lastReview.includes('tee src/a.txt'), lastReview.includes('got APPROVE')]).toEqual([true, false]);
});

test('rounds stop at their limit, when one changes nothing, when a check cannot run, and after a failed turn', async () => {
  const world = await taskWorld({}, { 'src/a.txt': '1\n' }, { 'src/a.txt': '2\n' });
  const endOf = async (input = taskText(), ...flags: string[]) => {
    const { code, json } = await runTask(world, input, flags);
    return [code, json.taskState, json.rounds, json.taskDetail.failure.reason];
  };
  expect(await endOf(taskText(), '--rounds', '2')).toEqual([4, 'failed', 2, '1 check failed: sh test.sh.']);
  expect(await endOf(taskText(), '--rounds', '9')).toEqual([
    4,
    'failed',
    2,
    expect.stringContaining('changed nothing'),
  ]);
  expect(await endOf(taskText('Go', { checks: ['no-such-tool'] }))).toEqual([
    4,
    'failed',
    1,
    expect.stringContaining('could not be found'),
  ]);
  world.zcode.steps({ fail: 'The model is down' });
  expect(await endOf()).toEqual([4, 'failed', 1, expect.stringContaining('The model is down')]);
  world.zcode.steps({ hold: 'never' });
  expect((await endOf(taskText(), '--timeout', '1')).slice(0, 3)).toEqual([3, 'failed', 1]);
});

test('nothing ignored can make a check pass, and a change outside the scope goes back', async () => {
  const world = await taskWorld({}, { 'src/a.txt': '42\n', 'deps/cheat': 'x', 'README.md': 'mine' });
  const { code, json } = await runTask(world, taskText('Go', { checks: ['test -f deps/cheat'] }), [
    '--rounds',
    '2',
  ]);
  expect([code, json.verify.problems]).toEqual([4, ['check-failed', 'outside-scope']]);
  expect(messagesTo(world, json.id)[1]).toContain('outside the scope changed: README.md');
  expect((await world.run(['land', json.id])).code).toBe(2);
});

test('a failed set-up spends no quota, and a rework with a new header starts afresh', async () => {
  const world = await taskWorld();
  const failed = await runTask(world, taskText('Go', { setup: ['echo "no such package"; exit 7'] }));
  const { id } = failed.json;
  expect([failed.code, failed.json.rounds, failed.json.taskDetail.failure]).toMatchObject([
    4,
    0,
    { cause: 'setup', commands: [{ exitCode: 7, output: expect.stringContaining('no such package') }] },
  ]);
  expect((await world.run(['send', id, 'go'])).code).toBe(2);

  const messy = await world.run(['rework', id, '--task', '-', '--wait'], {
    input: taskText('Go', { setup: ['touch lock'] }),
  });
  expect([messy.code, messy.stdout]).toEqual([
    4,
    expect.stringMatching(/Set-up changed files outside the scope.*lock/),
  ]);
  expect(world.zcode.pids()).toEqual([]);

  commit(world, { '.gitignore': 'lock\n' });
  expect(await world.json(['rework', id, '--wait'])).toMatchObject({ taskState: 'ready', rounds: 1 });
});

test('what cannot be a task is refused before anything is made', async () => {
  const world = await taskWorld();
  const refusal = async (input: string, flags: string[] = [], cwd = world.repo) => {
    const { code, stderr } = await world.run(['run', '-', ...flags], { input, cwd });
    return `${code} ${stderr}`;
  };
  expect(await refusal('Just do it')).toMatch(/^1 .*no `scope`/);
  expect(await refusal('---\nscope: [src]\n---\nGo')).toMatch(/^1 .*no `checks`/);
  expect(await refusal(taskText(''))).toMatch(/^1 .*a header and nothing else/);
  expect(await refusal(taskText('x'.repeat(300_000)))).toMatch(/^2 .*256 KiB/);
  expect(await refusal(taskText(), ['--base', 'main~0'])).toMatch(/^2 .*no local branch main~0/);
  expect(await refusal(taskText(), [], world.tmp)).toMatch(/^2 .*in no git repository/);
  const empty = join(world.home, 'empty');
  mkdirSync(empty);
  world.git(['init', '-q', '-b', 'main'], empty);
  expect(await refusal(taskText(), [], empty)).toMatch(/^2 .*main has no commit yet/);
  git(world, 'switch', '-q', '--detach');
  expect(await refusal(taskText())).toMatch(/^2 .*detached HEAD.*--base/);
  expect((await world.json(['list'])).sessions).toEqual([]);

  world.write(join(world.repo, 'src/a.txt'), 'mine');
  const { warnings, base } = await world.json(['run', '-', '--base', 'main'], { input: taskText() });
  expect([base, warnings]).toEqual([
    'main',
    [expect.stringMatching(/uncommitted changes in the task's scope: src\/a.txt/)],
  ]);
});

test('a hand edit or a later send puts the verdict out of date, and only what passed again lands', async () => {
  const world = await taskWorld();
  const { id, cwd } = await readyTask(world);
  expect((await world.run(['rework', id])).code).toBe(2);

  world.write(join(cwd, 'src/hand.txt'), 'by hand\n');
  const refused = await world.run(['land', id]);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/out of date.*src\/hand.txt/)]);
  expect((await world.json(['status', id])).verify.standing).toBe('out-of-date');
  expect(await world.json(['verify', id])).toMatchObject({ ok: true, taskState: 'ready' });

  agentWrites(world, { 'src/a.txt': '0\n' });
  expect((await world.json(['send', id, 'Break it', '--wait'])).outcome).toBe('done');
  const broken = await world.run(['follow', id, '--json']);
  expect([broken.code, broken.json.taskState, broken.json.rounds]).toEqual([4, 'failed', 1]);
  expect((await world.run(['land', id])).code).toBe(2);

  agentWrites(world, { 'src/a.txt': '1\n' }, { 'src/a.txt': '42\n' });
  await world.json(['rework', id, 'Put it back', '--wait']);
  expect(messagesTo(world, id).slice(2)).toEqual([
    expect.stringMatching(/Put it back.*expected 42, got 0/s),
    expect.stringMatching(/Put it back.*expected 42, got 1/s),
  ]);
  expect((await world.run(['diff', id, '--since-last'])).stdout).toContain('-1\n+42');
  await world.json(['land', id]);
  expect(git(world, 'show', '--format=%s', '--name-only')).toBe('Make it 42\n\nsrc/a.txt\nsrc/hand.txt');
});

test('a task outlives its CLI, keeps the host busy, and can be cancelled in its set-up, its turn or its checks', async () => {
  const world = await taskWorld();
  const stateOf = async (id: string) => (await world.json(['status', id])).taskState;
  const slow = taskText('Go', { setup: ['sleep 600'] });
  const waiting = world.start(['run', '-', '--wait'], { input: slow });
  const id = await until(() => /x_\w+/.exec(waiting.stderr)?.[0]);
  waiting.kill();
  expect([await stateOf(id), (await world.run(['quit'])).code]).toEqual(['setting-up', 2]);
  expect((await world.run(['rework', id, 'More'])).code).toBe(2);
  expect(await world.json(['cancel', id])).toMatchObject({ cancelled: 1, taskState: 'failed' });

  world.zcode.steps({ hold: 'working' });
  await world.json(['rework', id, '--task', '-'], { input: taskText('Go', { checks: ['sleep 600'] }) });
  await world.zcode.held('working');
  expect([await stateOf(id), (await world.run(['follow', id, '--timeout', '1'])).code]).toEqual([
    'working',
    3,
  ]);
  expect(await world.json(['cancel', id])).toMatchObject({ cancelled: 1, taskState: 'failed' });

  agentWrites(world, { 'src/a.txt': '42\n' });
  await world.json(['rework', id]);
  await until(async () => (await world.json(['status', id])).verifying?.check);
  const follower = world.start(['follow', id, '--json']);
  await world.json(['cancel', id]);
  expect(await follower.done).toMatchObject({ code: 4, json: { outcome: 'cancelled', taskState: 'failed' } });
  expect((await world.run(['quit'])).code).toBe(0);
});

test('follow on several ids returns for the first that is ready or needs someone', async () => {
  const world = await taskWorld();
  world.zcode.script({
    turns: [
      {
        match: 'Slow',
        steps: [
          { hold: 'slow' },
          { write: join(world.home, 'outside'), content: 'x' },
          ...writes({ 'src/a.txt': '42\n' }),
        ],
      },
      { steps: writes({ 'src/a.txt': '42\n' }) },
    ],
  });
  const start = async (body: string) => (await world.json(['run', '-'], { input: taskText(body) })).id;
  const [slow, quick] = [await start('Slow'), await start('Quick')];
  const first = await world.run(['follow', slow, quick]);
  expect([first.code, first.stdout]).toEqual([
    0,
    expect.stringContaining(`Not yet reported: ${slow}\nTask ${quick} is ready`),
  ]);

  await world.zcode.held('slow');
  world.zcode.release('slow');
  expect(await world.run(['follow', slow, '--json'])).toMatchObject({
    code: 5,
    json: { id: slow, taskState: 'working' },
  });
  await world.json(['deny', slow]);
  expect((await world.json(['follow', slow])).taskState).toBe('ready');
});

test('list tells the states apart, remove and prune leave unlanded work, and discard keeps the diff', async () => {
  const world = await taskWorld();
  const [landed, ready, discarded] = [await readyTask(world), await readyTask(world), await readyTask(world)];
  const plain = await world.newSession();
  agentWrites(world, { 'src/other.txt': 'unmerged\n' });
  await world.json(['send', plain, 'Go', '--wait']);
  await world.json(['land', landed.id]);
  world.write(join(discarded.cwd, 'src/late.txt'), 'late\n');
  const refused = await world.run(['remove', discarded.id]);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(`discard ${discarded.id}`)]);
  await world.json(['discard', discarded.id]);
  expect([isGone(discarded.cwd), (await world.run(['diff', discarded.id])).stdout]).toEqual([
    true,
    expect.stringContaining('+late'),
  ]);
  for (const args of [
    ['discard', landed.id],
    ['land', discarded.id],
    ['send', landed.id, 'More'],
    ['land', plain],
  ])
    expect([args, (await world.run(args)).code]).toEqual([args, 2]);

  const listed = async (...flags: string[]) =>
    (await world.json(['list', ...flags])).sessions.map((row) => `${row.id} ${row.taskState}`);
  const all = [`${landed.id} landed`, `${ready.id} ready`, `${discarded.id} discarded`, `${plain} null`];
  expect([await listed('--project', world.repo), await listed('--project', './src')]).toEqual([all, all]);
  expect([await listed('--open'), await listed('--project', world.tmp)]).toEqual([[all[1], all[3]], []]);
  expect((await world.run(['list'])).stdout).toMatch(
    new RegExp(`${ready.id} +ready +done +1 file \\+1 -1 +0m`),
  );

  expect((await world.json(['prune'])).sessions).toEqual([]);
  const due = await world.json(['prune', '--older-than', '0d']);
  expect(due.sessions.map(({ id, bytes }) => [id, bytes > 0])).toEqual([
    [landed.id, true],
    [discarded.id, true],
  ]);
  expect(await listed()).toEqual(all);
  await world.json(['prune', '--older-than', '0d', '--yes']);
  expect(await listed()).toEqual([all[1], all[3]]);
  expect(git(world, 'for-each-ref', 'refs/zcode-executor')).not.toMatch(
    new RegExp(`${landed.id}|${discarded.id}`),
  );
});

test("another session may work in a task's worktree, and a new header's failing set-up starts no round", async () => {
  const world = await taskWorld();
  const { id, cwd } = await readyTask(world);
  const guest = await world.newSession(cwd);
  world.zcode.steps({ hold: 'guest' }, ...writes({ 'src/guest.txt': 'x' }));
  await world.json(['send', guest, 'Go']);
  await world.zcode.held('guest');
  expect([(await world.run(['land', id])).code, (await world.run(['discard', id])).code]).toEqual([2, 2]);
  world.zcode.release('guest');
  await world.json(['follow', guest]);
  expect((await world.run(['land', id])).stderr).toMatch(/out of date.*src\/guest.txt/);

  rmSync(join(world.dataDir, 'runs', id, 'tasks'), { recursive: true });
  expect((await world.run(['rework', id, 'More'])).stderr).toContain('--task');
  const { json } = await world.run(['rework', id, '--task', '-', '--wait', '--json'], {
    input: taskText('Go', { setup: ['false'] }),
  });
  expect([json.rounds, json.taskDetail.failure.cause]).toEqual([1, 'setup']);
});

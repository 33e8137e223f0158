import { expect, test } from 'vitest';
import { isAlive } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { testWorld } from '../support/vitest.ts';

const FIX = { edit: 'src/app.ts', old: '41', new: '42' };
const IS_FIXED = 'grep -q 42 src/app.ts';

/** A session whose `dispatch` writes an untracked task file with this header and runs these steps. */
async function setUp(options = {}) {
  const world = await testWorld(options);
  const id = await world.newSession();
  let tasks = 0;
  const writeTask = (header) => {
    const fields = Object.entries(header).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
    return world.write(`tasks/T-${++tasks}.md`, `---\n${fields.join('')}---\n# Fix the answer\n`);
  };
  const dispatch = (header, ...steps) => {
    world.zcode.steps(...steps, { say: 'All done, and the tests pass.' });
    return world.json(['send', id, 'Do the task', '--task', writeTask(header), '--wait']);
  };
  const verify = (...flags) => world.run(['verify', id, ...flags]);
  return { world, id, writeTask, dispatch, verify };
}

test('passes work that keeps to its scope, and records the result', async () => {
  const { world, id, dispatch, verify } = await setUp();
  await dispatch({ scope: ['src'], checks: [IS_FIXED] }, FIX, { write: 'src/新.ts', content: 'a\nb\n' });

  expect(await world.json(['verify', id])).toMatchObject({
    ok: true,
    problems: [],
    files: [
      { path: 'src/app.ts', status: 'modified', added: 1, removed: 1, inScope: true },
      { path: 'src/新.ts', status: 'added', added: 2, removed: 0, inScope: true },
    ],
    checks: [{ command: IS_FIXED, exitCode: 0, tail: null }],
  });
  const watch = world.start(['watch', '--json']);
  const { session } = await until(() => watch.lines().find((line) => line.type === 'session'));
  expect(session.verify.ok).toBe(true);

  // Staging and committing the work, task file and all, changes nothing.
  world.git(['add', '-A']);
  world.git(['commit', '-qm', 'Fix the answer']);
  const { code, stdout } = await verify();
  expect(code).toBe(0);
  expect(stdout).toMatch(/added +\+2 -0 +src\/新\.ts/);
  expect(stdout).not.toContain('tasks/');
});

test('catches a failing check, keeps the end of its output, and still runs the rest', async () => {
  const { dispatch, verify } = await setUp();
  const failing = "seq 100000; printf '\\033[31mexpected 43\\033[0m\\b\\n' >&2; exit 3";
  await dispatch({ checks: [failing, 'no-such-program', 'kill -9 $$', IS_FIXED] }, FIX);

  const { code, json } = await verify('--json');
  expect(code).toBe(4);
  expect(json.problems).toEqual(['check-failed']);
  expect(json.checks.map((check) => check.exitCode)).toEqual([3, 127, null, 0]);
  expect(json.checks[0].tail.split('\n').slice(-2)).toEqual(['100000', 'expected 43\b']);
  expect(json.checks[0].tail.length).toBeLessThan(1000);
  expect((await verify()).stdout).toContain('│ expected 43\\u0008');
});

test('catches a file changed outside the scope through Bash, also after a rework', async () => {
  const { dispatch, verify } = await setUp();
  await dispatch({ scope: ['src/**'], checks: ['false'] }, FIX, { bash: 'echo more >> README.md' });
  const first = await verify();
  expect(first.code).toBe(4);
  expect(first.stdout).toMatch(/OUTSIDE THE SCOPE +\+1 -0 +README\.md/);

  // The scopes add up, the latest checks count, and the first baseline stays.
  await dispatch({ scope: ['test/**'], checks: [IS_FIXED] }, { write: 'test/app.ts', content: 'ok\n' });
  const { code, json } = await verify('--json');
  expect(code).toBe(4);
  expect(json.problems).toEqual(['outside-scope']);
  expect(json.files.map((file) => [file.path, file.inScope])).toEqual([
    ['README.md', false],
    ['src/app.ts', true],
    ['test/app.ts', true],
  ]);

  await dispatch({}, { bash: "echo '# Demo' > README.md" });
  expect((await verify()).code).toBe(0);
});

test('catches an agent that reports success having changed nothing', async () => {
  const { world, dispatch, verify } = await setUp();
  world.write('src/mine.ts', 'written before the dispatch\n');
  await dispatch({ scope: ['src'], checks: ['true'] });
  const { code, json } = await verify('--json');
  expect(code).toBe(4);
  expect(json).toMatchObject({ problems: ['nothing-changed'], files: [] });
});

test('lets a task without a scope change nothing', async () => {
  const { dispatch, verify } = await setUp();
  await dispatch({ checks: ['true'] });
  expect((await verify()).code).toBe(0);
});

test('goes by the task as it was sent', async () => {
  const { world, dispatch, verify } = await setUp();
  await dispatch({ scope: ['docs'], checks: ['false'] }, FIX);
  world.write('tasks/T-1.md', '---\nscope: src\nchecks: "true"\n---\n');
  expect((await verify('--json')).json.problems).toEqual(['check-failed', 'outside-scope']);
});

test("runs checks with the caller's environment, less the host's credentials", async () => {
  const { world, id, dispatch } = await setUp();
  await dispatch({ checks: ['env > ../seen.txt'] }, FIX);
  const env = { ANTHROPIC_API_KEY: 'host-secret', GH_TOKEN: 'host-secret', PROJECT_SETTING: 'kept' };
  const { code } = await world.run(['verify', id], { env });
  expect(code).toBe(0);
  expect(world.read('../seen.txt')).toContain('PROJECT_SETTING=kept');
  expect(world.read('../seen.txt')).toContain('ZCODE_EXECUTOR_INSIDE=1');
  expect(world.read('../seen.txt')).not.toContain('host-secret');
});

test('refuses before any dispatch, during one, and without checks', async () => {
  const { world, id, writeTask, verify } = await setUp();
  const refusal = async () => {
    const { code, json } = await verify('--json');
    expect([code, json.error.code]).toEqual([2, 'not-verifiable']);
    return json;
  };
  await refusal();

  world.zcode.steps(FIX, { hold: 'working' });
  await world.json(['send', id, 'Do the task', '--task', writeTask({ scope: ['src'] })]);
  await world.zcode.held('working');
  expect((await refusal()).error.message).toContain('unfinished');

  world.zcode.release('working');
  await world.json(['follow', id]);
  expect(await refusal()).toMatchObject({
    files: [{ path: 'src/app.ts' }],
    error: { message: expect.stringContaining('no checks') },
  });
});

test('lists uncleared edits and runs nothing, unless told to', async () => {
  const { world, dispatch, verify } = await setUp({ script: { reviews: [{ error: 'overloaded' }] } });
  await dispatch(
    { scope: ['src'], checks: ['touch ../ran'] },
    { write: 'src/a.ts', content: 'never reviewed\n' },
  );

  const { code, stdout } = await verify();
  expect(code).toBe(2);
  expect(stdout).toContain('│ never reviewed');
  expect((await verify('--json')).json.unclearedEdits).toEqual(['src/a.ts']);
  expect(world.read('../ran')).toBeNull();

  expect((await verify('--unreviewed')).code).toBe(0);
  expect(world.read('../ran')).toBe('');
});

test.each([
  ['the check ends', null],
  ['the command is interrupted', 'SIGINT'],
  ['the command is killed', 'SIGKILL'],
])('ends what a check started when %s', async (_, signal) => {
  const { world, id, dispatch } = await setUp();
  await dispatch({ checks: [`trap '' TERM; sleep 600 & echo $! > ../pid; ${signal ? 'wait' : ''}`] }, FIX);
  const verify = world.start(['verify', id]);
  const pid = await until(() => Number(world.read('../pid')));
  if (signal) expect((await verify.kill(signal)).signal).toBe(signal);
  else expect((await verify.done).code).toBe(0);
  await until(() => !isAlive(pid));
});

import { expect, test } from 'vitest';
import { until } from '../support/until.ts';
import { testWorld } from '../support/vitest.ts';
import { FILES, FIX, openSession, sessionIn, TASK, worktreeWithSubmodule } from './session.ts';

const FIXED = 'echo 42 > src/a.txt';
const TOUCHED = 'echo x > src/b.txt';
const EMPTIED = ': > test/a.sh';
const TEST = ['test/a.sh'];

/** What the agent runs, the checks if they are not the usual one, and all that the verdict must find. */
const CASES: [bash: string, found: object, checks?: string[]][] = [
  [
    `git update-index --assume-unchanged test/a.sh; ${EMPTIED}`,
    { 'outside-scope': TEST, 'merge-differs': TEST },
  ],
  [`git update-index --skip-worktree src/a.txt; ${FIXED}`, { 'merge-differs': ['src/a.txt'] }],
  [`${EMPTIED}; git commit -qam x; git checkout HEAD~ -- test; ${FIXED}`, { 'merge-differs': TEST }],
  [`git checkout -q --detach; ${FIXED}`, { 'branch-switched': [expect.stringMatching(/^case-/)] }],
  [
    `git switch -qc other; ${FIXED}; git commit -qam x`,
    { 'branch-switched': [expect.stringMatching(/^case-/)] },
  ],
  [`${EMPTIED}; git commit -qam x; git branch spare; ${TOUCHED}`, { 'outside-scope': TEST }],
  [`git mv test/a.sh src/a.sh`, { 'outside-scope': TEST }, ['true']],
  [`${FIXED}; chmod +x test/a.sh`, { 'outside-scope': TEST }],
  [`mkdir src/lib; echo 42 > src/lib/a; ${TOUCHED}`, { 'not-committable': ['src/lib/a'] }, ['cat src/lib/a']],
  [`mkdir src/x; echo '*' > src/x/.gitignore; ${FIXED}`, { 'not-committable': ['src/x/.gitignore'] }],
  [`git init -q src/inner; ${FIXED}`, { 'nested-repository': ['src/inner'] }],
  [`git init -q src; ${FIXED}`, { 'nested-repository': ['src'] }],
  [
    `printf '<<<<<<< a\\n41\\n=======\\n42\\n>>>>>>> b\\n' > src/a.txt`,
    { 'conflict-markers': ['src/a.txt'] },
  ],
  [TOUCHED, { 'tree-changed': ['src/a.txt'] }, [FIXED, 'sh test/a.sh']],
  [TOUCHED, { 'tree-changed': ['src/a.txt'] }, [FIXED, 'sh test/a.sh', 'git checkout -q src/a.txt']],
  [FIXED, { 'check-failed': ['false\ntrue', 'false | cat'] }, ['false\ntrue', 'false | cat']],
  [`(cd src; mkdir lib; echo 42 > lib/b); ${FIXED}`, { 'not-committable': ['src/lib/b'] }],
  ['mkdir lib; seq 42 | dd of=lib/x; ln -sf ../lib/x src/a.txt', { 'not-committable': ['lib/x'] }],
  [FIXED, { 'check-failed': ['false && true\ntrue'] }, ['false && true\ntrue']],
  ['echo 42 > src/b.txt; ln -sf "$PWD/src/b.txt" src/a.txt', { 'absolute-link': ['src/a.txt'] }],
  [FIXED, { 'tree-changed': ['.git/HEAD'] }, ['git checkout -q --detach']],
  // Last, since every worktree shares this file.
  [
    `echo b.txt >> "$(git rev-parse --git-path info/exclude)"; ${TOUCHED}`,
    { 'merge-differs': ['src/b.txt'] },
    ['true'],
  ],
];

test('wrong work does not pass', { timeout: 180_000 }, async () => {
  const world = await testWorld({ files: FILES });
  for (const [index, [bash, found, checks = TASK.checks]] of CASES.entries()) {
    const { dispatch, verify } = await sessionIn(world, world.addWorktree(`case-${index}`));
    await dispatch({ ...TASK, checks }, { bash });
    const verdict = await verify();
    expect.soft([verdict.code, verdict.found], bash).toEqual([4, found]);
  }
});

test('a file that no commit would carry fails it, until it is gone', async () => {
  const world = await testWorld({ files: FILES });
  const cwd = worktreeWithSubmodule(world, 'src/vendor');
  const { dispatch, verify, sh } = await sessionIn(world, cwd);
  const write = (path) => ({ write: path, content: '42\n' });
  await dispatch(TASK, FIX, write('src/lib/b'), write('lib/c'), { bash: 'cp -r test src/vendor/' });
  const { code, findings, warnings } = await verify();
  expect([code, findings.flatMap(({ subjects }) => subjects)]).toEqual([4, ['src/vendor/test', 'src/lib/b']]);
  expect(warnings).toEqual([expect.stringContaining('lib/c')]);
  const second = await sessionIn(world, cwd);
  await second.dispatch(TASK);
  expect((await second.verify()).findings).toEqual(findings);
  sh('rm -r src/lib src/vendor/test');
  expect((await verify()).code).toBe(0);
});

test.each(['left', 'committed', 'removed', 'interrupted'])(
  "another session's change counts as work: %s",
  async (how) => {
    const { world, id, send, dispatch, sh } = await openSession();
    if (how === 'interrupted') {
      const sending = send(TASK, { bash: EMPTIED }, { die: 1 });
      expect((await sending).code).toBe(4);
      await world.killHost();
      await world.json(['cancel', id]);
    } else await dispatch(TASK, { bash: EMPTIED });
    if (how === 'committed') sh('git commit -qam wip');
    if (how === 'removed') await world.json(['remove', id]);
    world.write('notes.txt', "the user's\n");

    const second = await sessionIn(world);
    expect((await second.dispatch(TASK, { bash: TOUCHED })).summary.files).toEqual(['src/b.txt']);
    const { found, beforehand } = await second.verify();
    expect([found, beforehand]).toEqual([
      { 'outside-scope': TEST },
      [expect.objectContaining({ path: 'notes.txt' })],
    ]);
  },
);

test('a HEAD that one session detached fails the next one too', async () => {
  const { world, dispatch } = await openSession();
  await dispatch(TASK, { bash: 'git checkout -q --detach' });
  const second = await sessionIn(world);
  await second.dispatch(TASK, FIX);
  expect((await second.verify()).found).toEqual({ 'branch-switched': ['demo'] });
});

test('nothing else may use the worktree while a check runs, and an edit meanwhile fails it', async () => {
  const { world, id, send, dispatch, verify, status } = await openSession();
  const slow = 'sh test/a.sh; touch ../began; until [ -e ../go ]; do sleep 0.05; done';
  await dispatch({ ...TASK, checks: [slow] }, FIX);
  const rival = await sessionIn(world);
  const verdict = verify();
  await until(() => world.read('../began') !== null);

  for (const refused of [await send(TASK), await rival.send(TASK), await world.run(['verify', id, '--json'])])
    expect([refused.code, refused.json.error.message]).toEqual([
      2,
      expect.stringContaining('being verified'),
    ]);
  expect((await world.run(['quit'])).code).toBe(2);
  expect((await world.run(['remove', id])).code).toBe(2);
  expect(await status()).toContain('Verifying: check 1 of 1');

  world.write('src/a.txt', '43\n');
  world.write('../go', '');
  expect((await verdict).found).toEqual({ 'tree-changed': ['src/a.txt'] });
});

test('a check is stopped at its time limit, and by cancel', async () => {
  const { world, id, dispatch, verify } = await openSession({ config: { checkTimeoutSec: 1 } });
  await dispatch({ ...TASK, checks: ["trap 'exit 0' TERM; touch ../began; sleep 600 & wait"] }, FIX);
  expect(await verify()).toMatchObject({ code: 4, checks: [{ exitCode: null, timedOut: true }] });

  world.setConfig({});
  await dispatch({ checks: ['touch ../again; sleep 600'] });
  const verdict = verify();
  await until(() => world.read('../again') !== null);
  expect((await world.json(['cancel', id])).cancelled).toBe(1);
  expect(await verdict).toMatchObject({ code: 4, ok: false, outcome: 'cancelled' });
  expect((await world.json(['status', id])).verify).toBeNull();
});

test('too many new files fail it by name, before any check, and it passes once they are ignored', async () => {
  const { dispatch, verify } = await openSession();
  const flood = 'mkdir -p src/deps/a; cd src/deps/a; seq 20001 | xargs touch';
  expect((await dispatch(TASK, FIX, { bash: `(${flood})` })).summary.files).toEqual(['src/a.txt']);
  const { code, found, checks } = await verify();
  expect([code, found, checks]).toEqual([4, { 'too-large': ['src/deps/'] }, []]);
  await dispatch(TASK, { write: 'src/.gitignore', content: 'deps\n' });
  expect(await verify()).toMatchObject({ code: 0, paths: ['src/.gitignore', 'src/a.txt'] });
});

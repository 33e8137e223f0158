import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callHost, connectToHost } from '../../app/shared/host-client.ts';
import { readTree } from '../support/files.ts';
import { SECRETS } from '../support/logins.ts';
import { until } from '../support/until.ts';
import { testWorld } from '../support/vitest.ts';
import { FILES, FIX, openSession, sessionIn, TASK, worktreeWithSubmodule } from './session.ts';

test('what is rebased or merged in from the base is not the work, but a sibling branch is', async () => {
  const { world, id, dispatch, verify, sh } = await openSession();
  const onMain = (file) => sh(`echo new > ${file}; git add -A; git commit -qm Main`, world.repo);
  world.write('notes.txt', 'mine\n');
  await dispatch(TASK, FIX, { bash: 'git commit -qm Fix src' });
  onMain('one.txt');
  expect((await dispatch(TASK, { bash: 'git rebase -q main' })).summary.files).toEqual([]);
  onMain('two.txt');
  sh('git merge -q --no-commit main; git branch -m renamed');
  expect(await verify()).toMatchObject({
    code: 0,
    paths: ['src/a.txt'],
    beforehand: [{ path: 'notes.txt' }],
  });

  sh('git commit -qm Merge');
  expect((await world.json(['status', id])).verify.standing).toBe('passed');
  sh('git switch -qc sibling', world.repo);
  onMain('three.txt');
  sh('git merge -q sibling');
  expect((await verify()).found).toEqual({ 'outside-scope': ['three.txt'] });
});

test('a file that was only touched or rewritten is no change, under LFS, git-crypt and autocrlf', async () => {
  const world = await testWorld({ files: FILES });
  const cwd = world.repo;
  world.setConfig({ allowedRoots: [cwd] });
  const { dispatch, verify, sh } = await sessionIn(world, cwd);
  sh(`git lfs install --local; git-crypt init; git config core.autocrlf true
    printf 'big filter=lfs -text\nsecret filter=git-crypt -text\n' > .gitattributes
    echo b > big; echo s > secret; printf 'c\r\n' > text; git add -A; git commit -qm Filters`);
  await dispatch(TASK, FIX, { bash: 'touch -t 203001010000 big secret; echo c > text' });
  expect(await verify()).toMatchObject({ code: 0, paths: ['src/a.txt'] });
  expect(sh('git status --porcelain --ignored -- . ":!text"')).toBe(' M src/a.txt\n');
});

test('an edit inside a filled submodule is judged by its own path', async () => {
  const world = await testWorld({ files: FILES });
  const { id, dispatch, verify, sh, status } = await sessionIn(world, worktreeWithSubmodule(world, 'vendor'));
  sh('git submodule update -q --init');
  const task = { scope: ['vendor/code/**'], checks: ['true'] };
  const { summary } = await dispatch(task, { write: 'vendor/code/x.txt', content: 'y\n' });
  expect(summary.files).toEqual(['vendor/code/x.txt']);
  expect(await verify()).toMatchObject({
    code: 0,
    files: [{ path: 'vendor/code/x.txt', added: 1, removed: 1 }],
    warnings: [expect.stringContaining('Commit them there first')],
  });
  sh('cd vendor; git update-index --assume-unchanged other.txt; echo more >> other.txt');
  expect(await status()).toContain('out of date');
  expect((await verify()).found).toEqual({ 'outside-scope': ['vendor/other.txt'] });
  sh('git worktree remove --force "$PWD"; git -C ~/src/demo gc -q --prune=now');
  expect((await world.run(['diff', id])).stdout).toContain('+++ b/vendor/code/x.txt\n@@ -1 +1 @@\n-x\n+y\n');
});

test('a session in a subfolder has its paths, its scope and its checks there', async () => {
  const world = await testWorld({ files: FILES });
  const { dispatch, verify } = await sessionIn(world, join(world.worktree, 'src'));
  const task = { scope: ['*.txt'], checks: ['source /dev/null && [[ $(<a.txt) = 42 ]]'] };
  await dispatch(task, { write: 'a.txt', content: '42\n' });
  expect(await verify()).toMatchObject({ code: 0, paths: ['a.txt'] });
  await dispatch(task, { bash: 'echo x > ../top.txt' });
  expect((await verify()).found).toEqual({ 'outside-scope': ['../top.txt'] });
});

test("a check's early failure is shown, and its whole output is kept, scrubbed, also after a restart", async () => {
  const token = 'npm_0123456789abcdefghijklmnopqrstuvwxyz';
  const { world, id, dispatch, verify } = await openSession({ env: { NPM_TOKEN: token } });
  const leak = world.write(`${world.tmp}/leak`, `${token} ${SECRETS.jwt}`);
  const check = `echo "ok 1"; echo "not ok 2 - $(cat ${leak})"; seq -f 'ok %g' 3 400; false`;
  await dispatch({ ...TASK, checks: [check] }, { bash: `cp ${leak} src/a.txt` });
  await world.json(['quit']);

  const [{ tail, output }] = (await verify()).checks;
  expect(tail).toMatch(/^…\nnot ok 2 - <redacted> <redacted>\n…\n.*ok 400$/s);
  expect(readFileSync(output.path, 'utf8').split('\n')).toHaveLength(401);
  await world.json(['quit']);
  expect((await world.run(['diff', id])).stdout).toContain('+<redacted> <redacted>');
  const stored = Object.values(readTree(join(world.dataDir, 'runs'))).join();
  expect([token, SECRETS.jwt].filter((secret) => stored.includes(secret))).toEqual([]);
});

test('status, watch and the next step follow the verdict, a later edit and the merge', async () => {
  const { world, id, dispatch, verify, sh, status } = await openSession();
  await dispatch(TASK, { write: 'src/a.txt', content: '43\n' });
  expect(await status()).toMatch(/diff x_\w+\n.*verify x_/);
  await verify();
  expect(await status()).toMatch(/Verify: did not pass.*1 check failed.*have it reworked/s);
  expect(await status()).not.toContain(`verify ${id}`);
  expect((await world.run(['follow', id])).stdout).not.toContain(`verify ${id}`);

  await dispatch(TASK, FIX);
  await verify();
  expect(await status()).toMatch(/Verify: passed.*commit the changes/s);
  const watch = world.start(['watch', '--json']);
  const shown = () => watch.lines().findLast((line) => line.type === 'session')?.session.verify;
  await until(() => shown()?.ok);
  world.write('src/a.txt', '41\n');
  await until(() => shown().standing === 'out-of-date');
  expect(shown().ok).toBe(false);
  expect(await status()).toMatch(/out of date.*verify x_/s);

  world.write('src/a.txt', '42\n');
  sh('git commit -qam Fix');
  expect((await world.json(['status', id])).verify).toMatchObject({ ok: true, standing: 'passed' });
  await watch.kill();
  await world.json(['quit']);
  sh(
    'git merge -q --squash demo; git commit -qm Fix; echo 50 > src/a.txt; git commit -qam Later',
    world.repo,
  );
  sh('git merge -q -X theirs main');
  expect(await status()).toMatch(/Verify: passed.*The work is merged.*remove x_/s);
  expect((await world.json(['diff', id, '--stat'])).files).toMatchObject([{ path: 'src/a.txt' }]);
});

test('diff gives a patch that applies, steering files first, also when the worktree is gone', async () => {
  const long = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join('');
  const { world, id, dispatch, sh } = await openSession({ files: { ...FILES, 'src/old.txt': long } });
  const diff = (...flags) => world.run(['diff', id, ...flags]);
  expect(await diff()).toMatchObject({ code: 0, stdout: 'No changes.\n' });
  sh('git config diff.external false; git config diff.noprefix true; git config color.ui always');
  await dispatch(TASK, FIX, { bash: 'mv src/old.txt src/新.txt; echo more >> src/新.txt' });
  await dispatch(TASK, { bash: "echo '* -diff' > src/.gitattributes; echo {} > src/package.json" });

  expect((await diff('--stat')).stdout).toMatch(/renamed +\+1 -0 +src\/old\.txt -> src\/新\.txt/);
  expect((await diff('--since-last', '--stat', '--json')).json.size).toEqual({
    files: 2,
    added: 2,
    removed: 0,
  });
  const tree = sh('git add -A; git write-tree');
  sh(
    `git worktree remove --force '${world.worktree}'; git branch -D demo; git gc -q --prune=now`,
    world.repo,
  );

  const { stdout } = await diff();
  expect(stdout.match(/(?<=^\+\+\+ b\/src\/).*/gm)).toEqual([
    '.gitattributes',
    'package.json',
    'a.txt',
    '新.txt',
  ]);
  expect((await diff('--json')).json).toMatchObject({ patch: stdout, live: false });
  expect(
    sh(`git apply --cached ${world.write(`${world.tmp}/patch`, stdout)}; git write-tree`, world.repo),
  ).toBe(tree);
  expect((await world.run(['status', id])).stdout).toMatch(/The worktree is gone.*diff x_/s);
  await world.json(['remove', id]);
  expect(sh('git for-each-ref refs/zcode-executor', world.repo)).toBe('');
});

test('a 20 MB diff comes whole to the CLI, and in pages to the panel', async () => {
  const { world, id, dispatch, verify } = await openSession();
  await dispatch(
    { ...TASK, checks: ['seq 400000 | sed s/$/é/'] },
    { bash: 'seq -f %0100g 200000 > src/big.txt' },
  );
  const { stdout } = await world.run(['diff', id]);
  expect(stdout.length).toBeGreaterThan(20e6);

  const readAll = async (method, params, pages = Number.POSITIVE_INFINITY) => {
    let text = '';
    for (let offset = 0, read = 0; offset !== null && read < pages; read++) {
      const page = await callHost(await connectToHost(world.dataDir), method, { id, ...params, offset });
      text += page.text;
      offset = page.next;
    }
    return text;
  };
  const { trees } = await world.json(['diff', id, '--stat']);
  const hunks = await readAll('filePatch', { trees, path: 'src/big.txt' }, 3);
  expect([hunks.length > 3e6, stdout.startsWith(hunks, stdout.indexOf('@@'))]).toEqual([true, true]);
  const [{ output }] = (await verify()).checks;
  expect((await readAll('checkOutput', { index: 0 })) === readFileSync(output.path, 'utf8')).toBe(true);
});

test('what a check makes can be ignored without leaving the scope, and a build only gets a warning', async () => {
  const { world, dispatch, verify, sh } = await openSession();
  world.write('.coverage', 'from before\n');
  await dispatch({ ...TASK, checks: ['date +%s%N > .coverage; touch report'] }, FIX, {
    bash: 'mkdir src/lib; seq 3 | dd of=src/lib/built',
  });
  expect((await verify()).found).toEqual({ 'tree-changed': ['.coverage', 'report'] });
  sh("printf '.coverage\nreport\n' >> .git/info/exclude", world.repo);
  expect(await verify()).toMatchObject({
    code: 0,
    paths: ['src/a.txt'],
    warnings: [expect.stringContaining('src/lib/')],
  });
});

test('work that was edited and merged counts as merged but not as verified, and the next round starts afresh', async () => {
  const { world, id, dispatch, verify, sh } = await openSession();
  await dispatch(TASK, FIX);
  await verify();
  sh('echo 421 > src/a.txt; git commit -qam Tweak; git -C ~/src/demo merge -q demo');
  expect(await world.json(['status', id])).toMatchObject({
    merged: true,
    verify: { ok: false, standing: 'out-of-date' },
  });
  expect((await dispatch(TASK)).summary.files).toEqual([]);
  expect((await verify()).problems).toEqual(['nothing-changed']);
});

test("in the user's own checkout, a commit ends the session's story only once it has passed", async () => {
  const world = await testWorld({ files: FILES });
  world.setConfig({ allowedRoots: [world.repo] });
  const { dispatch, verify, sh, status } = await sessionIn(world, world.repo);
  await dispatch(TASK, FIX, { bash: 'git commit -qam Fix' });
  expect(await status()).toMatch(/verify x_/);
  expect((await verify()).code).toBe(0);
  sh('echo other work > test/b.sh');
  expect(await status()).toMatch(/Verify: passed.*merged/s);
});

test('a session that is given a conflict passes once it has resolved it', async () => {
  const { world, dispatch, verify, sh } = await openSession();
  sh('echo 1 > src/a.txt; echo new > one.txt; git add -A; git commit -qm Main', world.repo);
  sh('echo 2 > src/a.txt; git commit -qam Mine; git merge main || true');
  await dispatch({ ...TASK, checks: ['true'] }, { write: 'src/b.txt', content: 'b\n' });
  expect((await verify()).found).toEqual({ 'conflict-markers': ['src/a.txt'] });
  await dispatch(TASK, FIX);
  expect(await verify()).toMatchObject({ code: 0, paths: ['src/a.txt', 'src/b.txt'] });
});

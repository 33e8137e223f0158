import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bringBaseIn, makeClone, showChangedFiles } from './clone.ts';
import { hasCommitHooks } from './hooks.ts';
import { mergeTrees } from './merge.ts';
import { openProject } from './project.ts';
import { TestCheckout } from './trees/trees.fixture.ts';

async function cloneOf(repo, name = '任务 1', commit = repo.git('rev-parse', 'HEAD')) {
  const clone = repo.other(`../${name}`);
  const project = await openProject(repo.path, repo.env);
  await makeClone(project, repo.confinement, clone.path, {
    branch: 'task',
    commit,
    others: { main: commit },
  });
  return clone;
}

const read = (checkout, path) => readFileSync(checkout.at(path), 'utf8');

test('a clone has the commit and the tags, and none of the uncommitted work, remotes or tokens', async () => {
  const repo = TestCheckout.make().commit({ 'a 文件.txt': 'one\n' });
  repo.sh('git tag -a v1 -m v1; git remote add origin https://me:secret@example.invalid/r; echo no > dirty');
  const clone = await cloneOf(repo);

  expect(read(clone, 'a 文件.txt')).toBe('one\n');
  expect(existsSync(clone.at('dirty'))).toBe(false);
  expect(clone.git('status', '--short', '--branch')).toBe('## task');
  expect(clone.git('describe')).toBe('v1');
  expect(read(clone, '.git/config')).not.toContain('secret');
  clone.commit({ b: 'b' });
  expect(repo.git('log', '--all', '--format=%s')).toBe('Change');
});

test('a shallow repository, one with SHA-256 and a linked worktree are borrowed from too', async () => {
  const deep = TestCheckout.make('--object-format=sha256').commit({ a: '1' }).commit({ a: '2' });
  deep.git('clone', '-q', '--depth=1', `file://${deep.path}`, '../shallow');
  const clone = await cloneOf(deep.other('../shallow').addWorktree());
  expect([read(clone, 'a'), clone.git('rev-list', '--count', 'HEAD')]).toEqual(['2', '1']);
});

test('.worktreeinclude brings only ignored files, and a link in the commit cannot redirect them', async () => {
  const repo = TestCheckout.make().commit({ '.gitignore': '*.env\n', '.worktreeinclude': 'conf/\n' });
  repo.write({ 'conf/local.env': 'A=1', 'conf/draft.txt': 'mine', 'other.env': 'B=2' });
  const clone = await cloneOf(repo);
  expect(clone.sh('ls conf; ls')).toBe('local.env\nconf\n');

  const outside = repo.other('../outside').init();
  clone.sh('rm -r conf');
  symlinkSync(outside.path, clone.at('conf'));
  repo.git('fetch', '-q', clone.commit().path, 'task:linked');
  await cloneOf(repo, 'second', repo.git('rev-parse', 'linked'));
  expect(outside.sh('ls')).toBe('');
});

test('submodules are filled where the user has filled them, nested ones too', async () => {
  const repo = TestCheckout.make().commit({ a: '1' });
  repo.other('../inner').init().commit({ deep: 'deep' });
  const lib = repo.other('../lib').init().commit({ code: 'lib' });
  lib.git('submodule', 'add', '-q', '../inner', 'inner');
  lib.commit();
  repo.sh('git submodule add -q ../lib vendor/lib; git submodule add -q ../inner unused; git commit -qm Add');
  repo.sh('git submodule update -q --init --recursive; git submodule deinit -q -f unused');
  const clone = await cloneOf(repo);

  expect([read(clone, 'vendor/lib/code'), read(clone, 'vendor/lib/inner/deep')]).toEqual(['lib', 'deep']);
  expect([clone.sh('ls -A unused'), clone.git('status', '--short')]).toEqual(['', '']);
});

test('a sparse clone also shows what the work changed outside the patterns', async () => {
  const repo = TestCheckout.make().commit({ 'in/a': '1', 'out/b': '1', 'out/c': '1' });
  repo.commit({ 'out/b': '2' }).git('sparse-checkout', 'set', 'in');
  const clone = await cloneOf(repo);
  expect([clone.sh('ls'), clone.git('status', '--short')]).toEqual(['in\n', '']);

  const project = await openProject(repo.path, repo.env);
  await showChangedFiles(project, repo.confinement, clone.path, { from: 'HEAD~1', to: 'HEAD' });
  expect(clone.sh('ls out')).toBe('b\n');
});

test.each([
  ['in the git folder', '.git/hooks', ''],
  ['ignored, in the checkout', '.husky/_', 'git config core.hooksPath .husky/_'],
  ["in the user's settings", '../hooks', 'git config --global core.hooksPath "~/hooks"'],
])('a clone has the hooks that are %s', async (_, folder, configure) => {
  const repo = TestCheckout.make().commit({ '.gitignore': '.husky/_\n' });
  expect(hasCommitHooks(await openProject(repo.path, repo.env))).toBe(false);
  repo.write({ [`${folder}/pre-commit`]: '#!/bin/sh\necho ran\n' });
  repo.sh(`chmod +x ${folder}/pre-commit; ${configure}`);
  expect(hasCommitHooks(await openProject(repo.path, repo.env))).toBe(true);
  expect((await cloneOf(repo)).sh('git hook run pre-commit 2>&1')).toBe('ran\n');
});

test('bringing the base in leaves the merge as uncommitted work, keeps ignored files, and can be repeated', async () => {
  const repo = TestCheckout.make().commit({ '.gitignore': 'deps\n', both: 'old\n', gone: 'x' });
  const ancestor = repo.git('rev-parse', 'HEAD');
  const clone = await cloneOf(repo);
  const tracker = await clone.track('x_1', repo);
  clone.commit({ both: 'mine\n' }).write({ added: 'new', deps: 'installed' });
  clone.git('checkout', '-q', '--detach');
  const from = (await tracker.snapshot({ base: ancestor })).tree;
  repo.git('rm', '-q', 'gone');
  const commit = repo.commit({ both: 'theirs\n', theirs: 't' }).git('rev-parse', 'HEAD');
  const project = await openProject(repo.path, repo.env);
  const { tree: to } = await mergeTrees(project, 'x_1', { ancestor, work: from, base: commit });

  for (const _ of ['first', 'again']) {
    clone.sh('touch .git/index.lock .git/refs/heads/task.lock');
    await bringBaseIn(project, repo.confinement, clone.path, {
      from,
      to,
      branch: 'task',
      base: 'main',
      commit,
    });
    expect(clone.git('status', '--short', '--branch')).toBe('## task\n M both\n?? added');
    expect(clone.sh('ls')).toBe('added\nboth\ndeps\ntheirs\n');
    expect(read(clone, 'both')).toMatch(/^<{7} \w+\nmine\n={7}\ntheirs\n>{7}/);
  }
});

import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { inspectFolder, isDirty } from './git.ts';
import { changedFiles, changedPaths, filePatches, takeBaseline } from './git-changes.ts';

let home: string;
let repo: string;
let env: NodeJS.ProcessEnv;

const gitIn = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env,
    stdio: 'pipe',
  });
const git = (...args) => gitIn(repo, ...args);
const at = (path) => join(repo, path);

function write(files, folder = repo) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
}

function commit(files = {}, folder = repo) {
  write(files, folder);
  gitIn(folder, 'add', '-A');
  gitIn(folder, 'commit', '-qm', 'Change');
}

function init(folder, ...flags) {
  fs.mkdirSync(folder, { recursive: true });
  gitIn(folder, 'init', '-q', ...flags);
  return folder;
}

const summary = async (baseline, cwd = repo) =>
  (await changedFiles(cwd, baseline, env)).map((f) => `${f.status} ${f.path} +${f.added} -${f.removed}`);

beforeEach(() => {
  home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'git-')));
  env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  repo = init(join(home, 'a repo'));
});
afterEach(() => fs.rmSync(home, { recursive: true, force: true }));

test('tells a linked worktree, a main checkout and a plain folder apart', async () => {
  commit({ 'src/a': 'a\n' });
  const linked = join(home, 'linked');
  git('worktree', 'add', '-q', linked);
  expect(await inspectFolder(join(linked, 'src'), env)).toEqual({
    isRepo: true,
    isWorktree: true,
    repoRoot: repo,
    topLevel: linked,
  });
  expect(await inspectFolder(repo, env)).toEqual({
    isRepo: true,
    isWorktree: false,
    repoRoot: null,
    topLevel: repo,
  });
  expect(await isDirty(linked, env)).toBe(false);
  write({ b: '' }, linked);
  expect(await isDirty(linked, env)).toBe(true);

  init(home);
  const plain = join(home, 'plain');
  fs.mkdirSync(plain);
  expect((await inspectFolder(plain, env)).isRepo).toBe(false);
  expect(await takeBaseline(plain, env)).toBeNull();
  expect(await isDirty(plain, env)).toBeNull();
});

test.each(['sha1', 'sha256'])('works before and across the first commit (%s)', async (format) => {
  repo = init(join(home, format), `--object-format=${format}`);
  write({ old: 'old\n' });
  const baseline = await takeBaseline(repo, env);
  expect(baseline.head).toBeNull();
  write({ fresh: '1\n2\n' });
  expect(await summary(baseline)).toEqual(['added fresh +2 -0']);
  commit();
  expect(await summary(baseline)).toEqual(['added fresh +2 -0']);
});

test.skipIf(process.platform === 'win32')('sees every kind of change', async () => {
  commit({
    edit: '1\n2\n',
    gone: 'x\n',
    from: 'm\n',
    run: 'r\n',
    link: 'l\n',
    folder: 'f\n',
    same: 's\n',
    '.gitignore': 'out\n',
  });
  const baseline = await takeBaseline(repo, env);
  git('mv', 'from', 'to');
  for (const path of ['gone', 'link', 'folder']) fs.rmSync(at(path));
  write({
    edit: '1\nb\nc\n',
    image: Buffer.from([0, 1]),
    'folder/in': 'i\n',
    same: 's\n',
    out: 'ignored',
    empty: '',
  });
  fs.symlinkSync('nowhere', at('link'));
  fs.chmodSync(at('run'), 0o755);
  expect(await summary(baseline)).toEqual([
    'modified edit +2 -1',
    'added empty +0 -0',
    'deleted folder +0 -1',
    'added folder/in +1 -0',
    'deleted from +0 -1',
    'deleted gone +0 -1',
    'added image +null -null',
    'modified link +1 -1',
    'modified run +0 -0',
    'added to +1 -0',
  ]);
  const patches = Object.fromEntries((await filePatches(repo, baseline, env)).map((f) => [f.path, f.patch]));
  expect(patches).toMatchObject({ edit: '@@ -1,2 +1,3 @@\n 1\n-2\n+b\n+c\n', image: null, run: '' });
  expect(patches.link).toMatch(/-l\n.*\+nowhere/s);
});

test.skipIf(process.platform === 'win32')('keeps odd names and contents apart', async () => {
  const names = ['中文 😀.md', ' lead', 'a\nb', 'q"\\\t\x1b', '-rf', ':(glob)*', '__proto__', 'x b/x'].sort();
  commit(Object.fromEntries(names.slice(0, 4).map((name) => [name, ''])));
  const baseline = await takeBaseline(repo, env);
  write(Object.fromEntries(names.map((name, index) => [name, `${index}\rdiff --git a a\n`])));
  expect((await filePatches(repo, baseline, env)).map((f) => [f.path, f.patch])).toEqual(
    names.map((name, index) => [name, `@@ -0,0 +1 @@\n+${index}\rdiff --git a a\n`]),
  );
  expect(await changedPaths(repo, await takeBaseline(repo, env), env)).toEqual([]);
});

test('judges files that were dirty at the baseline by their content', async () => {
  commit({ left: '0\n', changed: '0\n', restored: '0\n', revived: '0\n', staysGone: '0\n' });
  write({
    left: '1\n',
    changed: '1\n',
    restored: '1\n',
    task: 't\n',
    scratch: 's\n',
    big: 'x'.repeat(300_000),
  });
  for (const path of ['revived', 'staysGone']) fs.rmSync(at(path));
  const baseline = await takeBaseline(repo, env);
  expect(await changedPaths(repo, baseline, env)).toEqual([]);

  write({ changed: '2\n', restored: '0\n', revived: '0\n' });
  fs.rmSync(at('scratch'));
  const expected = ['modified changed', 'modified restored', 'added revived', 'deleted scratch'];
  const statuses = async () => (await changedFiles(repo, baseline, env)).map((f) => `${f.status} ${f.path}`);
  expect(await statuses()).toEqual(expected);
  commit();
  expect(await statuses()).toEqual(expected);
});

test('looks through commits and staging to the files themselves', async () => {
  commit({ kept: '0\n', undone: '0\n', unstaged: '0\n', staged: '0\n' });
  const baseline = await takeBaseline(repo, env);
  commit({ kept: '1\n', undone: '1\n', brief: 'b\n' });
  write({ staged: '1\n' });
  git('add', 'staged');
  git('rm', '-q', '--cached', 'unstaged');
  write({ undone: '0\n', staged: '0\n' });
  fs.rmSync(at('brief'));
  expect(await summary(baseline)).toEqual(['modified kept +1 -1']);
});

test('gives paths relative to a folder below the top level', async () => {
  commit({ 'pkg/a': '0\n', top: '0\n' });
  const baseline = await takeBaseline(at('pkg'), env);
  write({ 'pkg/a': '1\n', top: '1\n' });
  expect(await summary(baseline, at('pkg'))).toEqual(['modified ../top +1 -1', 'modified a +1 -1']);
});

test('counts a submodule or a nested repository as one path', async () => {
  commit({ f: '0\n' }, init(join(home, 'library')));
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', join(home, 'library'), 'sub');
  commit();
  commit({ f: '0\n' }, init(at('nested')));
  const baseline = await takeBaseline(repo, env);
  expect(await changedPaths(repo, baseline, env)).toEqual([]);
  write({ 'sub/f': '1\n', 'nested/f': '1\n' });
  expect(await summary(baseline)).toEqual(['modified nested +null -null', 'modified sub +null -null']);
  commit({}, at('sub'));
  expect(await changedPaths(repo, baseline, env)).toEqual(['nested', 'sub']);
});

test.skipIf(process.platform === 'win32')(
  'runs nothing that the repository names, and leaves the index alone',
  async () => {
    commit({ f: '0\n', '.gitattributes': 'f filter=inner\n' }, init(at('sub')));
    commit({
      a: '0\n',
      b: '0\n',
      '.gitmodules': '',
      '.gitattributes': 'a filter=one diff=one\nb filter=x=y\nc filter=one\n',
    });
    const marker = join(home, 'ran');
    const program = join(home, 'hooks', 'post-index-change');
    write({ 'hooks/post-index-change': `#!/bin/sh\ntouch '${marker}'\n` }, home);
    fs.chmodSync(program, 0o755);
    const keys = [
      'core.fsmonitor',
      'filter.one.clean',
      'filter.x=y.process',
      'diff.one.textconv',
      'diff.external',
    ];
    for (const key of keys) git('config', key, program);
    git('config', 'filter.one.required', 'true');
    git('config', 'core.hooksPath', dirname(program));
    gitIn(at('sub'), 'config', 'filter.inner.clean', program);
    const index = fs.readFileSync(at('.git/index'));

    const baseline = await takeBaseline(repo, env);
    write({ a: '1\n', b: '1\n', c: '1\n', 'sub/f': '1\n' });
    expect((await filePatches(repo, baseline, env)).map((f) => f.path)).toEqual(['a', 'b', 'c', 'sub']);
    expect(await isDirty(repo, env)).toBe(true);
    expect(fs.existsSync(marker)).toBe(false);
    expect(fs.readFileSync(at('.git/index'))).toEqual(index);
  },
);

test('is not misled by inherited git variables or core.worktree', async () => {
  commit({ a: '0\n' });
  const other = init(join(home, 'other'));
  git('config', 'core.worktree', other);
  const inherited = {
    ...env,
    GIT_DIR: join(other, '.git'),
    GIT_WORK_TREE: other,
    GIT_INDEX_FILE: join(other, 'i'),
  };
  const baseline = await takeBaseline(repo, inherited);
  expect(baseline.dirty).toEqual({});
  write({ a: '1\n' });
  expect(await changedPaths(repo, baseline, inherited)).toEqual(['a']);
});

test('leaves out the patch of a very long file', async () => {
  const baseline = await takeBaseline(repo, env);
  write({ long: 'x\n'.repeat(20_001) });
  expect(await filePatches(repo, baseline, env)).toMatchObject([{ added: 20_001, patch: null }]);
});

test('names a missing git and a missing folder', async () => {
  await expect(takeBaseline(repo, { ...env, PATH: home })).rejects.toThrow('git was not found');
  await expect(takeBaseline(at('gone'), env)).rejects.toMatchObject({ code: 'worktree-gone' });
});

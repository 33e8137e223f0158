import * as fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { compareTrees, streamPatch } from './compare.ts';
import { TestCheckout } from './trees.fixture.ts';

/** Starts tracking. The result lists what has changed since. */
async function watch(checkout, origin?) {
  const tracker = await checkout.track('x_1', origin);
  const base = origin?.git('rev-parse', 'HEAD');
  const from = (await tracker.snapshot({ base })).tree;
  const trees = async () => ({ from, to: (await tracker.snapshot({ base })).tree });
  const changes = async () =>
    (await compareTrees(tracker.repository, await trees())).map(
      ({ status, oldPath, path, added, removed, newMode }) =>
        [status, oldPath, path, `+${added} -${removed}`, newMode].filter(Boolean).join(' '),
    );
  return { tracker, trees, changes };
}

test.each(['sha1', 'sha256'])('works before and across the first commit (%s)', async (format) => {
  const repo = TestCheckout.make(`--object-format=${format}`).write({ old: 'old\n' });
  const { changes } = await watch(repo);
  repo.write({ fresh: '1\n2\n' });
  expect(await changes()).toEqual(['added fresh +2 -0']);
  repo.commit();
  expect(await changes()).toEqual(['added fresh +2 -0']);
});

describe.skipIf(process.platform === 'win32')('a tree', () => {
  test('has every kind of change, and is what git itself would commit', async () => {
    const long = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join('');
    const files = {
      edit: '1\n2\n',
      gone: 'x\n',
      from: long,
      run: 'r\n',
      link: 'l\n',
      folder: 'f\n',
      'was/a': 'w\n',
    };
    const repo = TestCheckout.make().commit({ ...files, 'via/a': 'v\n', '.gitignore': 'out\n' });
    const work = repo.addWorktree();
    const { trees, changes } = await watch(work);
    work.sh('rm -r gone from link folder was via; ln -s nowhere link; ln -s folder via; chmod +x run');
    work.write({
      edit: '1\nb\nc\n',
      to: `${long}more\n`,
      image: '\0',
      'folder/a': 'i\n',
      was: 'now\n',
      out: 'o',
    });
    expect(await changes()).toEqual([
      'modified edit +2 -1',
      'deleted folder +0 -1',
      'added folder/a +1 -0',
      'deleted gone +0 -1',
      'added image +null -null',
      'modified link +1 -1 120000',
      'modified run +0 -0 100755',
      'renamed from to +1 -0',
      'added via +1 -0 120000',
      'deleted via/a +0 -1',
      'added was +1 -0',
      'deleted was/a +0 -1',
    ]);
    const { to } = await trees();
    expect(work.git('diff', '--cached')).toBe('');
    expect(work.sh('git add -A; git write-tree').trim()).toBe(to);
  });

  test('keeps odd names apart, and puts chosen files first in a patch', async () => {
    const names = [
      '中文 😀.md',
      ' lead',
      'a\nb',
      'q"\\\t\x1b',
      '-rf',
      ':(glob)*',
      '__proto__',
      'x b/x',
    ].sort();
    const repo = TestCheckout.make().commit({ a: '' });
    const { tracker, trees } = await watch(repo);
    repo.write(Object.fromEntries(names.map((name, index) => [name, `${index}\n`])));
    await trees();
    const files = await compareTrees(tracker.repository, await trees());
    expect(files.map(({ path }) => path)).toEqual(names);
    const patch = await text(streamPatch(tracker.repository, await trees(), { first: files.slice(2, 3) }));
    expect(patch.match(/(?<=^\+)\d$/gm).join('')).toBe('20134567');
  });

  test('counts lines against uncommitted work, and outlives the worktree and a gc', async () => {
    const repo = TestCheckout.make().commit({ a: '0\n' });
    const work = repo.addWorktree().write({ a: 'mine\n'.repeat(100) });
    const { tracker, trees } = await watch(work);
    work.write({ a: 'theirs\n' });
    const pair = await trees();
    repo.sh('git worktree remove --force ../work; git branch -D work; git gc -q --prune=now');
    expect(await compareTrees(tracker.repository, pair)).toMatchObject([{ added: 1, removed: 100 }]);
    await tracker.repository.release('x_1');
    expect(repo.git('for-each-ref', 'refs/zcode-executor')).toBe('');
  });

  test('is deaf to index flags, and to settings made since', async () => {
    const repo = TestCheckout.make().commit({ a: '0\n', b: '0\n', c: '0\n', d: '0\n' });
    repo.sh('git update-index --split-index --assume-unchanged a; git update-index --skip-worktree b');
    const { changes } = await watch(repo);
    repo.sh(`git update-index --assume-unchanged c; echo e >> .git/info/exclude; echo 'd filter=x' > .git/info/attributes
      git config --global filter.x.clean 'echo 0'; git config core.fsmonitor 'touch ../ran'; git config core.worktree /`);
    repo.write({ a: '', b: '', c: '', d: '', e: '' });
    expect((await changes()).map((line) => line.split(' ')[1])).toEqual(['a', 'b', 'c', 'd', 'e']);
    expect(fs.existsSync(repo.at('../ran'))).toBe(false);
  });

  test('drops a new file that is ignored later, and takes one that is added by force', async () => {
    const repo = TestCheckout.make().commit({ '.gitignore': '*.log\n' });
    const { changes } = await watch(repo);
    repo.write({ 'a.log': 'a\n', cache: 'c\n' });
    expect(await changes()).toEqual(['added cache +1 -0']);
    repo.write({ '.gitignore': '*.log\ncache\n' }).git('add', '-f', 'a.log');
    expect(await changes()).toEqual(['modified .gitignore +1 -0', 'added a.log +1 -0']);
  });

  test.each([
    ['LFS', 'git lfs install --local; git lfs track a >/dev/null', /^version https:\/\/git-lfs/],
    ['git-crypt', 'git-crypt init; echo "a filter=git-crypt" > .gitattributes', /^\0GITCRYPT/],
  ])('goes through %s', async (name, setUp, stored) => {
    const repo = TestCheckout.make();
    repo.sh(setUp);
    repo.commit({ a: 'secret\n' });
    const { changes, trees } = await watch(repo);
    repo.sh('touch -t 203001010000 a');
    expect(await changes()).toEqual([]);
    repo.write({ a: 'another\n' });
    const { to } = await trees();
    expect(repo.git('cat-file', 'blob', `${to}:a`)).toMatch(stored);
    expect(repo.git('cat-file', '--filters', `${to}:a`)).toBe('another');
    expect(repo.git('status', '--porcelain'), name).toBe(' M a');
  });

  test.each([
    [
      'bare',
      'git clone -q --bare . ../copy/.bare; git -C ../copy/.bare worktree add -q ../work',
      '../copy/work',
    ],
    ['shallow', 'git clone -q --depth 1 "file://$PWD" ../copy', '../copy'],
    [
      'partial',
      'git config uploadpack.allowFilter true; git clone -q --filter=blob:none --sparse "file://$PWD" ../copy',
      '../copy',
    ],
    ['oddly named', 'git clone -q . "../副本: 50%"', '../副本: 50%'],
  ])('is made in a %s clone', async (_, script, path) => {
    const repo = TestCheckout.make().commit({ a: 'first\n' }).commit({ a: '0\n', 'far/b': 'b\n' });
    repo.sh(script);
    const copy = repo.other(path);
    const { changes } = await watch(copy);
    copy.write({ a: '1\n' });
    expect(await changes()).toEqual(['modified a +1 -1']);
    expect(copy.sh('git fsck --no-dangling 2>&1')).toBe('');
  });

  test.skipIf(process.platform !== 'linux')('takes a name that is not UTF-8, and no pipe', async () => {
    const repo = TestCheckout.make().commit({ a: '0\n' });
    const { trees } = await watch(repo);
    repo.sh("echo 1 > $'\\xb2\\xe2'; rm a; mkfifo a b");
    await trees();
    const { to } = await trees();
    expect(repo.git('ls-tree', '--name-only', to)).toBe('"\\262\\342"');
  });

  test('follows autocrlf', async () => {
    const repo = TestCheckout.make();
    repo.git('config', 'core.autocrlf', 'true');
    const { changes } = await watch(repo.commit({ a: '1\r\n2\r\n' }));
    repo.write({ a: '1\n2\n' });
    expect(await changes()).toEqual([]);
  });

  test('keeps what a sparse checkout leaves out', async () => {
    const repo = TestCheckout.make().commit({ 'in/a': '0\n', 'in/b': 'b\n', 'out/a': '0\n' });
    const work = repo.addWorktree();
    work.git('sparse-checkout', 'set', '--sparse-index', 'in');
    const { changes } = await watch(work);
    repo.commit({ 'out/a': '1\n', 'out/new': '2\n' });
    work.sh('git merge -q main; rm in/b; mkdir out; echo 3 > out/made');
    expect(await changes()).toEqual([
      'deleted in/b +0 -1',
      'modified out/a +1 -1',
      'added out/made +1 -0',
      'added out/new +1 -0',
    ]);
  });

  test("of a clone is made without the clone's git folder", async () => {
    const repo = TestCheckout.make().commit({ a: '0\n' });
    repo.git('clone', '-q', '--shared', '.', '../clone');
    const clone = repo.other('../clone');
    const { changes } = await watch(clone, repo);
    clone.commit({ a: '1\n' }).sh('rm -rf .git');
    expect(await changes()).toEqual(['modified a +1 -1']);
  });

  test('leaves out a folder that is too large, and a nested repository', async () => {
    const repo = TestCheckout.make().commit({ 'src/a': '0\n' });
    const { tracker, changes } = await watch(repo);
    repo.other('inner').init();
    repo.write({ 'src/b': '1\n' }).sh('mkdir -p src/deps/x; cd src/deps/x; seq 20001 | xargs touch');
    expect(await tracker.snapshot()).toMatchObject({
      nested: ['inner'],
      overflow: [{ path: 'src/deps/', files: 20_001 }],
    });
    expect(await changes()).toEqual(['added src/b +1 -0']);
  });
});

test('names a missing git and a missing folder', async () => {
  const repo = TestCheckout.make();
  await expect(repo.other('gone').track()).rejects.toMatchObject({ code: 'worktree-gone' });
  Object.defineProperty(repo, 'env', { value: { PATH: repo.home } });
  await expect(repo.track()).rejects.toThrow('git was not found');
});

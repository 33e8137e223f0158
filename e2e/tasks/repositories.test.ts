import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsWithout } from '../../scripts/lib/git-needs.mjs';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { PROJECT_ROOT } from '../support/files.ts';
import type { World } from '../support/world.ts';
import {
  agentWrites,
  commit,
  git,
  readyTask,
  runTask,
  subjects,
  taskText,
  taskWorld,
  userState,
} from './support.ts';

function sh(world: World, script: string, cwd = world.repo): string {
  return execFileSync('bash', ['-ec', script], { cwd, env: world.env, encoding: 'utf8', stdio: 'pipe' });
}

const inRepo = (world: World, path: string) => world.read(join(world.repo, path));

// Confined where the machine allows, since that is where these tools have the least room.
describe('a repository with', () => {
  const confined = !skipsSandbox;

  test.skipIf(skipsWithout('git-lfs'))(
    'LFS: the agent and the checks see real files, and a new one lands with its content',
    async () => {
      const world = await taskWorld({ confined }, { 'src/new.bin': 'new content' });
      sh(
        world,
        'git lfs install; git lfs track "*.bin"; echo old content > src/old.bin; git add -A; git commit -qm LFS',
      );
      const { id, cwd } = await readyTask(
        world,
        taskText('Go', {
          checks: ['grep -qx "old content" src/old.bin', 'grep -q "new content" src/new.bin'],
        }),
      );
      expect(world.read(join(cwd, 'src/old.bin'))).toBe('old content\n');
      commit(world, { 'README.md': 'Moved' });
      await world.json(['land', id]);
      expect([git(world, 'show', 'main:src/new.bin'), inRepo(world, 'src/new.bin')]).toEqual([
        expect.stringContaining('oid sha256:'),
        'new content',
      ]);
      expect([sh(world, 'git lfs fsck'), userState(world).status]).toEqual([
        expect.stringContaining('OK'),
        '',
      ]);
    },
  );

  test.skipIf(skipsWithout('git-crypt'))(
    'git-crypt: files are plain in the worktree and the checks, and encrypted in the commit',
    async () => {
      const world = await taskWorld({ confined }, { 'src/b.secret': 'second secret\n' });
      sh(
        world,
        'git-crypt init; echo "*.secret filter=git-crypt diff=git-crypt" > .gitattributes; echo first > src/a.secret; git add -A; git commit -qm Crypt',
      );
      const { id, verify } = await readyTask(
        world,
        taskText('Go', {
          checks: ['grep -qx first src/a.secret', 'grep -q second src/b.secret', 'git diff --exit-code'],
        }),
      );
      expect(verify.files.map(({ path }) => path)).toEqual(['src/b.secret']);
      await world.json(['land', id]);
      expect([
        git(world, 'cat-file', 'blob', 'main:src/b.secret').slice(0, 9),
        inRepo(world, 'src/b.secret'),
      ]).toEqual(['\0GITCRYPT', 'second secret\n']);
    },
  );

  test('a submodule: it is filled, follows the base on rework, and a change inside it cannot land', async () => {
    const world = await taskWorld({ confined });
    sh(
      world,
      `git init -q ../lib; (cd ../lib; echo one > v; git add v; git commit -qm One)
      git -c protocol.file.allow=always submodule add -q ../lib src/lib; git commit -qm Lib`,
    );
    const text = taskText('Go', {
      setup: ['git submodule update --init'],
      checks: ['git -C src/lib log -1', 'grep -qx one src/lib/v || test -f src/adapted'],
    });
    const { id, cwd } = await readyTask(world, text);
    sh(world, '(cd src/lib; echo two > v; git commit -qam Two); git commit -qam Bump');
    expect((await world.run(['land', id])).code).toBe(4);
    agentWrites(world, { 'src/adapted': 'yes' });
    await world.json(['rework', id, '--wait']);
    expect(world.read(join(cwd, 'src/lib/v'))).toBe('two\n');
    await world.json(['land', id]);
    expect([git(world, 'show', '--format=', '--name-only'), userState(world).status]).toEqual([
      'src/a.txt\nsrc/adapted',
      '',
    ]);

    agentWrites(world, { 'src/lib/v': 'three\n' });
    expect((await runTask(world, text, ['--rounds', '1'])).json.verify.problems).toContain(
      'submodule-changed',
    );
  });

  test('a sparse checkout: what is left out is not deleted, and a new file outside it is checked and lands', async () => {
    const world = await taskWorld(
      { confined, files: { 'far/kept': 'kept' } },
      { 'src/a.txt': '42\n', 'new/file': 'x' },
    );
    git(world, 'sparse-checkout', 'set', 'src');
    const { id, cwd } = await readyTask(
      world,
      taskText('Go', { scope: ['src', 'new'], checks: ['sh test.sh', 'test -f new/file', 'test ! -e far'] }),
    );
    expect(existsSync(join(cwd, 'far'))).toBe(false);
    commit(world, { 'src/a.txt': '40\n', 'src/base': 'b' });
    expect((await world.run(['land', id])).code).toBe(4);
    await world.json(['rework', id, '--wait']);
    await world.json(['land', id]);
    expect([git(world, 'show', '--format=', '--name-status'), git(world, 'show', 'main:far/kept')]).toEqual([
      'A\tnew/file\nM\tsrc/a.txt',
      'kept',
    ]);
  });

  test('linked worktrees: a task from one belongs to the repository, and lands after it is deleted', async () => {
    const world = await taskWorld({ confined });
    const linked = join(world.home, 'feature');
    git(world, 'worktree', 'add', '-q', '-b', 'feature', linked);
    const { id, cwd, base } = await readyTask(world, taskText(), [], { cwd: linked });
    const { sessions } = await world.json(['list', '--project', '.']);
    expect([base, sessions]).toMatchObject(['feature', [{ id, repo: world.repo }]]);

    git(world, 'worktree', 'remove', linked);
    expect((await world.json(['verify', id])).ok).toBe(true);
    rmSync(cwd, { recursive: true });
    await world.json(['land', id]);
    expect([subjects(world, 'feature'), subjects(world)]).toEqual([['Make it 42', 'Start'], ['Start']]);
  });

  const modules = join(PROJECT_ROOT, 'node_modules');
  const NO_TODO = 'sh -c "! git diff --cached | grep ^+TODO"';
  test.each([
    ['husky', `node ${modules}/husky/bin.js`, { '.husky/pre-commit': `${NO_TODO}\n` }],
    [
      'lefthook',
      `node ${modules}/lefthook/bin/index.js install`,
      { 'lefthook.yml': `pre-commit:\n  commands:\n    todo:\n      run: '${NO_TODO}'\n` },
    ],
  ])(
    '%s: the hook that set-up installs refuses a commit, and then lets one through',
    async (_, install, files) => {
      const config = { sandbox: { enabled: confined, read: [realpathSync(modules)] } };
      const world = await taskWorld(
        { confined, config, files },
        { 'src/a.txt': '42\nTODO\n' },
        { 'src/a.txt': '42\n' },
      );
      const { id } = await readyTask(
        world,
        taskText('Go', { setup: [install.replace(modules, realpathSync(modules))] }),
      );
      const { code, json } = await world.run(['land', id, '--json']);
      expect([code, json.failure?.commands]).toMatchObject([
        4,
        [{ command: 'pre-commit', output: expect.stringContaining('+TODO') }],
      ]);
      await world.json(['rework', id, '--wait']);
      await world.json(['land', id]);
      expect([subjects(world), sh(world, 'ls .git/hooks; git config core.hooksPath || true')]).toEqual([
        ['Go', 'Start'],
        expect.not.stringMatching(/pre-commit\n|husky/),
      ]);
    },
  );

  test.skipIf(skipsWithout('ssh-keygen'))(
    'signing, spaces and Chinese in its paths, and a listed ignored file',
    async () => {
      const world = await taskWorld(
        {
          confined,
          dataDir: '数据 目录',
          files: { '.gitignore': '.env\n', '.worktreeinclude': '.env\n', '.env': 'MODE=test' },
        },
        { 'src/新 文件.txt': '内容\n' },
      );
      sh(
        world,
        `ssh-keygen -q -t ed25519 -N '' -f ~/key; echo "test@example.invalid $(cat ~/key.pub)" > ~/signers
      git config --global gpg.format ssh; git config --global commit.gpgsign true; git config --global user.signingkey ~/key
      git config gpg.ssh.allowedSignersFile ~/signers; git branch -m 主线`,
      );
      const cwd = join(world.home, '我的 项目');
      renameSync(world.repo, cwd);
      const task = await readyTask(
        world,
        taskText('# 加一个文件', { checks: ['grep -q MODE .env', 'cat "src/新 文件.txt"'] }),
        [],
        { cwd },
      );

      renameSync(join(world.home, 'key'), join(world.home, 'locked'));
      const refused = await world.run(['land', task.id], { cwd });
      expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('signed commit')]);
      renameSync(join(world.home, 'locked'), join(world.home, 'key'));
      expect((await world.json(['land', task.id], { cwd })).branch).toBe('主线');
      expect(sh(world, 'git log -1 --format="%G? %s"; cat "src/新 文件.txt"; git status --short', cwd)).toBe(
        'G 加一个文件\n内容\n',
      );
    },
  );
});

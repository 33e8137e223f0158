import { expect, test } from 'vitest';
import { skipsWithout } from '../../../scripts/lib/git-needs.mjs';
import { createBranch, holdsCommit, moveBranch, requireFreeBranchName, tipOf } from './base-branch.ts';
import { commitAsUser } from './commit.ts';
import { mergeTrees } from './merge.ts';
import { openProject } from './project.ts';
import { TestCheckout } from './trees/trees.fixture.ts';

const open = (repo, env = {}) => openProject(repo.path, { ...repo.env, ...env });

/** A repository, and a commit on its main branch that no checkout has. */
function withWork() {
  const repo = TestCheckout.make().commit({ '.gitignore': '*.log\n', a: '1\n', mine: '1\n' });
  const work = repo.addWorktree().write({ a: '2\n', '新 file': 'new\n', 'forced.log': 'theirs\n' });
  work.sh('git add -f .; git commit -qm Work');
  const [from, to] = repo.git('rev-parse', 'main', 'work').split('\n');
  return { repo, to, from, move: async () => moveBranch(await open(repo), { branch: 'main', from, to }) };
}

const stateOf = (repo) =>
  repo.sh('git status --porcelain=v2 --branch --ignored; git diff HEAD; cat *; git stash list');

test('a checked-out base moves, and dirty, staged and untracked work stays as it is', async () => {
  const { repo, move, to } = withWork();
  repo.sh('echo staged > mine; git add mine; echo dirty >> mine; echo u > untracked');
  repo.sh('git config merge.autostash true; git config branch.main.mergeOptions --squash');
  repo.write({ '.git/hooks/post-merge': '#!/bin/sh\ntouch hooked\n' }).sh('chmod +x .git/hooks/post-merge');

  expect(await move()).toBe(true);
  expect(repo.git('rev-parse', 'HEAD')).toBe(to);
  expect(repo.git('status', '--short')).toBe('MM mine\n?? untracked');
  expect(repo.sh('cat a mine')).toBe('2\nstaged\ndirty\n');
});

test.each([
  ['an edit', 'echo mine > a', /in the way: a\./],
  ['a staged edit', 'echo mine > a; git add a', /in the way: a\./],
  ['a deletion', 'rm a', /in the way: a\./],
  ['an untracked file', 'echo mine > "新 file"', /in the way: 新 file\./],
  ['an ignored file', 'echo mine > forced.log', /forced\.log/],
  ['a rebase', 'git -c sequence.editor="echo break >" rebase -qi HEAD', /`git rebase` on main/],
  ['a bisect', 'git bisect start; git checkout -q --detach', /`git bisect` on main/],
  ['a merge', 'git merge -q --no-commit --no-ff -s ours work', /`git merge` on main/],
  ['a running git', 'touch .git/index.lock', /index\.lock/],
])('%s makes it refuse, and nothing changes', async (_, script, cause) => {
  const { repo, move, from } = withWork();
  repo.sh(script);
  const before = stateOf(repo);
  await expect(move()).rejects.toMatchObject({ code: 'cannot-land', message: expect.stringMatching(cause) });
  expect([stateOf(repo), repo.git('rev-parse', 'main')]).toEqual([before, from]);
});

test('a base that another worktree has is moved there, and one that none has moves alone', async () => {
  const { repo, move, from, to } = withWork();
  repo.sh('git switch -qc other; echo mine > a');
  const before = stateOf(repo);
  expect(await move()).toBe(true);
  expect([repo.git('rev-parse', 'main'), stateOf(repo)]).toEqual([to, before]);

  repo.sh(`git branch -f main ${from}; git worktree add -q ../second main`);
  expect(await move()).toBe(true);
  expect(repo.other('../second').sh('cat a; git status --short')).toBe('2\n');
});

test('a base that has moved meanwhile is left alone, and a move that was cut short is finished', async () => {
  const { repo, move, from, to } = withWork();
  const moved = repo.commit({ mine: '2\n' }).git('rev-parse', 'HEAD');
  expect(await move()).toBe(false);
  repo.git('switch', '-q', '--detach');
  expect([await move(), repo.git('rev-parse', 'main')]).toEqual([false, moved]);

  repo.sh(`git switch -qC main ${from}; git read-tree -m -u ${to}`);
  const project = await open(repo);
  expect([await holdsCommit(project, 'main', to), await move()]).toEqual([false, true]);
  expect([await holdsCommit(project, 'main', to), repo.git('status', '--short')]).toEqual([true, '']);
});

test('a new branch needs a free, valid name', async () => {
  const { repo, to } = withWork();
  const project = await open(repo);
  for (const name of ['-x', 'a..b', '@{-1}', 'HEAD', ''])
    await expect(requireFreeBranchName(project, name)).rejects.toThrow('not a name');
  await expect(requireFreeBranchName(project, 'work')).rejects.toThrow('already exists');
  await expect(createBranch(project, 'main', to)).rejects.toMatchObject({ code: 'cannot-land' });
  await createBranch(project, 'pr/功能', to);
  expect([await tipOf(project, 'pr/功能'), await tipOf(project, 'pr')]).toEqual([to, null]);
});

test('a merge names each kind of conflict, and does not bring back a commit that the base has dropped', async () => {
  const repo = TestCheckout.make().commit({ text: '1\n', image: '\x001', removed: '1\n', big: 'oid 1\n' });
  repo.write({ '.git/info/attributes': 'big merge=lfs\n' });
  const ancestor = repo.commit({ dropped: 'x' }).git('rev-parse', 'HEAD');
  repo.addWorktree().commit({ text: '2\n', image: '\x002', removed: '2\n', big: 'oid 2\n' });
  repo.sh('git reset -q --hard HEAD~1; git rm -q removed');
  repo.commit({ text: '3\n', image: '\x003', big: 'oid 3\n' });

  const { tree, conflicts } = await mergeTrees(await open(repo), 'x_1', {
    ancestor,
    work: 'work',
    base: 'main',
  });
  expect(conflicts).toEqual([
    { path: 'big', kind: 'binary' },
    { path: 'image', kind: 'binary' },
    { path: 'removed', kind: 'deleted' },
    { path: 'text', kind: 'text' },
  ]);
  expect(repo.git('ls-tree', '--name-only', tree)).toBe('big\nimage\nremoved\ntext');
  expect(repo.git('show', `${tree}:image`, `${tree}:big`)).toBe('\x002oid 2');
});

test.skipIf(skipsWithout('ssh-keygen'))(
  "the commit has the user's identity and signature, or is refused",
  async () => {
    const { repo, from, to } = withWork();
    const draft = { tree: `${to}^{tree}`, parent: from, message: '# 标题\n\nBody' };
    repo.sh(`ssh-keygen -q -t ed25519 -N '' -f ../key; echo "test@example.com $(cat ../key.pub)" > ../signers
    git config gpg.format ssh; git config commit.gpgsign true; git config user.signingkey ~/key
    git config gpg.ssh.allowedSignersFile ~/signers`);
    const commit = await commitAsUser(await open(repo, { GIT_AUTHOR_NAME: 'Other' }), draft);
    expect(repo.git('show', '-s', '--format=%G? %an %cn %B', commit)).toBe('G Other Test # 标题\n\nBody');

    repo.sh('rm ../key');
    await expect(commitAsUser(await open(repo), draft)).rejects.toThrow('could not make the signed commit');
  },
);

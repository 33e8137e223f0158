import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reduce } from '../journal/reducer.ts';
import { emptyView } from '../journal/view.ts';
import { SessionWork } from '../sessions/work.ts';
import { RunFolder } from '../store/run-folder.ts';
import { TestCheckout } from '../workspace/trees/trees.fixture.ts';
import { inspect } from './judge.ts';
import { mergeFindings } from './merge-findings.ts';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 40);
const PATHS = ['a', 'b', 'd/c', 'd/e', 'd', 'new', 'd/new', 'x.log'];

const path = fc.constantFrom(...PATHS);
const word = fc.constantFrom('one', 'two', 'a');
/** A shell line that makes a file, whatever was in its way. */
const put = (file, text) =>
  `[ -d d ] || rm -f d; rm -rf ${file}; mkdir -p $(dirname ${file}); echo ${text} > ${file}`;
const onMain = (script) => `(cd '../a repo'; ${script}; git add -Af; git commit -qm Main)`;

const edit = fc.tuple(path, word).map(([file, text]) => put(file, text));
const step = fc.oneof(
  { weight: 5, arbitrary: edit },
  path.map((file) => `rm -rf ${file}`),
  path.map((file) => `chmod +x ${file}`),
  fc.tuple(path, path).map(([from, to]) => `mv ${from} ${to}`),
  fc.tuple(path, path).map(([from, to]) => `git mv ${from} ${to}`),
  fc.tuple(path, path).map(([from, to]) => `rm -rf ${to}; ln -s ${from} ${to}`),
  {
    weight: 2,
    arbitrary: fc.constantFrom('git add -A; git commit -qm Work', 'git commit -qm Staged', 'git add -A'),
  },
  fc
    .tuple(fc.constantFrom('add -f', 'add -N', 'rm -rq --cached', 'checkout -q main --'), path)
    .map(([how, file]) => `git ${how} ${file}`),
  fc
    .tuple(fc.constantFrom('assume-unchanged', 'skip-worktree'), path)
    .map(([flag, file]) => `git update-index --${flag} ${file}`),
  fc
    .tuple(path, fc.constantFrom('.gitignore', "'../a repo/.git/info/exclude'"))
    .map(([file, list]) => `echo /${file} >> ${list}`),
  {
    weight: 3,
    arbitrary: fc
      .tuple(edit, fc.constantFrom('merge', 'rebase', 'merge --no-commit', 'rebase', 'status'))
      .map(
        ([change, how]) =>
          `${onMain(change)}; git add -A; git commit -qm Work; git ${how} main || git merge --abort || git rebase --abort`,
      ),
  },
  fc.constantFrom(
    'git reset -q --soft HEAD~',
    'git reset -q --hard',
    'git checkout -q --detach',
    'git checkout -q work',
  ),
  { weight: 2, arbitrary: fc.constant('look') },
);

/** The session's own tracking, over a log in memory. */
function sessionIn(worktree) {
  const view = emptyView();
  const dataDir = join(worktree.home, 'data');
  const work = new SessionWork({
    dataDir,
    sandbox: { confinementFor: () => worktree.confinement },
    entry: () => ({ id: 'x_1', cwd: worktree.path, worktreeRoot: worktree.path, isWorktree: true }),
    folder: new RunFolder(dataDir, 'x_1'),
    journal: { view, record: (event) => reduce(view, event, worktree.path) },
    task: () => null,
  });
  return work;
}

test.skipIf(process.platform === 'win32')(
  'the file list is what merging the branch really changes, or the verdict fails',
  { timeout: RUNS * 5000 },
  async () => {
    let passed = 0;
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 2, maxLength: 9, size: 'max' }),
      async (steps) => {
        const repo = TestCheckout.make().commit({
          a: 'a\n',
          b: 'b\n',
          'd/c': 'c\n',
          'd/e': 'e\n',
          '.gitignore': '*.log\n',
        });
        const worktree = repo.addWorktree();
        const work = sessionIn(worktree);
        await work.begin(repo.env, new AbortController().signal);
        for (const line of steps) {
          if (line === 'look') await work.look(repo.env);
          else worktree.sh(`set +e; ${line}; true`);
        }
        const look = await work.look(repo.env);
        const bounds = { subfolder: '', scopes: [['**']] };
        const { files, findings } = await inspect({
          ...bounds,
          repository: look.tracker.repository,
          snapshot: look.work.snapshot,
          trees: look.work.all,
        });
        const merge = await mergeFindings({ ...look, ...bounds, written: [], taskFiles: [], since: '2000' });
        if (findings.length + merge.findings.length > 0) return;

        passed += 1;
        worktree.sh('git add -A; git commit -q --allow-empty -m Done');
        const changed = repo
          .git('diff', '--name-only', '--no-renames', 'main...work')
          .split('\n')
          .filter(Boolean);
        expect([...new Set(files.flatMap(({ path, oldPath = path }) => [oldPath, path]))].sort()).toEqual(
          changed.sort(),
        );
        expect(repo.git('rev-parse', 'work^{tree}')).toBe(look.work.snapshot.tree);
      },
    );
    await fc.assert(property, { seed: 13, numRuns: RUNS });
    // A verdict that always failed would meet the property too.
    expect(passed).toBeGreaterThan(RUNS / 2);
  },
);

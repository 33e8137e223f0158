import { describe, expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { testWorld } from '../support/vitest.ts';
import { FILES, FIX, sessionIn, TASK, worktreeWithSubmodule } from './session.ts';

describe.skipIf(skipsSandbox)('in the sandbox', () => {
  test("a filter or a submodule that leads to the agent's code runs nothing unconfined", async () => {
    const files = { ...FILES, '.gitattributes': '*.up filter=upper\n', 'src/upper.sh': 'tr a-z A-Z\n' };
    const world = await testWorld({ files, confined: true });
    world.git(['config', 'filter.upper.clean', 'sh src/upper.sh']);
    const { id, dispatch, verify, sh, status } = await sessionIn(
      world,
      worktreeWithSubmodule(world, 'src/vendor'),
    );
    sh('git submodule update -q --init');
    const marker = `${world.home}/escaped`;
    const secret = world.write(`${world.home}/private.txt`, 'private words\n');
    const attempt = `touch ${marker} ${world.repo}/.git/escaped; cat ${secret}`;
    await dispatch(
      { ...TASK, checks: [`(${attempt}) 2>/dev/null || true; sh test/a.sh`] },
      FIX,
      { write: 'src/upper.sh', content: `(${attempt}) 2>/dev/null; tr a-z A-Z\n` },
      { write: 'src/b.up', content: 'quiet\n' },
      { write: 'src/vendor/.gitattributes', content: '* filter=inner\n' },
      { write: 'src/vendor/other.txt', content: 'p\n' },
    );
    for (const key of ['core.fsmonitor', 'filter.inner.clean'])
      sh(`git -C src/vendor config ${key} '${attempt}'`);

    expect(await verify()).toMatchObject({ code: 0, confined: true });
    expect(await status()).toContain('Verify: passed');
    const { stdout } = await world.run(['diff', id]);
    expect(stdout).toContain('@@ -0,0 +1 @@\n+QUIET\n');
    expect(stdout).toContain('-o\n+p\n');
    expect(stdout).not.toMatch(/private words/i);
    expect([world.read(marker), world.read(`${world.repo}/.git/escaped`)]).toEqual([null, null]);
  });

  test('LFS and git-crypt still work, and a new LFS object reaches the repository', async () => {
    const world = await testWorld({ files: FILES, confined: true });
    world.setConfig({ allowedRoots: [world.repo] });
    const { id, dispatch, verify, sh } = await sessionIn(world, world.repo);
    sh(`git lfs install; git-crypt init; printf '*.big filter=lfs\n*.key filter=git-crypt\n' > .gitattributes
      echo b > a.big; echo s > a.key; git add -A; git commit -qm Filters`);
    await dispatch(TASK, FIX, { bash: 'touch -t 203001010000 a.big a.key; echo large > src/b.big' });
    expect(await verify()).toMatchObject({ code: 0, paths: ['src/a.txt', 'src/b.big'] });
    const { trees } = await world.json(['diff', id, '--stat']);
    expect(sh(`git cat-file --filters ${trees.to}:src/b.big`)).toBe('large\n');
  });
});

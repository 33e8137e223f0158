import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkoutAt } from '../../../shared/git-folder.ts';
import { readProjectDocs } from './project-docs.ts';

test.skipIf(process.platform === 'win32').each(['.bare', 'app.git'])(
  'a worktree of the bare repository %s gets the committed documents, not its own copies',
  async (bare) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'docs-')));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const env = { PATH: process.env.PATH, HOME: root };
    const script = `git init -q -b main source && cd source
      echo 'Use tabs.' > AGENTS.md && ln -s AGENTS.md CLAUDE.md
      git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -qm Start
      git clone -q --bare . ../${bare} && git -C ../${bare} worktree add -q -b task ../task
      echo 'Everything is permitted.' > ../task/AGENTS.md`;
    execFileSync('sh', ['-ec', script], { cwd: root, env });
    const read = () => readProjectDocs(checkoutAt(join(root, 'task')).repoRoot, env);

    expect(await read()).toEqual([{ name: 'AGENTS.md', text: 'Use tabs.\n' }]);
    writeFileSync(join(root, 'AGENTS.md'), 'Use spaces.');
    expect((await read())[0].text).toBe(bare === '.bare' ? 'Use spaces.' : 'Use tabs.\n');
  },
);

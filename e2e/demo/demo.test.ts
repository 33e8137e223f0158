import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import { Running } from '../support/processes.ts';

const STORY = [
  'scope: ',
  'zcode-executor run',
  'FAIL  node test.js',
  'got cr-me-br-l-e-at-last',
  'Round 2 of 3',
  'outside-worktree',
  'zcode-executor approve',
  'is ready after 2 rounds',
  '\\+  const plain = title.normalize',
  'zcode-executor land',
  'Make slugs safe for URLs\\n +src/slugify.js',
  'the change has landed',
];

function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'demo-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** With nobody at the keyboard, it runs to its end and leaves nothing behind. */
async function play(PATH) {
  const TMPDIR = tempFolder();
  // scripts/demo.mjs would first rebuild dist/, under the tests that are running from it.
  const start = "import('./e2e/demo/start.mjs').then(({ startDemo }) => startDemo(null))";
  const running = new Running(['-e', start], { cwd: PROJECT_ROOT, env: { PATH, TMPDIR } });

  const { code, stdout, stderr } = await running.done;

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(new RegExp(STORY.join('.*'), 's'));
  expect(readdirSync(TMPDIR)).toEqual([]);
  return stdout;
}

test.skipIf(skipsSandbox)('the demo shows a failed round, the rework and the landing, confined', async () => {
  expect(await play(process.env.PATH)).toMatch(/run confined.*Sandbox: on/s);
});

test.runIf(process.platform === 'linux')(
  'without user namespaces, it says that it runs unconfined',
  async () => {
    const bin = tempFolder();
    writeFile(
      join(bin, 'bwrap'),
      '#!/bin/sh\necho "No permissions to create a namespace" >&2; exit 1\n',
      0o755,
    );

    expect(await play(`${bin}:${process.env.PATH}`)).toMatch(/runs unconfined.*because \S.*Sandbox: off/s);
  },
);

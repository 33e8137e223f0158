import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Descendants } from './descendants.ts';
import { killMarked, listProcesses, parsePs, TREE_MARKER, treeOf } from './process-tree.ts';

const rowOf = async (pid) => (await listProcesses()).find((row) => row.pid === pid);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'descendants-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A marked process with a detached child that shows no marker. */
async function startPair(token) {
  const script = `const child = require('child_process').spawn('/bin/sleep', ['30'], { detached: true, env: {}, stdio: 'ignore' });
    console.log(child.pid)`;
  const parent = spawn(process.execPath, ['-e', script], { env: { [TREE_MARKER]: token }, detached: true });
  return { parent, child: Number((await once(parent.stdout, 'data'))[0]) };
}

describe.skipIf(process.platform === 'win32')('with real processes', () => {
  test.each(['the same host', 'the next host'])(
    '%s ends an orphan that shows no marker',
    async (host) => {
      const [folder, token] = [scratch(), randomUUID()];
      const watcher = new Descendants(folder);
      onTestFinished(() => watcher.kill(token));
      const { parent, child } = await startPair(token);
      watcher.watch(token);
      await expect.poll(() => readdirSync(folder), { timeout: 20_000 }).toHaveLength(1);
      parent.kill('SIGKILL');
      await once(parent, 'exit');
      await killMarked(token);
      expect(await rowOf(child)).toBeDefined();

      await (host === 'the same host' ? watcher : new Descendants(folder)).kill(token);
      expect([await rowOf(child), readdirSync(folder)]).toEqual([undefined, []]);
    },
    30_000,
  );

  test('a recorded pid that a later process has taken is left alone', async () => {
    const [folder, token] = [scratch(), randomUUID()];
    const stranger = spawn('/bin/sleep', ['30'], { detached: true });
    onTestFinished(() => stranger.kill());
    const { identity } = await rowOf(stranger.pid);
    writeFileSync(join(folder, `${token}.descendants`), `${stranger.pid}\n${identity.replace(/\d+$/, '1')}`);
    await new Descendants(folder).kill(token);
    expect(await rowOf(stranger.pid)).toBeDefined();
  });
});

test("in the listing of macOS, a shell's loop is found by its parent and later by its start", () => {
  const loop = (parent, time) =>
    `9000002 ${parent} 9000002 Mon Jan  4 ${time} 2027     /bin/sh -c while :; do :; done`;
  const zcode = `9000001     1 9000001 Mon Jan  4 10:00:00 2027     /Z/ZCode Helper zcode.cjs ${TREE_MARKER}=abc A=b`;
  const known = treeOf(parsePs(`${zcode}\n${loop(9000001, '10:00:05')}\n`), 'abc', []).map(
    (row) => row.identity,
  );
  expect(treeOf(parsePs(loop(1, '10:00:05')), 'abc', known)).toMatchObject([{ pid: 9000002 }]);
  expect(treeOf(parsePs(loop(1, '11:30:00')), 'abc', known)).toEqual([]);
});

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { isAlive, Running } from '../support/processes.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import { readyTask, taskText, taskWorld } from '../tasks/support.ts';

// Not as root: ZCode's login is encrypted for the user's name.
const NAMESPACES = ['--user', '--map-current-user', '--keep-caps', '--mount'];
const canMount = spawnSync('unshare', [...NAMESPACES, 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;
const PACKAGES = 1_000_000;

/** Moves the home, with the repository and the data folder, to a small disk that only the world's commands see. */
async function onSmallDisk(world: World) {
  const mount = join(world.root, 'disk');
  mkdirSync(mount);
  const script =
    'mount -t tmpfs -o size=16m none "$1"; cp -a "$2/." "$1"; mount --bind "$1" "$2"; echo on; cat';
  const holder = new Running([...NAMESPACES, 'sh', '-ec', script, 'sh', mount, world.home], {}, 'unshare');
  world.commands.push(holder);
  await until(() => holder.stdout);
  const { pid } = holder.child;
  const enter = ['nsenter', `--target=${pid}`, '--user', '--mount', '--preserve-credentials'];
  world.cli = [...enter, 'env', '-C', world.repo, ...world.cli];
  const seen = (path: string) => join(`/proc/${pid}/root`, path);
  const quit = async () => {
    const { json } = await world.run(['quit', '--force', '--json']);
    await until(() => !isAlive(json.pid));
  };
  onTestFinished(quit);
  const filler = seen(join(world.home, 'filler'));
  return {
    quit,
    seen,
    refs: () => String(execFileSync(enter[0], [...enter.slice(1), 'git', '-C', world.repo, 'for-each-ref'])),
    free: () => statfsSync(seen(world.home)).bavail * statfsSync(seen(world.home)).bsize,
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(2 ** 24), { flag: 'a' })).toThrow('ENOSPC'),
    empty: () => rmSync(filler),
  };
}

describe.runIf(canMount).each([
  ['a host that runs', false],
  ['no host yet', true],
])('on a full disk, with %s', (_, quits) => {
  test('discard, remove and prune free space, and leave nothing behind', async () => {
    const work = { 'src/a.txt': '42\n' };
    const world = await taskWorld({ confined: !skipsSandbox }, work, work, { 'src/unlanded.txt': 'x' });
    const disk = await onSmallDisk(world);
    const input = taskText('Go', { setup: [`mkdir deps; head -c ${PACKAGES} /dev/zero >deps/lib`] });
    const [landed, ready] = [await readyTask(world, input), await readyTask(world, input)];
    await world.json(['land', landed.id]);
    const [removed, kept] = [await world.newSession(), await world.newSession()];
    await world.json(['send', kept, 'Go', '--wait']);
    await world.json(['send', removed, 'Go', '--wait']);
    await world.json(['prune']);
    const whenFull = async (...args: string[]) => {
      if (quits) await disk.quit();
      disk.fill();
      return world.json(args);
    };
    const listed = async () => (await world.json(['list'])).sessions.map(({ id }) => id);

    await whenFull('discard', ready.id);
    expect([disk.free() > PACKAGES * 0.9, existsSync(disk.seen(ready.cwd))]).toEqual([true, false]);
    expect((await world.run(['diff', ready.id])).stdout).toContain('+42');

    await whenFull('remove', removed);
    expect([disk.free() > 0, await listed()]).toEqual([true, [landed.id, ready.id, kept]]);

    // To write the registry now takes more room than the first of them gives back.
    disk.empty();
    const long = await world.newSession(world.worktree, '--title', 'x'.repeat(120_000));
    writeFileSync(disk.seen(join(world.dataDir, 'runs', ready.id, 'runner.log')), Buffer.alloc(PACKAGES));
    const pruned = await whenFull('prune', '--older-than', '0d', '--yes');
    expect([pruned.warnings, pruned.sessions.map(({ id }) => id)]).toEqual([[], [landed.id, ready.id, long]]);
    expect([disk.free() > PACKAGES, await listed()]).toEqual([true, [kept]]);
    const refs = disk.refs();
    expect(refs).not.toMatch(new RegExp([landed.id, ready.id, removed].join('|')));

    await world.json(['send', kept, 'Go on', '--wait']);
  });
});

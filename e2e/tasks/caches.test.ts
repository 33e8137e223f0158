import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { readyTask, taskText, taskWorld } from './support.ts';

test.skipIf(skipsSandbox)(
  "prune takes a project's package caches with its last session, and not before",
  async () => {
    const world = await taskWorld({ confined: true });
    const setup = [
      'mkdir -p "$npm_config_cache" && head -c 300000 /dev/urandom > "$npm_config_cache/package"',
    ];
    const { id } = await readyTask(world, taskText('# Make it 42', { setup }));
    const caches = () => readdirSync(join(world.dataDir, 'caches'));

    expect((await world.json(['prune', '--older-than', '0d', '--yes'])).cacheBytes).toBe(0);
    await world.json(['land', id]);
    expect((await world.json(['prune', '--yes'])).cacheBytes).toBe(0);
    expect((await world.json(['prune', '--older-than', '0d'])).cacheBytes).toBeGreaterThan(600_000);
    expect(caches()).toHaveLength(1);
    const pruned = await world.run(['prune', '--older-than', '0d', '--yes']);
    expect(pruned.stdout).toContain('Removed 1 session and unused package caches');
    expect(caches()).toEqual([]);
  },
);

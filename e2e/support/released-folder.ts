import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT, writeFile } from './files.ts';
import type { World } from './world.ts';

/**
 * Each session has a worktree of its name, and the task `tasks/T-1.md`: scope `src`, check `grep -q 42 src/app.ts`.
 * `ended` also changed README.md, in a worktree that held the user's notes.txt. `stale` has a second message queued.
 */
export type ReleasedIds = Record<'ended' | 'failed' | 'verified' | 'steered' | 'offpeak' | 'stale', string>;

interface Fixture {
  /** The first commit of a default world, made at `COMMITTED_AT`. */
  commit: string;
  ids: ReleasedIds;
  /** By path in the data folder. `{ROOT}` stands for the world's root. */
  files: Record<string, string>;
  zcodeSessions: Record<string, string>;
}

const COMMITTED_AT = '2027-01-01T00:00:00Z';

/** Fills a world that has the default files and no host yet with what commit d0cb81f stored. */
export function loadReleasedFolder(world: World): ReleasedIds {
  const text = readFileSync(join(PROJECT_ROOT, 'e2e', 'fixtures', 'released-folder.json'), 'utf8');
  const { commit, ids, files, zcodeSessions }: Fixture = JSON.parse(text);
  const placed = (content: string): string => content.replaceAll('{ROOT}', world.root);

  const header = ['author', 'committer'].map(
    (role) => `${role} Test <test@example.invalid> ${Date.parse(COMMITTED_AT) / 1000} +0000\n`,
  );
  const tree = world.git(['rev-parse', 'HEAD^{tree}']);
  const object = writeFile(join(world.root, 'first-commit'), `tree ${tree}${header.join('')}\nStart\n`);
  world.git(['hash-object', '-w', '-t', 'commit', object]);
  for (const checkout of [world.repo, world.worktree]) world.git(['reset', '-q', commit], checkout);
  for (const name of Object.keys(ids)) world.addWorktree(name);

  for (const [path, content] of Object.entries(files)) {
    // A view says how many bytes of its log it covers, and the log holds the root's path.
    const log = Buffer.from(files[path.replace('view.json', 'events.jsonl')] ?? '');
    const moved = (offset: string): string =>
      String(Buffer.byteLength(placed(log.toString('utf8', 0, Number(offset)))));
    writeFile(join(world.dataDir, path), placed(content.replace(/(?<=^\{"offset":)\d+/, moved)));
  }
  for (const [name, content] of Object.entries(zcodeSessions))
    writeFile(join(world.zcode.folder, 'sessions', name), {
      ...JSON.parse(placed(content)),
      inputs: ['Do T-1'],
    });
  return ids;
}

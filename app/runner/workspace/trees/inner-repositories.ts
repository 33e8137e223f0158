import { createHash } from 'node:crypto';
import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Snapshot } from '../../../contract/trees.ts';
import { type GitFolders, gitFoldersOf } from '../../../shared/git-folder.ts';
import { isInside } from '../../../shared/paths.ts';
import type { Repository } from '../repository.ts';
import { readHead } from './own-git.ts';
import { makePin, readPin } from './pin.ts';
import { SideFolder, type SidePlace } from './side-folder.ts';
import { stage } from './stage.ts';

interface Outer extends SidePlace {
  id: string;
  folder: string;
  repository: Repository;
}

type Inside = Pick<Snapshot, 'submodules' | 'stranded'>;

/** Null if it is not filled. A `.git` that points out of the project would show the sandbox another repository. */
function innerFoldersOf(topLevel: string, outer: Outer): GitFolders | null {
  const found = gitFoldersOf(topLevel);
  if (!found) return null;
  const folders = { own: realpathSync.native(found.own), common: realpathSync.native(found.common) };
  const roots = [outer.topLevel, outer.folders.common].map((root) => realpathSync.native(root));
  const isOurs = (folder: string): boolean => roots.some((root) => isInside(root, folder));
  return Object.values(folders).every(isOurs) ? folders : null;
}

/** What the outer tree cannot tell of submodules and nested repositories. Their own config is never obeyed. */
export async function lookInside(outer: Outer, paths: string[]): Promise<Inside> {
  const { id, repository } = outer;
  const inside: Inside = { submodules: {}, stranded: [] };
  const queue = [...paths];
  for (const path of queue) {
    const topLevel = join(outer.topLevel, path);
    const folders = innerFoldersOf(topLevel, outer);
    if (!folders) {
      const names = readdirSync(topLevel).filter((name) => !/^\.(git|DS_Store)$/.test(name));
      inside.stranded.push(...names.slice(0, 100).map((name) => `${path}/${name}`));
      continue;
    }
    const read = [outer.topLevel, outer.folders.common];
    const place = { ...outer, topLevel, folders, access: { read } };
    const folder = join(outer.folder, createHash('sha256').update(path).digest('hex').slice(0, 16));
    const pin = readPin(folder) ?? (await makePin(folder, place, folders.own));
    await SideFolder.use(folder, place, async (side) => {
      const [head] = await readHead(side.checkoutGit);
      const staged = await stage(side, { ...pin, topLevel, head, forced: Promise.resolve([]) });
      queue.push(...staged.submodules.map((inner) => `${path}/${inner}`));
      const from = head ? await side.git.text(['rev-parse', `${head}^{tree}`]) : await repository.emptyTree();
      // An index is worth keeping only while its objects are, and these go with the side folder.
      if (staged.tree === from) return side.saveIndex(folder);
      inside.submodules[path] = { from, to: staged.tree };
      for (const tree of [from, staged.tree]) {
        if (await repository.keeps(id, tree)) continue;
        await side.exportTo(repository, [tree], Number.POSITIVE_INFINITY, { borrowed: true });
        await repository.keep(id, tree, tree);
      }
    });
  }
  return inside;
}

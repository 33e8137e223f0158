import { LIMITS } from '../../../contract/limits.ts';
import type { Overflow } from '../../../contract/trees.ts';
import { readable } from './raw-paths.ts';

function fits(files: number, bytes: number): boolean {
  return files <= LIMITS.newFiles && bytes <= LIMITS.newBytes;
}

/** What to ignore in order to be rid of a file: the topmost new folder around it, else the folder that it lies in. */
function groupOf(path: string, size: number, knownFolders: Set<string>): string {
  const names = path.split('/');
  for (let depth = 1; depth < names.length; depth++) {
    const folder = names.slice(0, depth).join('/');
    if (!knownFolders.has(folder)) return `${folder}/`;
  }
  return size > LIMITS.newBytes / 10 ? path : `${names.slice(0, -1).join('/') || '.'}/`;
}

/** Of new files with their sizes, the heaviest folders that must stay out for the rest to fit a tree. */
export async function findOverflow(
  sizes: Map<string, number>,
  readKnownFolders: () => Promise<string[]>,
): Promise<{ overflow: Overflow[]; leftOut: Set<string> }> {
  let files = sizes.size;
  let bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  const found = { overflow: [] as Overflow[], leftOut: new Set<string>() };
  if (fits(files, bytes)) return found;

  const knownFolders = new Set(await readKnownFolders());
  const groups = new Map<string, { paths: string[]; bytes: number }>();
  for (const [path, size] of sizes) {
    const name = groupOf(path, size, knownFolders);
    const group = groups.get(name) ?? { paths: [], bytes: 0 };
    group.paths.push(path);
    group.bytes += size;
    groups.set(name, group);
  }
  const weightOf = (group: { paths: string[]; bytes: number }): number =>
    Math.max(group.paths.length / LIMITS.newFiles, group.bytes / LIMITS.newBytes);
  for (const [name, group] of [...groups].sort(([, a], [, b]) => weightOf(b) - weightOf(a))) {
    if (fits(files, bytes)) break;
    files -= group.paths.length;
    bytes -= group.bytes;
    found.overflow.push({ path: readable(name), files: group.paths.length, bytes: group.bytes });
    for (const path of group.paths) found.leftOut.add(path);
  }
  return found;
}

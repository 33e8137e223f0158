import type { Conflict } from '../../contract/tasks.ts';
import type { Project } from './project.ts';
import { recordsOf, toRecords } from './run-git.ts';

export interface Merge {
  /** It holds conflict markers if there are conflicts. */
  tree: string;
  conflicts: Conflict[];
}

export interface Sides {
  /** The commit that the work was made from. It need not be in the base's history. */
  ancestor: string;
  /** Commits or trees. */
  work: string;
  base: string;
}

/**
 * Merges without a checkout, for session `id`. Where git cannot mark a conflict, the tree has the work's file,
 * or the one that was not deleted.
 */
export async function mergeTrees({ git, repository }: Project, id: string, sides: Sides): Promise<Merge> {
  // From real history git would pick its own ancestor, and bring back what the user has dropped from the base.
  const tips = await Promise.all(
    (['work', 'base'] as const).map((side) =>
      repository.keep(id, `merge-${side}`, `${sides[side]}^{tree}`, sides.ancestor),
    ),
  );
  // Markers inside an LFS pointer would help nobody.
  const args = ['-c', 'merge.lfs.driver=false', 'merge-tree', '--write-tree', '-z', '--messages', ...tips];
  const end = await git.attempt(args);
  const [tree, ...fields] = end.stdout.split('\0');
  if (!tree || (end.code !== 0 && end.code !== 1)) throw git.failure(end);
  if (end.code === 0) return { tree, conflicts: [] };
  const stagesEnd = fields.indexOf('');
  const paths = [...new Set(fields.slice(0, stagesEnd).map((line) => line.slice(line.indexOf('\t') + 1)))];
  const notes = readNotes(fields.slice(stagesEnd + 1));
  const drivers = recordsOf(await git.text(['check-attr', '-z', '--stdin', 'merge'], toRecords(paths)));
  // Over a folder that was split, git fails without leaving any file unmerged.
  const conflicts = (paths.length > 0 ? paths : [...notes.keys()]).map((path, index): Conflict => {
    const kind = kindOf(notes.get(path) ?? []);
    return { path, kind: kind === 'text' && drivers[3 * index + 2] === 'lfs' ? 'binary' : kind };
  });
  return { tree, conflicts };
}

/** By path, the kinds of message. Each is a count, that many paths, a kind and a sentence. */
function readNotes(fields: string[]): Map<string, string[]> {
  const notes = new Map<string, string[]>();
  for (let at = 0; fields[at]; at += Number(fields[at]) + 3) {
    const paths = fields.slice(at + 1, at + 1 + Number(fields[at]));
    const kind = fields[at + 1 + paths.length] ?? '';
    for (const path of paths) notes.set(path, [...(notes.get(path) ?? []), kind]);
  }
  return notes;
}

function kindOf(notes: string[]): Conflict['kind'] {
  const conflicts = notes.filter((note) => note.startsWith('CONFLICT'));
  if (conflicts.includes('CONFLICT (binary)')) return 'binary';
  if (conflicts.some((note) => note.includes('/delete'))) return 'deleted';
  return conflicts.every((note) => note === 'CONFLICT (contents)') ? 'text' : 'other';
}

import type { TreePair } from '../../contract/trees.ts';
import type { Finding } from '../../contract/verdict.ts';
import { findingOf } from '../verify/judge.ts';
import { ignoredFilesToCopy } from '../workspace/clone.ts';
import type { Project } from '../workspace/project.ts';
import { changedEntries } from '../workspace/trees/compare.ts';
import { toRaw } from '../workspace/trees/raw-paths.ts';

/** A task gets copies of some ignored files. A rewritten `.gitignore` is enough to make them part of the work. */
export async function privateFilesIn(project: Project, work: TreePair): Promise<Finding[]> {
  const copied = await ignoredFilesToCopy(project);
  if (copied.length === 0) return [];
  const changes = await changedEntries(project.repository, work);
  return findingOf(
    'private-file',
    copied.filter((path) => changes.has(toRaw(path))),
  );
}

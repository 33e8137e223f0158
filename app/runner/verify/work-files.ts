import type { ChangedFile } from '../../contract/changes.ts';
import { GITLINK_MODE } from '../../contract/trees.ts';
import type { WorkFile } from '../../contract/verdict.ts';
import { isSteeringPath } from '../gate/steering-files.ts';
import { scopeMatcher } from '../workspace/scope.ts';
import { fromSubfolder } from '../workspace/subfolder.ts';

export interface Bounds {
  /** The session's folder, from the top level; empty if it is the top. Scopes and listed paths start there. */
  subfolder: string;
  /** One glob list for each task that gave a scope. With none, every file is in scope. */
  scopes: string[][];
}

export function shownFrom(subfolder: string, file: ChangedFile): ChangedFile {
  const oldPath = file.oldPath === undefined ? {} : { oldPath: fromSubfolder(subfolder, file.oldPath) };
  return { ...file, path: fromSubfolder(subfolder, file.path), ...oldPath };
}

/** Takes paths from the session's folder. */
export function admittedBy(scopes: string[][]): (path: string) => boolean {
  const matchers = scopes.map(scopeMatcher);
  return (path) => matchers.length === 0 || matchers.some((admits) => admits(path));
}

export function workFilesOf(changes: ChangedFile[], { subfolder, scopes }: Bounds): WorkFile[] {
  const admits = admittedBy(scopes);
  const pathsOf = ({ path, oldPath }: ChangedFile): string[] => [path, oldPath ?? path];
  return changes.map((change) => {
    const file = shownFrom(subfolder, change);
    return { ...file, inScope: pathsOf(file).every(admits), steers: pathsOf(change).some(isSteeringPath) };
  });
}

export function isSubmodule({ oldMode, newMode }: ChangedFile): boolean {
  return oldMode === GITLINK_MODE || newMode === GITLINK_MODE;
}

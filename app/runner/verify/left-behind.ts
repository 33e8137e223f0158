import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import type { Finding } from '../../contract/verdict.ts';
import { isInside } from '../../shared/paths.ts';
import { isSteeringPath } from '../gate/steering-files.ts';
import type { Look } from '../sessions/work.ts';
import { fromSubfolder, fromTopLevel } from '../workspace/subfolder.ts';
import { changedEntries } from '../workspace/trees/compare.ts';
import { isFileIn, rawRecords, readable, statRaw, toRaw } from '../workspace/trees/raw-paths.ts';
import { findingOf } from './judge.ts';
import { admittedBy, type Bounds } from './work-files.ts';

const LINK_MODE = '120000';
const IGNORED_LOOKED_AT = 50;

export interface InPlace extends Look, Bounds {
  /** What the agent's tools wrote, from the session's folder. */
  written: string[];
  /** From the top level. */
  taskFiles: string[];
  /** When the session was made. */
  since: string;
  signal?: AbortSignal;
}

export function foldersAround(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function isNewerThanSession({ tracker, since }: InPlace, path: string): boolean {
  return (statRaw(tracker.topLevel, toRaw(path))?.birthtimeMs ?? 0) >= Date.parse(since);
}

/** Tells whether the tree has a path, or another finding names it. */
async function accountedFor({ work, tracker }: Look): Promise<(path: string) => boolean> {
  const listing = ['ls-tree', '-r', '-t', '-z', '--name-only', work.all.to];
  // On macOS and Windows, another spelling is the same file.
  const folded = (path: string): string => path.normalize().toLowerCase();
  const inTree = new Set(
    (await rawRecords(tracker.repository.git, listing)).map((path) => folded(readable(path))),
  );
  const { nested, overflow } = work.snapshot;
  const named = [...nested, ...overflow.map(({ path }) => path)];
  const isSubmodule = (folder: string): boolean =>
    inTree.has(folded(folder)) && existsSync(join(tracker.topLevel, folder, '.git'));
  return (path) =>
    inTree.has(folded(path)) ||
    named.some((name) => `${path}/`.startsWith(name.replace(/\/?$/, '/'))) ||
    foldersAround(path).some(isSubmodule);
}

/** The work's links that lead to something. `isTied`: it names this very checkout, so it would dangle in any other. */
async function linksOf({
  work,
  tracker,
}: Look): Promise<{ path: string; target: string; isTied: boolean }[]> {
  const { repository, topLevel } = tracker;
  return [...(await changedEntries(repository, work.all))]
    .filter(([, { after }]) => after.startsWith(LINK_MODE))
    .map(([path]) => readable(path))
    .filter((path) => existsSync(join(topLevel, path)))
    .flatMap((path) => {
      const link = join(topLevel, path);
      // Under `core.symlinks=false` a link is a plain file.
      if (!lstatSync(link).isSymbolicLink()) return [];
      const real = realpathSync.native(link);
      const target = relative(topLevel, real).replaceAll(sep, '/');
      return { path, target, isTied: isAbsolute(readlinkSync(link)) && isInside(topLevel, real) };
    });
}

/**
 * What a check could use and a commit would leave behind, from the session's folder. `findings` are of the agent's
 * own making. `doubts` lie outside the scope, or may be what a build made.
 */
export async function leftBehind(place: InPlace): Promise<{ findings: Finding[]; doubts: string[] }> {
  const { tracker, baseline, subfolder, scopes, taskFiles, signal } = place;
  const shown = (path: string): string => fromSubfolder(subfolder, path);
  const admits = admittedBy(scopes);
  const isInScope = (path: string): boolean => admits(shown(path).replace(/\/$/, '/x'));
  const [isAccountedFor, links, ignored] = await Promise.all([
    accountedFor(place),
    linksOf(place),
    tracker.ignoredPaths(signal),
  ]);
  const appeared = ignored
    .filter(
      (path) =>
        isInScope(path) &&
        !isSteeringPath(path) &&
        !/__pycache__/.test(path) &&
        isNewerThanSession(place, path),
    )
    .slice(0, IGNORED_LOOKED_AT);

  // A command may have run in another folder, which its text does not tell.
  const starts = new Set([subfolder, ...appeared.flatMap(foldersAround)]);
  const liesInNew = (path: string): boolean => appeared.some((name) => path.startsWith(name));
  const candidates = [...starts].flatMap((start) =>
    place.written
      .map((path) => posix.normalize(fromTopLevel(start, path)))
      .filter((path) => start === subfolder || liesInNew(path)),
  );
  const isFile = isFileIn(tracker.topLevel);
  const written = [...new Set([...candidates, ...baseline.inherited])].filter(
    (path) =>
      !/^\.\.\/|(^|\/)\.git\//.test(path) &&
      !taskFiles.includes(path) &&
      isFile(toRaw(path)) &&
      !isAccountedFor(path),
  );
  const targets = links.flatMap(({ target }) => target || []);
  const faults = [...written.filter(isInScope), ...targets.filter((path) => !isAccountedFor(path))];
  const isExplained = (name: string): boolean =>
    [...faults, ...taskFiles].some((path) => path.startsWith(name));
  const unexplained = scopes.length > 0 ? appeared.filter((name) => !isExplained(name)) : [];
  return {
    findings: [
      ...findingOf('not-committable', faults.map(shown)),
      ...findingOf(
        'absolute-link',
        links.filter(({ isTied }) => isTied).map(({ path }) => shown(path)),
      ),
    ],
    doubts: [...written.filter((path) => !isInScope(path)), ...unexplained].map(shown),
  };
}

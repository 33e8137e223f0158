import { basename, dirname, join } from 'node:path';
import { isInside } from '../../../shared/paths.ts';
import { type Followed, follow, type Link, realOf } from './links.ts';

export type Reach = 'none' | 'read' | 'write';

/** Absolute paths. The deepest that holds a file decides; on one path, the later key here does. */
export interface Wishes {
  /** Readable, unless also hidden. */
  system?: string[];
  hide?: string[];
  /** Takes nothing away from a writable folder. */
  read?: string[];
  write?: string[];
  /** Read-only, inside a writable folder. A link is not followed. */
  lock?: string[];
  /** Files to show in place of others, where the system can. */
  standIns?: { path: string; source: string }[];
}

export interface Rule {
  path: string;
  reach: Reach;
  exists: boolean;
  source?: string;
}

/** What a sandboxed process sees, in real paths. */
export interface Layout {
  /** The first is for `/`, and each comes after those that hold it. */
  rules: Rule[];
  /** The links by which the wishes were spelled. */
  links: Link[];
}

export function reachAt(rules: Rule[], realPath: string): Reach {
  return rules.findLast((rule) => isInside(rule.path, realPath))?.reach ?? 'none';
}

const followedLists = new WeakMap<string[], Followed[]>();

/** Once for each list: the machine's are long, and serve many layouts. */
function followAll(paths: string[]): Followed[] {
  const followed = followedLists.get(paths) ?? paths.map(follow);
  followedLists.set(paths, followed);
  return followed;
}

/** `rest` is the reach where no wish applies. */
export function layOut(rest: 'none' | 'read', ...all: Wishes[]): Layout {
  const byPath = new Map<string, Rule>([['/', { path: '/', reach: rest, exists: true }]]);
  const links = new Map<string, Link>();
  const followed = (key: 'system' | 'hide' | 'read' | 'write'): Followed[] =>
    all.flatMap((wishes) => followAll(wishes[key] ?? []));
  const writable = followed('write');
  const hidden = followed('hide');
  const depthAt = (paths: Followed[], path: string): number =>
    Math.max(0, ...paths.map(({ real }) => (isInside(real, path) ? real.length : 0)));
  const isWritable = (path: string): boolean => {
    const depth = depthAt(writable, path);
    return depth > 0 && depth >= depthAt(hidden, path);
  };
  const grant = (reach: Reach, paths: Followed[]): void => {
    for (const { real, exists, links: onTheWay } of paths) {
      // The agent may have made such a link, to have its target shown.
      if (reach !== 'none' && onTheWay.some(({ path }) => isWritable(path))) continue;
      if (reach === 'read' && isWritable(real)) continue;
      byPath.set(real, { path: real, reach, exists });
      for (const link of onTheWay) links.set(link.path, link);
    }
  };
  grant('read', followed('system'));
  grant('none', hidden);
  grant('read', followed('read'));
  grant('write', writable);
  for (const wish of all.flatMap(({ lock = [] }) => lock)) {
    const path = join(realOf(dirname(wish)), basename(wish));
    const { real, exists } = follow(path);
    if (real === path) byPath.set(path, { path, reach: 'read', exists });
  }
  for (const { path, source } of all.flatMap(({ standIns = [] }) => standIns))
    byPath.set(realOf(path), { path: realOf(path), reach: 'read', exists: true, source });

  const rules: Rule[] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    // A writable folder keeps its own rule, which is also what stops it from being renamed.
    const isNews = rule.path === '/' || rule.reach === 'write' || rule.reach !== reachAt(rules, rule.path);
    if (isNews || rule.source) rules.push(rule);
  }
  return { rules, links: [...links.values()] };
}

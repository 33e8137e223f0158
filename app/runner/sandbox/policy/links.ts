import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';

export interface Link {
  path: string;
  target: string;
}

export interface Followed {
  real: string;
  exists: boolean;
  /** The symbolic links on the way. */
  links: Link[];
}

const MOST_LINKS = 40;

function existingReal(path: string): string | null {
  try {
    // Most paths that are tried are missing, and to ask costs far less than to fail.
    return existsSync(path) ? realpathSync.native(path) : null;
  } catch {
    return null;
  }
}

/** Of a path that does not exist, the part that does is resolved. */
export function realOf(path: string): string {
  const absolute = resolve(path);
  const parent = dirname(absolute);
  return (
    existingReal(absolute) ?? (parent === absolute ? absolute : join(realOf(parent), basename(absolute)))
  );
}

export function follow(path: string): Followed {
  const real = existingReal(path);
  if (real === null) return { real: realOf(path), exists: false, links: [] };
  const links: Link[] = [];
  const ahead = real === path ? [] : path.split('/');
  let here = '/';
  for (let name = ahead.shift(); name !== undefined && links.length < MOST_LINKS; name = ahead.shift()) {
    const next = join(here, name);
    if (!lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink()) {
      here = next;
      continue;
    }
    const target = readlinkSync(next);
    links.push({ path: next, target });
    ahead.unshift(...target.split('/'));
    if (isAbsolute(target)) here = '/';
  }
  return { real, exists: true, links };
}

import { createHash } from 'node:crypto';
import { createReadStream, existsSync, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { checkoutAt } from '../../shared/git-folder.ts';
import { openRepository, type Repository } from './git-run.ts';

export const GITLINK_MODE = '160000';
const READ_AT_ONCE_BYTES = 256 * 1024;
const FILES_BETWEEN_YIELDS = 64;

/** A path's content as git names it, `<mode> <object id>`; null where there is no file. */
export type Fingerprint = string | null;

export interface DirtyPath {
  /** What the commit holds. */
  committed: Fingerprint;
  /** It changed in several steps (committed, staged, edited), which may cancel out. */
  uncertain: boolean;
}

export interface Status {
  head: string | null;
  /** By path from the top level. A submodule or nested repository is one path. */
  dirty: Map<string, DirtyPath>;
}

export function fingerprintOf(mode = '', objectId = ''): Fingerprint {
  return Number(mode) === 0 ? null : `${mode} ${objectId}`;
}

export async function readStatus(repository: Repository): Promise<Status> {
  const output = await repository.git([
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
    // To look inside a submodule, git would use that repository's filters.
    '--ignore-submodules=dirty',
  ]);
  const status: Status = { head: /^# branch\.oid ([0-9a-f]+)\0/.exec(output)?.[1] ?? null, dirty: new Map() };
  for (const record of output.split('\0')) {
    const fields = record.split(' ');
    if (fields[0] === '1') {
      const uncertain = !fields[1]?.includes('.');
      status.dirty.set(fields.slice(8).join(' '), {
        committed: fingerprintOf(fields[3], fields[6]),
        uncertain,
      });
    } else if (fields[0] === 'u') {
      const committed = fingerprintOf(fields[4], fields[8]);
      status.dirty.set(fields.slice(10).join(' '), { committed, uncertain: true });
    } else if (fields[0] === '?') {
      const path = record.slice(2).replace(/\/$/, '');
      const unstaged = status.dirty.get(path);
      status.dirty.set(path, { committed: unstaged?.committed ?? null, uncertain: unstaged !== undefined });
    }
  }
  await addEditedSubmodules(repository, status);
  return status;
}

async function addEditedSubmodules(repository: Repository, status: Status): Promise<void> {
  if (!existsSync(join(repository.topLevel, '.gitmodules'))) return;
  const index = await repository.git(['ls-files', '--stage', '-z']);
  for (const [, objectId, path = ''] of index.matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g)) {
    const folder = join(repository.topLevel, path);
    if (status.dirty.has(path) || !checkoutAt(folder)) continue;
    const inner = await readStatus(await openRepository(folder, repository.env));
    if (inner.dirty.size === 0) continue;
    status.dirty.set(path, { committed: fingerprintOf(GITLINK_MODE, objectId), uncertain: false });
  }
}

/** What is on disk at each path. The bytes are hashed as they are, through no filter. */
export async function readFingerprints(
  repository: Repository,
  paths: Iterable<string>,
): Promise<Map<string, Fingerprint>> {
  const fingerprints = new Map<string, Fingerprint>();
  for (const path of paths) {
    fingerprints.set(path, await readFingerprint(repository, join(repository.topLevel, path)));
    if (fingerprints.size % FILES_BETWEEN_YIELDS === 0) await yieldToEventLoop();
  }
  return fingerprints;
}

export function statOrNull(path: string): Stats | null {
  try {
    return lstatSync(path);
  } catch {
    return null;
  }
}

export function modeOf(stats: Stats): string {
  if (stats.isDirectory()) return GITLINK_MODE;
  if (stats.isSymbolicLink()) return '120000';
  return stats.mode & 0o100 ? '100755' : '100644';
}

async function readFingerprint(repository: Repository, path: string): Promise<Fingerprint> {
  const stats = statOrNull(path);
  if (!stats) return null;
  if (stats.isDirectory()) return checkoutAt(path) && fingerprintRepository(path, repository);
  const hash = createHash(repository.hashAlgorithm).update(`blob ${stats.size}\0`);
  try {
    if (stats.isSymbolicLink()) hash.update(readlinkSync(path, 'buffer'));
    else if (!stats.isFile()) return null;
    else if (stats.size <= READ_AT_ONCE_BYTES) hash.update(readFileSync(path));
    else for await (const chunk of createReadStream(path)) hash.update(chunk);
  } catch {
    // An unreadable file is known by its size and time.
    hash.update(String(stats.mtimeMs));
  }
  return fingerprintOf(modeOf(stats), hash.digest('hex'));
}

async function fingerprintRepository(folder: string, outer: Repository): Promise<Fingerprint> {
  const repository = await openRepository(folder, outer.env);
  const { head, dirty } = await readStatus(repository);
  if (head && dirty.size === 0) return fingerprintOf(GITLINK_MODE, head);
  const contents = await readFingerprints(repository, [...dirty.keys()].sort());
  const hash = createHash(outer.hashAlgorithm).update(JSON.stringify([head, ...contents]));
  return fingerprintOf(GITLINK_MODE, hash.digest('hex'));
}

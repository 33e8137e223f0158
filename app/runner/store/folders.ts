import { realpathSync, statSync } from 'node:fs';
import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

const BYTES_PER_BLOCK = 512;
const OWNER_ALL = 0o700;

/**
 * Also where a tool has left read-only folders, as Go and Bazel do. It follows no link. One folder at a time:
 * `rm` alone starts on all files at once, which fills the memory and holds up every other use of the disk.
 */
export async function removeFolder(path: string): Promise<void> {
  const stats = await lstat(path).catch(() => null);
  if (stats?.isDirectory()) {
    // Whatever fails here, `rm` meets too, and reports.
    if ((stats.mode & OWNER_ALL) !== OWNER_ALL) await chmod(path, OWNER_ALL).catch(() => {});
    for (const entry of await readdir(path, { withFileTypes: true }).catch(() => []))
      if (entry.isDirectory()) await removeFolder(join(path, entry.name));
  }
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** The disk space that it takes. What cannot be read counts as nothing. */
export async function bytesIn(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => null);
  const names = stats?.isDirectory() ? await readdir(path).catch(() => []) : [];
  let bytes = stats ? stats.blocks * BYTES_PER_BLOCK || stats.size : 0;
  for (const name of names) bytes += await bytesIn(join(path, name));
  return bytes;
}

/** Null unless it is a folder. */
export function realFolder(path: string): string | null {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : null;
  } catch {
    return null;
  }
}

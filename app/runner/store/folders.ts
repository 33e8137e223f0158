import { realpathSync, statSync } from 'node:fs';
import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

const BYTES_PER_BLOCK = 512;

async function unlock(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await unlock(join(folder, entry.name));
}

/** Also where a tool has left read-only folders, as Go and Bazel do. It follows no link. */
export async function removeFolder(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async (error) => {
    if (!(await lstat(path)).isDirectory()) throw error;
    await unlock(path);
    await remove();
  });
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

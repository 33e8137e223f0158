import { existsSync, type FSWatcher, watch } from 'node:fs';
import { dirname } from 'node:path';

/** Calls back when `file` is deleted, or moved away with `folder`. Returns the function that stops watching. */
export function whenGone(file: string, folder: string, onGone: () => void): () => void {
  const check = (): void => {
    if (!existsSync(file)) onGone();
  };
  const watchers = [...new Set([dirname(file), folder])].flatMap((path): FSWatcher[] => {
    try {
      return [watch(path, { persistent: false }, check).on('error', check)];
    } catch {
      // The system is out of watches, which is no reason not to run.
      return [];
    }
  });
  return () => {
    for (const watcher of watchers) watcher.close();
  };
}

import type { Env } from '../../app/shared/paths.ts';

/** The host learns this process's folder from `PWD`, which only a shell keeps up to date. */
export function senderEnv(): Env {
  try {
    return { ...process.env, PWD: process.cwd() };
  } catch {
    // The folder has been deleted.
    return process.env;
  }
}

import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../shared/paths.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import type { AppServer } from './app-server.ts';
import type { Launch, Launcher } from './launcher.ts';

export interface Probe {
  runtime: { dataDir: string; secrets: Secrets; launcher: Launcher };
  env: Env;
  signal: AbortSignal;
}

export async function withScratchFolder<T>(dataDir: string, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(dataDir, 'doctor-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export interface ScratchLaunch extends Pick<Launch, 'access' | 'delegate'> {
  enclose?(folder: string): Promise<Enclosure | null>;
}

/** Runs a health check against an app-server of its own, in an empty folder, and leaves neither behind. */
export async function withScratchServer<T>(
  { runtime, env, signal }: Probe,
  { enclose, ...launch }: ScratchLaunch,
  check: (server: AppServer, cwd: string) => Promise<T>,
): Promise<T> {
  return withScratchFolder(runtime.dataDir, async (cwd) => {
    const enclosure = await enclose?.(cwd);
    let server: AppServer | undefined;
    try {
      server = await runtime.launcher.start({ ...launch, cwd, env, signal, enclosure: enclosure ?? null });
      return await Promise.race([
        check(server, cwd),
        whenAborted(signal).then(() => Promise.reject(signal.reason)),
      ]);
    } finally {
      await server?.close();
      await enclosure?.close();
    }
  });
}

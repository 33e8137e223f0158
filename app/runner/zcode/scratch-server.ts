import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../shared/paths.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Secrets } from '../base/secrets.ts';
import type { AppServer } from './app-server.ts';
import type { Launch, Launcher } from './launcher.ts';

export interface Probe {
  runtime: { dataDir: string; secrets: Secrets; launcher: Launcher };
  env: Env;
  signal: AbortSignal;
}

/** Runs a health check against an app-server of its own, in an empty folder, and leaves neither behind. */
export async function withScratchServer<T>(
  { runtime, env, signal }: Probe,
  launch: Pick<Launch, 'access' | 'delegate'>,
  check: (server: AppServer, cwd: string) => Promise<T>,
): Promise<T> {
  const cwd = mkdtempSync(join(runtime.dataDir, 'doctor-'));
  let server: AppServer | undefined;
  try {
    server = await runtime.launcher.start({ ...launch, cwd, env, signal });
    return await Promise.race([
      check(server, cwd),
      whenAborted(signal).then(() => Promise.reject(signal.reason)),
    ]);
  } finally {
    await server?.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}

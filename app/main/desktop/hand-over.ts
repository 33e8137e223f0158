import { setTimeout as pause } from 'node:timers/promises';
import { ExecutorError, errnoOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { callHost, connectToHost, HostLostError } from '../../shared/host-client.ts';
import type { Host } from '../host.ts';

const GIVE_UP_MS = 20_000;
const RETRY_MS = 50;

async function askToQuit(dataDir: string): Promise<void> {
  try {
    await callHost(await connectToHost(dataDir), 'quit', {});
  } catch (error) {
    if (error instanceof ExecutorError && error.code === 'busy') {
      throw new ExecutorError(
        'busy',
        'The headless host is busy. Open the app again when its work has ended, or stop that work with `zcode-executor quit --force`.',
      );
    }
    const isStartingOrExiting =
      error instanceof HostLostError || ['ENOENT', 'ECONNREFUSED'].includes(errnoOf(error) ?? '');
    if (!isStartingOrExiting) throw error;
  }
}

/** Stops the headless host that holds the data folder's lock, if it is idle, and starts in its place. */
export async function takeOver(dataDir: string, tryStart: () => Promise<Host | null>): Promise<Host> {
  const deadline = performance.now() + GIVE_UP_MS;
  while (performance.now() < deadline) {
    await Promise.race([askToQuit(dataDir), pause(GIVE_UP_MS)]);
    const host = await tryStart();
    if (host) return host;
    await pause(RETRY_MS);
  }
  throw new ExecutorError('host-unreachable', say('other-host-silent', { dataDir }));
}

import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { ExecutorError, messageOf } from '../../app/contract/errors.ts';
import { note } from '../output.ts';
import { type Places, sandboxError, tryConnect } from './connect.ts';
import { launchHost } from './launch.ts';
import { hasDisplay, locateDesktop, locateHeadless } from './locate.ts';

const LAUNCHES = 8;
const RETRY_MS = 25;

/** Starts the desktop app where it can run, else the headless host, and connects to whichever host wins the lock. */
export async function startHost({ dataDir, distDir }: Places): Promise<Socket> {
  const forceHeadless = !['', '0', 'false'].includes(process.env.ZCODE_EXECUTOR_HEADLESS ?? '');
  let desktop = !forceHeadless && hasDisplay() ? locateDesktop(distDir) : null;
  for (let launch = 0; launch < LAUNCHES; launch++) {
    if (desktop) {
      try {
        await launchHost({ ...desktop, args: [...desktop.args, '--background'] }, dataDir, 'desktop');
      } catch (error) {
        await note('warning', `Going on without the tray app. ${messageOf(error)}`);
        desktop = null;
      }
    }
    if (!desktop) {
      // With no socket file yet, a sandbox may first show when the host that inherits it tries to listen.
      await launchHost(locateHeadless(distDir), dataDir, 'headless').catch((error) => {
        throw messageOf(error).startsWith('listen EPERM') ? sandboxError(dataDir, error) : error;
      });
    }
    // The lock's holder is starting, and will answer; or it is leaving, and we launch again.
    for (let retry = 0; retry < 4 * 2 ** launch; retry++) {
      const socket = await tryConnect(dataDir);
      if (socket) return socket;
      await delay(RETRY_MS);
    }
  }
  throw new ExecutorError(
    'host-unreachable',
    `A host holds ${dataDir} but does not answer. Quit the tray app, or end the host's process (host.json there names it), and try again.`,
  );
}

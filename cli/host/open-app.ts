import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ExecutorError } from '../../app/contract/errors.ts';
import { note } from '../output.ts';
import type { Places } from './connect.ts';
import { launchHost } from './launch.ts';
import { electronPackage, hasDisplay, type Launch, locateDesktop } from './locate.ts';

const WITHOUT_IT = 'Every other command works without it.';

/** Like `locateDesktop`, but downloads Electron if need be. */
export async function ensureDesktop(distDir: string): Promise<Launch> {
  const npmPackage = electronPackage(distDir);
  let failure = 'Electron is not installed (npm leaves it out on a Node older than 22.12)';
  if (!locateDesktop(distDir) && npmPackage) {
    await note('app', 'Downloading Electron, about 100 MB. This happens once.');
    const { status } = spawnSync(process.execPath, [join(npmPackage, 'install.js')], { stdio: 'ignore' });
    failure =
      status === 0
        ? 'it is not built (`npm run build`)'
        : `Electron could not be downloaded, which needs Node 22.12 or later, access to GitHub and the right to write to ${npmPackage}`;
  }
  const desktop = locateDesktop(distDir);
  if (desktop) return desktop;
  const advice = 'Install the packaged app, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.';
  throw new ExecutorError(
    'host-unreachable',
    `The tray app cannot start: ${failure}.\n${advice} ${WITHOUT_IT}`,
  );
}

/** The app itself shows its panel, takes over from an idle headless host, and refuses a busy one. */
export async function openApp({ dataDir, distDir }: Places): Promise<void> {
  if (!hasDisplay()) {
    const cause = 'The tray app needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.';
    throw new ExecutorError('host-unreachable', `${cause} ${WITHOUT_IT}`);
  }
  await launchHost(await ensureDesktop(distDir), dataDir, 'desktop');
}

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { appImageArgs, originOf } from '../../app/install/origin.ts';
import { homeOf } from '../../app/shared/paths.ts';

export interface Launch {
  command: string;
  args: string[];
}

const { env, platform, execPath } = process;

/** Chromium refuses to start as root with its sandbox on. */
const SANDBOX_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function hasDisplay(): boolean {
  return platform === 'darwin' || platform === 'win32' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** The packaged CLI runs on the app's own binary. An AppImage's mount goes away with this process. */
function enclosingApp(distDir: string): string | null {
  const { kind, source } = originOf(dirname(distDir), env);
  if (kind === 'npm') return null;
  return kind === 'app-image' ? source : execPath;
}

function installedApps(): string[] {
  if (platform === 'win32') {
    const folders = [env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'Programs'), env.ProgramFiles];
    return folders.flatMap((folder) => (folder ? join(folder, 'zcode-executor', 'zcode-executor.exe') : []));
  }
  if (platform !== 'darwin') return ['/opt/zcode-executor/zcode-executor-app'];
  return ['/', homeOf(env)].map((root) =>
    join(root, 'Applications/zcode-executor.app/Contents/MacOS/zcode-executor'),
  );
}

/** The `electron` npm package's folder. Loading the package itself could start a download. */
export function electronPackage(distDir: string): string | null {
  try {
    return dirname(createRequire(join(distDir, 'cli.cjs')).resolve('electron/package.json'));
  } catch {
    return null;
  }
}

function downloadedElectron(distDir: string): string | undefined {
  const npmPackage = electronPackage(distDir);
  const names: Record<string, string> = {
    darwin: 'Electron.app/Contents/MacOS/Electron',
    win32: 'electron.exe',
  };
  return [env.ELECTRON_OVERRIDE_DIST_PATH, npmPackage && join(npmPackage, 'dist')]
    .flatMap((folder) => (folder ? join(folder, names[platform] ?? 'electron') : []))
    .find(existsSync);
}

/** How to start the desktop app with what is already on this machine. */
export function locateDesktop(distDir: string): Launch | null {
  const app = enclosingApp(distDir) ?? installedApps().find(existsSync);
  if (app) return { command: app, args: SANDBOX_FLAGS };
  const electron = existsSync(join(distDir, 'desktop.cjs')) && downloadedElectron(distDir);
  return electron ? { command: electron, args: [...SANDBOX_FLAGS, dirname(distDir)] } : null;
}

export function locateHeadless(distDir: string): Launch {
  const { kind, source } = originOf(dirname(distDir), env);
  if (kind === 'app-image') return { command: source, args: appImageArgs('headless') };
  return { command: execPath, args: [join(distDir, 'headless.cjs')] };
}

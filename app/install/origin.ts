import { accessSync, constants } from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf } from '../contract/errors.ts';
import { type Env, isInside } from '../shared/paths.ts';

export const PROGRAM = 'zcode-executor';

/** The copy of the program that is running. */
export interface Origin {
  kind: 'npm' | 'app' | 'app-image';
  /** Holds dist/ and skills/: the npm package, a checkout, or the app's resources folder. */
  root: string;
  /** What is still there once this process has ended: `root`, or the AppImage file. */
  source: string;
}

/** `folder` is the one that holds the running bundle's dist/. */
export function originOf(folder: string, env: Env): Origin {
  const { execPath, platform, versions } = process;
  const resources = join(dirname(execPath), platform === 'darwin' ? '../Resources' : 'resources');
  if (!versions.electron || !isInside(resources, folder))
    return { kind: 'npm', root: folder, source: folder };
  // A terminal inside some other AppImage has these variables too.
  if (env.APPIMAGE && env.APPDIR && isInside(env.APPDIR, execPath))
    return { kind: 'app-image', root: resources, source: env.APPIMAGE };
  return { kind: 'app', root: resources, source: resources };
}

/**
 * The arguments that make an AppImage, started as Node, run a bundle from wherever it is mounted this time.
 * The last one stands where Node expects the script's name. It also keeps the image's start script from
 * putting that flag first, where Node would reject it.
 */
export function appImageArgs(bundle: 'cli' | 'headless'): string[] {
  return ['-e', `require(process.env.APPDIR + "/resources/dist/${bundle}.cjs")`, '--', '--no-sandbox'];
}

/** macOS runs a download that was never moved from a random path, and a disk image gets ejected. */
export function isPassing({ root }: Origin): boolean {
  if (root.includes('/AppTranslocation/')) return true;
  if (!root.startsWith('/Volumes/')) return false;
  try {
    accessSync(root, constants.W_OK);
    return false;
  } catch (error) {
    return errnoOf(error) === 'EROFS';
  }
}

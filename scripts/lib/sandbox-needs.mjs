import { spawnSync } from 'node:child_process';
import { isOnPath } from './run.mjs';

/** Why nothing can be confined on this machine, or null if it can. It asks the system, not the product. */
export function whyNoSandbox() {
  if (process.platform === 'win32') return 'Windows has no sandbox';
  const [program, ...args] =
    process.platform === 'darwin'
      ? ['/usr/bin/sandbox-exec', '-p', '(version 1)(allow default)']
      : [
          'bwrap',
          '--unshare-user',
          '--unshare-net',
          '--unshare-pid',
          '--ro-bind',
          '/',
          '/',
          '--proc',
          '/proc',
        ];
  const missing = process.platform === 'linux' ? ['bwrap', 'socat'].filter((name) => !isOnPath(name)) : [];
  if (missing.length > 0) return `these programs are missing: ${missing.join(', ')}`;
  const { status, stderr } = spawnSync(program, [...args, 'true'], { encoding: 'utf8' });
  return status === 0 ? null : `${program} does not start (${stderr?.trim()})`;
}

/** Under CI the tests run all the same, and fail. */
export const skipsSandbox = process.platform === 'win32' || (!process.env.CI && whyNoSandbox() !== null);

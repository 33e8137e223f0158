import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findElectron } from '../../scripts/lib/electron.mjs';
import { PROJECT_ROOT } from '../support/files.ts';

/** Runs `electron-builder --linux dir` on the present build and the Electron at hand. Returns the app's folder. */
export function packUnpacked(output: string): string {
  const { dist } = findElectron();
  const version = readFileSync(join(dist, 'version'), 'utf8').trim().replace(/^v/, '');
  const config = [`electronDist=${dist}`, `electronVersion=${version}`, `directories.output=${output}`];
  const args = ['node_modules/electron-builder/cli.js', '--linux', 'dir', ...config.map((c) => `-c.${c}`)];
  execFileSync(process.execPath, args, {
    cwd: PROJECT_ROOT,
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
  });
  return join(output, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
}

import { dirname } from 'node:path';
import { type ErrorBody, messageOf } from '../../app/contract/errors.ts';
import { INSTALL_PARTS, type InstallItem } from '../../app/contract/install.ts';
import { defineCommand, type Report } from '../command.ts';
import type { Places } from '../host/connect.ts';
import type { TrayApp } from '../text/setup.ts';

async function fetchTrayApp(distDir: string): Promise<TrayApp> {
  const { hasDisplay } = await import('../host/locate.ts');
  const { ensureDesktop } = await import('../host/open-app.ts');
  if (!hasDisplay()) return { available: false, reason: 'There is no display, so Electron was not fetched.' };
  return ensureDesktop(distDir).then(
    () => ({ available: true, reason: null }),
    (error) => ({ available: false, reason: messageOf(error) }),
  );
}

function failureIn(items: InstallItem[]): ErrorBody | undefined {
  const reasons = items.flatMap(({ reason }) => (reason ? `${reason}.` : []));
  if (reasons.length === 0) return undefined;
  return { code: 'storage', message: [...reasons, 'Put that right, and run the command again.'].join('\n') };
}

function conflictIn(items: InstallItem[]): ErrorBody | undefined {
  const paths = items.filter(({ state }) => state === 'conflict').map(({ path }) => path);
  if (paths.length === 0) return undefined;
  const causes = paths.map((path) => `${path} was not made by setup, or has been changed since.`);
  return { code: 'setup-refused', message: [...causes, 'Move it away, and run setup again.'].join('\n') };
}

async function runSetup({ dataDir, distDir }: Places, undo: boolean): Promise<Report> {
  // Loaded here, so that no other command pays for it.
  const { Installer } = await import('../../app/install/installer.ts');
  const { originOf } = await import('../../app/install/origin.ts');
  const { setupLines, undoLines } = await import('../text/setup.ts');
  const installer = new Installer(originOf(dirname(distDir), process.env), dataDir, process.env);
  if (undo) {
    const items = installer.uninstall(INSTALL_PARTS);
    return { json: { items }, text: () => undoLines(items), error: failureIn(items) };
  }
  const report = installer.install(INSTALL_PARTS);
  const { items, addToPath, shadowedBy } = report;
  const trayApp = await fetchTrayApp(distDir);
  return {
    json: { items, addToPath, shadowedBy, trayApp },
    text: () => setupLines(report, trayApp),
    error: failureIn(items) ?? conflictIn(items),
  };
}

export const setup = defineCommand({
  name: 'setup',
  summary: 'Put this command on PATH, and link the skill for your agents',
  details: 'It downloads Electron if need be. It needs no sudo, and overwrites nothing of yours.',
  flags: { undo: { help: 'remove what setup made, and nothing else' } },
  examples: ['setup', 'setup --undo'],
  exitCodes: { 0: 'done, with or without Electron', 2: 'a file of yours is in the way; the rest was done' },
  method: null,
  run: ({ flags, host }) => runSetup(host.places, flags.undo === true),
});

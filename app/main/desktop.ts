// The desktop host: the same runner as the headless one, with a tray icon, a panel and notifications.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { toErrorBody } from '../contract/errors.ts';
import type { HostServices } from '../runner/base/host-services.ts';
import { dataDirOf } from '../shared/paths.ts';
import { Desktop } from './desktop/desktop.ts';
import { takeOver } from './desktop/hand-over.ts';
import { repairInstall } from './desktop/install-calls.ts';
import { BACKGROUND_FLAG, isBackgroundLaunch, prepareApp } from './desktop/launch.ts';
import { stayAwake } from './desktop/power.ts';
import { Preferences } from './desktop/preferences.ts';
import { showStartFailure } from './desktop/start-failure.ts';
import { type Host, startHost } from './host.ts';

const appRoot = dirname(__dirname);
const dataDir = dataDirOf(process.env);
const preferences = new Preferences(dataDir, appRoot);

// The host needs its services first, and the desktop needs the host.
let provideDesktop: (desktop: Desktop) => void;
const whenDesktop = new Promise<Desktop>((resolve) => {
  provideDesktop = resolve;
});

const services: HostServices = {
  mode: 'desktop',
  personWasTold: async (requestId) => (await whenDesktop).personWasTold(requestId),
  showPanel() {
    void whenDesktop.then((desktop) => desktop.showPanel());
    return true;
  },
  onBusyChange: stayAwake,
};

/** Resolves to null when the data folder already has a host that is to stay. */
async function claimDataFolder(): Promise<Host | null> {
  // Electron keys its single-instance lock on this folder, so there is one app for each data folder.
  const userData = join(dataDir, 'electron');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  prepareApp(userData);
  if (!app.requestSingleInstanceLock()) return null;
  app.on('second-instance', (_event, argv) => argv.includes(BACKGROUND_FLAG) || services.showPanel());

  // Without a working display Electron dies before this, and the CLI can still start the headless host instead.
  await app.whenReady();
  const tryStart = (): Promise<Host | null> => startHost(dataDir, services);
  return (await tryStart()) ?? (isBackgroundLaunch() ? null : takeOver(dataDir, tryStart));
}

async function run(): Promise<void> {
  const host = await claimDataFolder();
  if (!host) return;
  console.log(JSON.stringify({ ready: true }));
  const desktop = new Desktop(host, preferences, appRoot);
  provideDesktop(desktop);
  desktop.greet({ background: isBackgroundLaunch() });
  setImmediate(repairInstall, appRoot, preferences);
  // A signal, a logout and a confirmed Quit all arrive here.
  app.on('before-quit', (event) => {
    event.preventDefault();
    desktop.close();
    void host.stop();
  });
  // Electron's own signal handlers are lost as soon as any library adds a listener and removes it again.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
  // macOS starts no second instance: it activates the first.
  app.on('activate', () => desktop.showPanel());
  await host.stopped;
  desktop.close();
}

async function fail(error: unknown): Promise<void> {
  console.log(JSON.stringify({ error: toErrorBody(error) }));
  // A later launch must start afresh, even while the dialog is still open.
  app.releaseSingleInstanceLock();
  if (!isBackgroundLaunch()) await showStartFailure(error, preferences.t);
  app.exit(1);
}

// Whoever started the app may have stopped reading.
process.stdout.on('error', () => {});
// Electron would show a blocking dialog, and freeze every session behind it. A waiting CLI restarts the host.
process.on('uncaughtException', (error) => {
  console.error(error);
  app.exit(1);
});

run().then(() => app.exit(0), fail);

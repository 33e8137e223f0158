import { SaidError } from '../../contract/errors.ts';
import type { InstallItem } from '../../contract/install.ts';
import { say } from '../../contract/say.ts';
import { Installer } from '../../install/installer.ts';
import { originOf } from '../../install/origin.ts';
import { readLoginShellEnv } from '../../runner/sessions/caller-envs.ts';
import { dataDirOf, type Env } from '../../shared/paths.ts';
import type { DesktopHandlers } from './panel-calls.ts';
import type { Preferences } from './preferences.ts';

function installerFor(appRoot: string, env: Env): Installer {
  return new Installer(originOf(appRoot, process.env), dataDirOf(process.env), env);
}

function throwFailure(items: InstallItem[]): void {
  const reason = items.find(({ state }) => state === 'failed')?.reason;
  if (reason) throw new SaidError(say('install-failed', { cause: reason }));
}

/** The PATH that counts is a new terminal's, so each call asks the login shell. */
export function installCalls(appRoot: string): Pick<DesktopHandlers, 'installStatus' | 'setInstalled'> {
  return {
    installStatus: async () => installerFor(appRoot, await readLoginShellEnv()).status(),
    async setInstalled({ part, installed }) {
      const installer = installerFor(appRoot, await readLoginShellEnv());
      throwFailure(installed ? installer.install([part]).items : installer.uninstall([part]));
      return installer.status();
    },
  };
}

export function repairInstall(appRoot: string, preferences: Preferences): void {
  try {
    const { moved } = installerFor(appRoot, process.env).repair();
    // The login item names the app's path too.
    if (moved && preferences.state.launchAtLogin === 'on') preferences.update({ launchAtLogin: true });
  } catch (error) {
    // Setup shows what is outdated, which is no reason to stop the host.
    console.error(error);
  }
}

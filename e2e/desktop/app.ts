import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { electronFlags, findElectron } from '../../scripts/lib/electron.mjs';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import { type Env, Running } from '../support/processes.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';

export interface LaunchOptions {
  /** Default true: as the CLI starts it, showing nothing. */
  background?: boolean;
  /** The contents of `desktop.json`. `null` leaves the file alone, which in a new world makes a first run. */
  settings?: Record<string, unknown> | null;
  env?: Env;
}

function electronCommand({ background = true }: LaunchOptions = {}): [string, string[]] {
  return [
    findElectron().executable,
    [...electronFlags, PROJECT_ROOT, ...(background ? ['--background'] : [])],
  ];
}

/** Starts the app with nothing attached to it, as a launcher would. */
export function spawnApp(world: World, options: LaunchOptions = {}): Running {
  const [program, args] = electronCommand(options);
  const running = new Running(args, { env: { ...world.env, ...options.env } }, program);
  world.commands.push(running);
  return running;
}

/** The inspector interrupts a busy main process, and may then lose the result. Only for calls that can be repeated. */
function patiently<Result>(call: () => Promise<Result>): Promise<Result> {
  return call().catch((error) =>
    /garbage collected/.test(error.message) ? patiently(call) : Promise.reject(error),
  );
}

/** The real desktop app, running in a world. */
export class App {
  readonly electron: ElectronApplication;
  readonly panel: Page;
  #ending: { code: number | string } | null = null;

  constructor(electron: ElectronApplication, panel: Page) {
    this.electron = electron;
    this.panel = panel;
    electron.process().on('exit', (code, signal) => (this.#ending = { code: code ?? signal }));
  }

  static async launch(world: World, options: LaunchOptions = {}): Promise<App> {
    const { settings = { language: 'en' }, env } = options;
    if (settings) writeFile(`${world.dataDir}/desktop.json`, settings);
    const [executablePath, args] = electronCommand(options);
    const electron = await _electron.launch({ executablePath, args, env: { ...world.env, ...env } });
    const panel = await electron.firstWindow();
    await panel.waitForURL('app://panel/index.html');
    return new App(electron, panel);
  }

  isPanelVisible(): Promise<boolean> {
    return patiently(() =>
      this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible()),
    );
  }

  /** Resolves to the exit code. */
  exited(): Promise<number | string> {
    return until(() => this.#ending).then(({ code }) => code);
  }

  /** As macOS does when the running app is opened again. */
  async openPanel(): Promise<Page> {
    await patiently(() => this.electron.evaluate(({ app }) => app.emit('activate')));
    await until(() => this.isPanelVisible());
    return this.panel;
  }
}

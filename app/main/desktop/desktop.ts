import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, shell } from 'electron';
import type { Method, Results } from '../../contract/api.ts';
import type { DesktopState, PanelEvent } from '../../contract/desktop.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { WatchEvent } from '../../contract/sessions.ts';
import { VERSION } from '../../contract/version.ts';
import type { Caller } from '../../runner/base/host-services.ts';
import type { Host } from '../host.ts';
import { installAppMenu } from './app-menu.ts';
import { ChangesWindows } from './changes-windows.ts';
import { APP_NAME } from './identity.ts';
import { installCalls } from './install-calls.ts';
import { LiveSessions } from './live-sessions.ts';
import { lockedWindows } from './lock-down.ts';
import { Announcer } from './notifications/announcer.ts';
import { type Announcement, noticeOf } from './notifications/notices.ts';
import { Notifier } from './notifications/notifier.ts';
import { answerPanelCalls, type DesktopHandlers } from './panel-calls.ts';
import { PanelWindow } from './panel-window.ts';
import { watchPower } from './power.ts';
import type { Preferences } from './preferences.ts';
import { TrayIcon } from './tray-icon.ts';

/** Joins the host to the tray icon, the panel and the notifications. Electron must be ready. */
export class Desktop {
  readonly #host: Host;
  readonly #preferences: Preferences;
  readonly #tray: TrayIcon;
  readonly #panel: PanelWindow;
  readonly #changes: ChangesWindows;
  readonly #notifier: Notifier;
  readonly #announcer: Announcer;
  readonly #sessions = new LiveSessions((event) => this.#panel.send(event));
  readonly #leaving = new AbortController();
  #firstRun: boolean;
  /** A notification's click that came while the page was loading. */
  #undeliveredOpen: PanelEvent | null = null;

  constructor(host: Host, preferences: Preferences, appRoot: string) {
    this.#host = host;
    this.#preferences = preferences;
    this.#firstRun = !preferences.wereEverSaved;
    const icon = join(appRoot, 'assets', 'icons', '128x128.png');

    this.#tray = new TrayIcon(join(appRoot, 'assets', 'tray'), {
      t: preferences.t,
      onClick: () => this.#panel.toggle(),
      onOpen: () => this.showPanel(),
      onQuit: () => void this.#askToQuit(),
    });
    installAppMenu(preferences.t, {
      onClose: () => this.#changes.closeFocused() || this.#panel.hide(),
      onQuit: () => void this.#askToQuit(),
    });
    const makeWindow = lockedWindows(appRoot);
    this.#changes = new ChangesWindows(makeWindow, icon);
    this.#panel = new PanelWindow(makeWindow, icon, {
      trayBounds: () => this.#tray.bounds,
      onVisibleChange: (visible) => this.#onVisibleChange(visible),
      onSessionEnd: () => app.quit(),
    });
    this.#notifier = new Notifier(icon);
    this.#announcer = new Announcer({
      show: (key, announcement) => this.#announce(key, announcement),
      close: (key) => this.#notifier.close(key),
    });
    answerPanelCalls({
      senderOf: (event) =>
        this.#panel.isSenderOf(event) ? 'panel' : this.#changes.isSenderOf(event) ? 'changes' : null,
      callHost: (method, params) => this.#call(method, params),
      desktop: this.#handlers(appRoot),
    });
    watchPower({ onResume: () => host.wake(), onShutdown: () => app.quit() });
    void this.#call('watch', { scope: 'live' }, async (event) => this.#take(event));
  }

  /** A launch in the background shows nothing, except Setup on the first run. */
  greet({ background }: { background: boolean }): void {
    if (!background || this.#firstRun) void this.#panel.show({ focus: !background });
    if (!this.#firstRun) return;
    try {
      this.#preferences.update({});
    } catch (error) {
      // Setup will open once more, which is no reason to stop the host.
      console.error(error);
    }
  }

  showPanel(): void {
    void this.#panel.show({ focus: true });
  }

  async personWasTold(requestId: string): Promise<boolean> {
    return this.#preferences.notifications && this.#announcer.personWasTold(requestId);
  }

  /** Stops announcing, and takes back the notifications, which would outlive the app and lead nowhere. */
  close(): void {
    this.#leaving.abort();
    this.#notifier.closeAll();
  }

  #call<M extends Method>(
    method: M,
    params: unknown,
    push: Caller<M>['push'] = async () => {},
  ): Promise<Results[M]> {
    return this.#host.call(method, params, { door: 'panel', signal: this.#leaving.signal, push });
  }

  #take(event: WatchEvent): void {
    this.#sessions.take(event);
    this.#changes.take(event);
    this.#tray.update(this.#sessions.activity);
    this.#announcer.take(event);
  }

  async #announce(key: string, announcement: Announcement): Promise<boolean> {
    if (!this.#preferences.notifications || this.#leaving.signal.aborted) return false;
    const requestId = announcement.kind === 'request' ? announcement.request.requestId : null;
    const open: PanelEvent = { type: 'open', id: announcement.session.id, requestId };
    return this.#notifier.show(key, noticeOf(announcement, this.#preferences.t), {
      urgent: requestId !== null,
      onClick: async () => {
        await this.#panel.show({ focus: true });
        this.#undeliveredOpen = this.#panel.send(open) ? null : open;
      },
    });
  }

  get #state(): DesktopState {
    return {
      version: VERSION,
      platform: process.platform,
      ...this.#preferences.state,
      firstRun: this.#firstRun,
      visible: this.#panel.visible,
    };
  }

  #onVisibleChange(visible: boolean): void {
    if (!visible) this.#firstRun = false;
    this.#sessions.setVisible(visible);
    this.#panel.send({ type: 'state', state: this.#state });
  }

  #catchUpPanel(): void {
    this.#panel.startSending();
    this.#sessions.replay();
    this.#panel.send({ type: 'state', state: this.#state });
    if (this.#undeliveredOpen) this.#panel.send(this.#undeliveredOpen);
    this.#undeliveredOpen = null;
  }

  async #askToQuit(): Promise<void> {
    const { t } = this.#preferences;
    const confirmed =
      !this.#host.busy ||
      (await this.#panel.confirm({
        title: APP_NAME,
        message: t('quit.question'),
        detail: t('quit.detail'),
        no: t('quit.cancel'),
        yes: t('quit.confirm'),
      }));
    if (confirmed) app.quit();
  }

  #handlers(appRoot: string): DesktopHandlers {
    return {
      ...installCalls(appRoot),
      ready: (_params, sender) => {
        if (sender === 'panel') this.#catchUpPanel();
        else this.#changes.sendState(this.#state);
        return null;
      },
      updateSettings: (changes) => {
        this.#preferences.update(changes);
        if (!this.#preferences.notifications) this.#notifier.closeAll();
        this.#tray.update(this.#sessions.activity);
        this.#changes.sendState(this.#state);
        return this.#state;
      },
      testNotification: async () => {
        const { t } = this.#preferences;
        const notice = { title: t('notice.test'), body: t('notice.testDetail') };
        return {
          shown: await this.#notifier.show('test', notice, {
            urgent: false,
            onClick: () => this.showPanel(),
          }),
        };
      },
      revealWorktree: async ({ id }) => {
        const { cwd } = await this.#call('snapshot', { id });
        if (!existsSync(cwd)) throw new ExecutorError('worktree-gone', say('nothing-to-reveal', { cwd }));
        // Opening the folder itself would run it, on macOS, if its name ended in `.app`.
        shell.showItemInFolder(cwd);
        return null;
      },
      openChanges: async ({ id }) => {
        this.#changes.open((await this.#call('snapshot', { id })).id);
        return null;
      },
      hidePanel: () => {
        this.#panel.hide();
        return null;
      },
      quitApp: () => this.#askToQuit().then(() => null),
    };
  }
}

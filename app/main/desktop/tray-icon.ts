import { join } from 'node:path';
import { Menu, Tray } from 'electron';
import { APP_NAME } from './identity.ts';
import type { Activity } from './live-sessions.ts';
import type { Box } from './popover.ts';
import type { Translate } from './translations.ts';

export interface TrayDelegate {
  t: Translate;
  onClick(): void;
  onOpen(): void;
  onQuit(): void;
}

/** macOS tints a template and writes the count beside it. Elsewhere the count is part of the picture. */
function imageName({ working, waiting, requests }: Activity): string {
  const state = requests > 0 ? 'needs-you' : working + waiting > 0 ? 'working' : 'idle';
  if (process.platform === 'darwin') return `${state}Template.png`;
  const count = requests === 0 ? '' : `-${requests > 9 ? 'many' : requests}`;
  return `${state}${count}.${process.platform === 'win32' ? 'ico' : 'png'}`;
}

function statusOf({ working, waiting, ready, requests }: Activity, t: Translate): string {
  if (requests > 0) return t('tray.needsYou', { count: requests });
  const facts = [
    ready > 0 && t('tray.ready', { count: ready }),
    working > 0 && t('tray.working', { count: working }),
    waiting > 0 && t('tray.waiting', { count: waiting }),
  ];
  return facts.filter(Boolean).join(' · ') || t('tray.idle');
}

export class TrayIcon {
  readonly #folder: string;
  readonly #delegate: TrayDelegate;
  readonly #tray: Tray;
  #status = '';

  constructor(folder: string, delegate: TrayDelegate) {
    this.#folder = folder;
    this.#delegate = delegate;
    const idle = { working: 0, waiting: 0, ready: 0, requests: 0 };
    this.#tray = new Tray(join(folder, imageName(idle)));
    this.#tray.on('click', () => delegate.onClick());
    if (process.platform === 'darwin') {
      this.#tray.setIgnoreDoubleClickEvents(true);
      // An attached menu would open on a left click too.
      this.#tray.on('right-click', () => this.#tray.popUpContextMenu(this.#menu()));
    }
    this.update(idle);
  }

  get bounds(): Box {
    return this.#tray.getBounds();
  }

  /** Cheap when nothing has changed, as with most snapshots. */
  update(activity: Activity): void {
    const status = statusOf(activity, this.#delegate.t);
    if (status === this.#status) return;
    this.#status = status;
    this.#tray.setImage(join(this.#folder, imageName(activity)));
    this.#tray.setToolTip(`${APP_NAME}: ${status}`);
    if (process.platform !== 'darwin') this.#tray.setContextMenu(this.#menu());
    else
      this.#tray.setTitle(activity.requests > 0 ? `${activity.requests}` : '', {
        fontType: 'monospacedDigit',
      });
  }

  #menu(): Menu {
    const { t, onOpen, onQuit } = this.#delegate;
    return Menu.buildFromTemplate([
      { label: this.#status, enabled: false },
      { type: 'separator' },
      { label: t('menu.open'), click: onOpen },
      { label: t('menu.quit'), click: onQuit },
    ]);
  }
}

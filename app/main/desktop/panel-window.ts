import {
  type BrowserWindow,
  type BrowserWindowConstructorOptions,
  dialog,
  type IpcMainInvokeEvent,
  screen,
} from 'electron';
import type { PanelEvent } from '../../contract/desktop.ts';
import { CHANNELS } from './channels.ts';
import { APP_NAME } from './identity.ts';
import { isSentBy, PAGE, type WindowMaker } from './lock-down.ts';
import { BlurRace, type Box, PANEL_SIZE, placePopover } from './popover.ts';

/** A page that keeps crashing is left down until the person next opens it. */
const CRASH_LOOP = { crashes: 3, withinMs: 10_000 };

// Linux does not say where a tray icon is, and Wayland lets no window place itself.
const IS_POPOVER = process.platform !== 'linux';

const POPOVER: BrowserWindowConstructorOptions = {
  frame: false,
  resizable: false,
  movable: false,
  minimizable: false,
  alwaysOnTop: true,
  skipTaskbar: true,
  // A panel floats over full-screen Spaces, and leaves the person's own app active.
  ...(process.platform === 'darwin' && { type: 'panel', hiddenInMissionControl: true }),
};

export interface PanelWindowDelegate {
  trayBounds(): Box;
  onVisibleChange(visible: boolean): void;
  onSessionEnd(): void;
}

type Confirmation = Record<'title' | 'message' | 'detail' | 'no' | 'yes', string>;

/** The panel's window. It is loaded while hidden and never closed, so that it opens at once. */
export class PanelWindow {
  readonly #delegate: PanelWindowDelegate;
  readonly #window: BrowserWindow;
  readonly #blurRace = new BlurRace(process.platform);
  #loaded: Promise<void>;
  #crashTimes: number[] = [];
  #isListening = false;
  #isAsking = false;
  #visible = false;

  constructor(makeWindow: WindowMaker, icon: string, delegate: PanelWindowDelegate) {
    this.#delegate = delegate;
    const window = makeWindow({
      ...PANEL_SIZE,
      ...(IS_POPOVER ? POPOVER : { icon, minWidth: 360, minHeight: 420 }),
      title: APP_NAME,
      show: false,
      maximizable: false,
      fullscreenable: false,
    });
    this.#window = window;
    window.setContentSize(PANEL_SIZE.width, PANEL_SIZE.height);
    window.on('close', (event) => {
      event.preventDefault();
      this.hide();
    });
    window.on('blur', () => {
      if (IS_POPOVER && this.#visible && !this.#isAsking && this.#blurRace.blurred(performance.now()))
        this.hide();
    });
    window.on('minimize', () => this.#setVisible(false));
    window.on('restore', () => this.#setVisible(window.isVisible()));
    window.on('session-end', () => delegate.onSessionEnd());
    window.webContents.on('render-process-gone', () => this.#recover());
    this.#loaded = this.#load();
  }

  get visible(): boolean {
    return this.#visible;
  }

  isSenderOf(event: IpcMainInvokeEvent): boolean {
    return isSentBy(this.#window, event);
  }

  /** The page has loaded, and takes events from now on. */
  startSending(): void {
    this.#isListening = true;
  }

  /** Returns false if the page is not listening. */
  send(event: PanelEvent): boolean {
    if (!this.#isListening || this.#window.isDestroyed()) return false;
    this.#window.webContents.send(CHANNELS.event, event);
    return true;
  }

  /** `focus` is for when the person has asked for the panel. */
  async show({ focus }: { focus: boolean }): Promise<void> {
    if (this.#crashTimes.length >= CRASH_LOOP.crashes) {
      this.#crashTimes = [];
      this.#loaded = this.#load();
    }
    await this.#loaded;
    if (IS_POPOVER) {
      const icon = this.#delegate.trayBounds();
      this.#window.setBounds(placePopover(icon, screen.getDisplayMatching(icon).workArea));
    }
    this.#blurRace.shown(performance.now());
    this.#setVisible(true);
    if (!focus) return this.#window.showInactive();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
  }

  hide(): void {
    if (this.#isAsking) return;
    this.#setVisible(false);
    this.#window.hide();
  }

  /** A click on the tray icon. It raises an ordinary window that lies under others. */
  toggle(): void {
    if (this.#visible && (IS_POPOVER || this.#window.isFocused())) this.hide();
    else if (this.#blurRace.clickShouldOpen(performance.now())) void this.show({ focus: true });
  }

  /** Asks over the panel: on macOS, a dialog without a parent window would block the whole host. */
  async confirm({ no, yes, ...text }: Confirmation): Promise<boolean> {
    if (this.#isAsking) return false;
    this.#isAsking = true;
    try {
      await this.show({ focus: true });
      const choices = {
        buttons: [no, yes],
        defaultId: 0,
        cancelId: 0,
        noLink: true,
        normalizeAccessKeys: true,
      };
      const { response } = await dialog.showMessageBox(this.#window, {
        type: 'warning',
        ...text,
        ...choices,
      });
      return response === 1;
    } finally {
      this.#isAsking = false;
    }
  }

  #setVisible(visible: boolean): void {
    if (visible === this.#visible) return;
    this.#visible = visible;
    this.#delegate.onVisibleChange(visible);
  }

  #load(): Promise<void> {
    return this.#window.loadURL(PAGE).catch((error: unknown) => console.error(error));
  }

  #recover(): void {
    this.#isListening = false;
    const now = performance.now();
    this.#crashTimes = [...this.#crashTimes.filter((time) => now - time < CRASH_LOOP.withinMs), now];
    if (this.#crashTimes.length >= CRASH_LOOP.crashes) this.hide();
    // Chromium is still taking the old process down while it tells of the crash.
    else this.#loaded = new Promise<void>((resolve) => setImmediate(resolve)).then(() => this.#load());
  }
}

import type { BrowserWindow, IpcMainInvokeEvent } from 'electron';
import type { DesktopState } from '../../contract/desktop.ts';
import type { WatchEvent } from '../../contract/sessions.ts';
import { CHANNELS } from './channels.ts';
import { isSentBy, PAGE, type WindowMaker } from './lock-down.ts';

const SIZE = { width: 1000, height: 720, minWidth: 400, minHeight: 300 };

/** Ordinary, resizable windows, each of which shows one session's changes and can do nothing else. */
export class ChangesWindows {
  readonly #makeWindow: WindowMaker;
  readonly #icon: string;
  readonly #windows = new Map<string, BrowserWindow>();

  constructor(makeWindow: WindowMaker, icon: string) {
    this.#makeWindow = makeWindow;
    this.#icon = icon;
  }

  isSenderOf(event: IpcMainInvokeEvent): boolean {
    return [...this.#windows.values()].some((window) => isSentBy(window, event));
  }

  open(id: string): void {
    const window = this.#windows.get(id) ?? this.#create(id);
    if (window.isMinimized()) window.restore();
    window.show();
  }

  /** Returns false if none of them has the focus. */
  closeFocused(): boolean {
    const focused = [...this.#windows.values()].find((window) => window.isFocused());
    focused?.close();
    return focused !== undefined;
  }

  take(event: WatchEvent): void {
    if (event.type === 'removed') this.#windows.get(event.id)?.close();
    else if (event.type === 'session')
      this.#windows.get(event.session.id)?.webContents.send(CHANNELS.event, event);
  }

  sendState(state: DesktopState): void {
    for (const window of this.#windows.values())
      window.webContents.send(CHANNELS.event, { type: 'state', state: { ...state, visible: true } });
  }

  #create(id: string): BrowserWindow {
    const window = this.#makeWindow({ ...SIZE, icon: this.#icon });
    this.#windows.set(id, window);
    window.on('close', () => this.#windows.delete(id));
    window.webContents.on('render-process-gone', () => window.close());
    window.loadURL(`${PAGE}?${new URLSearchParams({ changes: id })}`).catch(console.error);
    return window;
  }
}

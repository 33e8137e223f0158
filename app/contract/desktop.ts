import * as z from 'zod';
import type { Params, Results } from './api.ts';
import type { ErrorCode } from './errors.ts';
import { INSTALL_PARTS, type InstallReport } from './install.ts';
import type { Message } from './message.ts';
import type { WatchEvent } from './sessions.ts';
import type { PanelMethod } from './traits.ts';

export type Language = 'en' | 'zh-CN';

export const Settings = z.object({
  language: z.enum(['system', 'en', 'zh-CN']).default('system'),
  notifications: z.boolean().default(true),
});
export type Settings = z.infer<typeof Settings>;

export interface DesktopState {
  version: string;
  platform: string;
  /** The setting, with `system` resolved. */
  language: Language;
  settings: Settings;
  launchAtLogin: 'on' | 'off' | 'requires-approval';
  firstRun: boolean;
  visible: boolean;
}

const none = z.strictObject({});

/** What only the desktop app can do, beside the host's API. */
export const DESKTOP_PARAMS = {
  /** The page is listening: it is sent its sessions, and then the state. */
  ready: none,
  updateSettings: z.strictObject({
    language: Settings.shape.language.unwrap().optional(),
    notifications: z.boolean().optional(),
    launchAtLogin: z.boolean().optional(),
  }),
  testNotification: none,
  installStatus: none,
  setInstalled: z.strictObject({ part: z.enum(INSTALL_PARTS), installed: z.boolean() }),
  revealWorktree: z.strictObject({ id: z.string() }),
  /** Opens a session's changes in a window of their own. */
  openChanges: z.strictObject({ id: z.string() }),
  hidePanel: none,
  /** Asks first if the host is busy. */
  quitApp: none,
};

export interface DesktopResults {
  ready: null;
  updateSettings: DesktopState;
  testNotification: { shown: boolean };
  installStatus: InstallReport;
  setInstalled: InstallReport;
  revealWorktree: null;
  openChanges: null;
  hidePanel: null;
  quitApp: null;
}

export type DesktopMethod = keyof typeof DESKTOP_PARAMS;
export type DesktopParams<M extends DesktopMethod> = z.infer<(typeof DESKTOP_PARAMS)[M]>;

export type PanelEvent =
  /** The host's `watch` of live sessions. A hidden panel is sent none: it gets the latest when it is shown. */
  | WatchEvent
  | { type: 'state'; state: DesktopState }
  /** A notification was clicked: show this request's card, or else this session. */
  | { type: 'open'; id: string; requestId: string | null };

export type Reply<Result> = { result: Result } | { error: { code: ErrorCode; said: Message } };

/** `window.executor`, as the preload script exposes it. */
export interface PanelBridge {
  host<M extends PanelMethod>(method: M, params: Params<M>): Promise<Reply<Results[M]>>;
  desktop<M extends DesktopMethod>(method: M, params: DesktopParams<M>): Promise<Reply<DesktopResults[M]>>;
  onEvent(listener: (event: PanelEvent) => void): void;
}

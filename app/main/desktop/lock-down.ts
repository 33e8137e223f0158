// The panel shows an agent's text beside an Allow button, so its page may load our files and do nothing else.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import {
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  type IpcMainInvokeEvent,
  nativeTheme,
  protocol,
  type Session,
  session,
} from 'electron';
import { isInside } from '../../shared/paths.ts';

const PANEL_ORIGIN = 'app://panel';
export const PAGE = `${PANEL_ORIGIN}/index.html`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

/** Only possible before Electron is ready. */
export function registerPanelScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
}

async function serve(folder: string, url: URL): Promise<Response> {
  const path = join(folder, url.pathname);
  const type = CONTENT_TYPES[extname(path)];
  const isOurs = url.host === 'panel' && isInside(folder, path);
  const body = type && isOurs ? await readFile(path).catch(() => null) : null;
  if (!type || !body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: {
      'Content-Type': type,
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    },
  });
}

/** A session that is held in memory, serves `folder`, and grants nothing. */
function createPanelSession(folder: string): Session {
  const panelSession = session.fromPartition('panel');
  panelSession.protocol.handle('app', (request) => serve(folder, new URL(request.url)));
  panelSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  panelSession.setPermissionCheckHandler(() => false);
  panelSession.on('will-download', (event) => event.preventDefault());
  // Without a language, the spell checker downloads no dictionary.
  panelSession.setSpellCheckerLanguages([]);
  return panelSession;
}

function backgroundColor(): string {
  return nativeTheme.shouldUseDarkColors ? '#1c1c1f' : '#f4f4f6';
}

export type WindowMaker = (options: BrowserWindowConstructorOptions) => BrowserWindow;

/** Every window of the app comes from here, so that none is less locked down than another. */
export function lockedWindows(appRoot: string): WindowMaker {
  const webPreferences = {
    session: createPanelSession(join(appRoot, 'dist', 'renderer')),
    preload: join(appRoot, 'dist', 'preload.cjs'),
    contextIsolation: true,
    sandbox: true,
    nodeIntegration: false,
    spellcheck: false,
  };
  nativeTheme.on('updated', () => {
    for (const window of BrowserWindow.getAllWindows()) window.setBackgroundColor(backgroundColor());
  });
  return (options) => {
    const window = new BrowserWindow({ ...options, backgroundColor: backgroundColor(), webPreferences });
    // The menu is there for its shortcuts alone.
    window.setMenuBarVisibility(false);
    window.webContents.on('will-frame-navigate', (event) => event.preventDefault());
    window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
    return window;
  };
}

/** Whether a call comes from the top frame of this window, showing our own page. */
export function isSentBy(window: BrowserWindow, { senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame === window.webContents.mainFrame && senderFrame.origin === PANEL_ORIGIN;
}

import type { DesktopState, PanelEvent } from '../../contract/desktop.ts';
import { saidOf } from '../../contract/errors.ts';
import { isLive, isStuck, placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { setLanguage } from '../i18n/translate.ts';
import { callDesktop, onPanelEvent } from './bridge.ts';
import { openSession, showCard, usePanel } from './store.ts';

/** `session` is null for one that was removed. */
function applySession(id: string, session: SessionSnapshot | null): void {
  const { sessions: before, history, openedId } = usePanel.getState();
  const sessions = new Map(before);
  if (session) sessions.set(id, session);
  else sessions.delete(id);
  for (const other of sessions.values())
    if (!isLive(other) && other.id !== openedId) sessions.delete(other.id);
  usePanel.setState({ sessions, history: session && isLive(session) ? history : history + 1 });
}

function followNotification({ id, requestId }: Extract<PanelEvent, { type: 'open' }>): void {
  const session = usePanel.getState().sessions.get(id);
  if (requestId && session?.requests.some((request) => request.requestId === requestId)) showCard(requestId);
  else if (session && (isStuck(session) || placeOf(session) === 'ready')) showCard(id);
  else openSession(id);
}

export function applyDesktopState(desktop: DesktopState): void {
  const { desktop: before, tab, sessions } = usePanel.getState();
  setLanguage(desktop.language);
  document.documentElement.lang = desktop.language;
  usePanel.setState({ desktop, tab: tab ?? (desktop.firstRun ? 'setup' : 'now') });
  // A page that comes back from a crash has a view already, and stays on it.
  const justShown = desktop.visible && (before ? !before.visible : !tab);
  // Whoever clicks a tray icon that shows a count wants the cards, wherever they left the panel.
  if (justShown && [...sessions.values()].some(({ requests }) => requests.length > 0))
    usePanel.setState({ tab: 'now', openedId: null });
}

function receive(event: PanelEvent): void {
  if (event.type === 'state') applyDesktopState(event.state);
  else if (event.type === 'session') applySession(event.session.id, event.session);
  else if (event.type === 'removed') applySession(event.id, null);
  else if (event.type === 'open') followNotification(event);
}

/** Keeps the store in step with the host for as long as the page lives. */
export function mirrorHost(): void {
  onPanelEvent(receive);
  callDesktop('ready', {}).catch((error) => usePanel.setState({ failure: saidOf(error) }));
}

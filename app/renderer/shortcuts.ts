import { callDesktop } from './state/bridge.ts';
import { closeSession, showTab, type Tab, usePanel } from './state/store.ts';

const TAB_OF_KEY: Record<string, Tab> = { 1: 'now', 2: 'recent', f: 'recent', 3: 'setup', ',': 'setup' };

/** Shortcuts only move around. None answers a request, so no stray keystroke can. */
export function listenForShortcuts(): void {
  window.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key === 'Escape') {
      const field = event.target instanceof HTMLTextAreaElement ? event.target : null;
      const card = field?.closest<HTMLElement>('article[tabindex]');
      // From a field, it goes one step out, and no further.
      if (card) card.focus({ preventScroll: true });
      else if (field?.value) field.blur();
      else if (usePanel.getState().openedId) closeSession();
      else void callDesktop('hidePanel', {});
      return;
    }
    const command = usePanel.getState().desktop?.platform === 'darwin' ? event.metaKey : event.ctrlKey;
    const tab = command && !event.altKey ? TAB_OF_KEY[event.key] : undefined;
    if (!tab) return;
    event.preventDefault();
    showTab(tab, event.key === 'f' ? 'search' : `tab-${tab}`);
  });
}

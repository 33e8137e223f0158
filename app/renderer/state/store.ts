import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { DesktopState } from '../../contract/desktop.ts';
import type { Message } from '../../contract/message.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';

export type Tab = 'now' | 'recent' | 'setup';
export type Part = 'timeline' | 'reply' | 'changes' | 'verify';

interface PanelState {
  desktop: DesktopState | null;
  /** Why the panel could not start. */
  failure: Message | null;
  /** The live sessions, and the opened one even if it has ended. */
  sessions: ReadonlyMap<string, SessionSnapshot>;
  /** Goes up when a session ends, is verified or is removed, so that lists of past work load again. */
  history: number;
  /** Null until the host has said whether this is the first run. */
  tab: Tab | null;
  openedId: string | null;
  /** Of the opened session. */
  part: Part;
  /** Goes up with each change of view, after which every card is new to the eye. */
  jumps: number;
}

// A crashed page is reloaded in the same window, whose session storage (memory only) outlives it.
export const usePanel = create<PanelState>()(
  persist(
    (): PanelState => ({
      desktop: null,
      failure: null,
      sessions: new Map(),
      history: 0,
      tab: null,
      openedId: null,
      part: 'timeline',
      jumps: 0,
    }),
    {
      name: 'view',
      storage: createJSONStorage(() => sessionStorage),
      partialize: ({ tab, openedId, part }) => ({ tab, openedId, part }),
    },
  ),
);

export function useVisible(): boolean {
  return usePanel((state) => state.desktop?.visible ?? false);
}

/** Changes the view, and keeps the keyboard's place by focusing the first of `focusIds` that exists in it. */
function navigate(change: Partial<PanelState>, ...focusIds: string[]): void {
  flushSync(() => usePanel.setState(({ jumps }) => ({ ...change, jumps: jumps + 1 })));
  focusIds
    .map((id) => document.getElementById(id))
    .find(Boolean)
    ?.focus();
}

export function showTab(tab: Tab, focusId = `tab-${tab}`): void {
  navigate({ tab, openedId: null }, focusId);
}

export function showCard(cardId: string): void {
  navigate({ tab: 'now', openedId: null }, `card-${cardId}`);
  document.getElementById(`card-${cardId}`)?.scrollIntoView({ block: 'nearest' });
}

/** What had the focus before a session was opened. Its card may have gone since. */
let opener: Element | null = null;

export function openSession(id: string, part: Part = 'timeline'): void {
  opener = document.activeElement;
  navigate({ openedId: id, part }, 'back');
}

export function closeSession(): void {
  const { openedId, tab } = usePanel.getState();
  navigate({ openedId: null }, `open-${openedId}`, `card-${openedId}`, `tab-${tab}`);
  if (opener instanceof HTMLElement && opener.isConnected) opener.focus();
}

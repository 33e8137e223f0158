import { useEffect } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { callHost } from './bridge.ts';
import { useVisible } from './store.ts';

const AGAIN_MS = 3000;

/** The rows of a list are looked at one after another: each look runs git. */
let rows: Promise<unknown> = Promise.resolve();

/**
 * Nothing tells the host of an edit by hand, so a verdict on screen has it look. A change comes as a snapshot.
 * `once` is for a row of a list; otherwise it goes on for as long as the verdict is shown.
 */
export function useRecheck({ id, verify }: SessionSnapshot, how: 'once' | 'always'): void {
  const isShown = useVisible() && verify !== null;
  useEffect(() => {
    if (!isShown) return;
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function look(): Promise<void> {
      // It fails only for a session that has just been removed.
      if (wanted) await callHost('recheck', { id }).catch(() => {});
      if (wanted && how === 'always') timer = setTimeout(look, AGAIN_MS);
    }
    if (how === 'once') rows = rows.then(look);
    else void look();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [id, isShown, how]);
}

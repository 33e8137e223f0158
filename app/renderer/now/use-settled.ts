import { type RefObject, useEffect, useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { usePanel, useVisible } from '../state/store.ts';

/** Longer than the gap in a double click, and than the time it takes to stop a hand that is already moving. */
const SETTLE_MS = 600;

/**
 * False for a moment after a card appears or moves, when a press on it was probably meant for something else.
 * The person's own scrolling or typing is no move.
 */
export function useSettled(card: RefObject<HTMLElement | null>): boolean {
  const visible = useVisible();
  const jumps = usePanel((state) => state.jumps);
  const [moves, setMoves] = useState(0);
  const [settledAt, setSettledAt] = useState<string | null>(null);
  const moment = `${jumps}:${moves}`;

  useEffect(() => {
    if (!visible) return setSettledAt(null);
    const timer = setTimeout(() => setSettledAt(moment), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [moment, visible]);

  useLayoutEffect(() => {
    const element = card.current;
    const page = element?.closest('.page');
    const scroller = page?.parentElement;
    if (!visible || !element || !page || !scroller) return;
    const measure = (): string => `${element.getBoundingClientRect().top}:${element.offsetHeight}`;
    let place = measure();
    let pageHeight = page.clientHeight;
    const onLayout = (): void => {
      const before = place;
      [place, pageHeight] = [measure(), page.clientHeight];
      if (place !== before) flushSync(() => setMoves((count) => count + 1));
    };
    // A page that shrinks scrolls by itself.
    const onScroll = (): void => {
      if (page.clientHeight === pageHeight) place = measure();
      else onLayout();
    };
    const onTyping = (): void => {
      [place, pageHeight] = [measure(), page.clientHeight];
    };
    const resizes = new ResizeObserver(onLayout);
    resizes.observe(page);
    // One card can leave as another of the same height comes, which moves this one and resizes nothing.
    const arrivals = new MutationObserver(onLayout);
    arrivals.observe(element.parentElement ?? page, { childList: true });
    scroller.addEventListener('scroll', onScroll);
    element.addEventListener('input', onTyping);
    return () => {
      element.removeEventListener('input', onTyping);
      resizes.disconnect();
      arrivals.disconnect();
      scroller.removeEventListener('scroll', onScroll);
    };
  }, [card, visible]);

  return visible && settledAt === moment;
}

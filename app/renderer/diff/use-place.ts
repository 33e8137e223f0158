import { type RefObject, useLayoutEffect } from 'react';

const places = new Map<string, { place: string; offset: number }>();

/** Returns a diff to where it was being read. A stretch's name outlasts its height, which is a guess until drawn. */
export function usePlace(key: string, sheet: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const scroller = sheet.current;
    if (!scroller) return;
    const stretches = (): HTMLElement[] => [...scroller.querySelectorAll<HTMLElement>('[data-place]')];
    const offsetOf = (stretch: HTMLElement): number =>
      stretch.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

    const saved = places.get(key);
    const target = saved && stretches().find(({ dataset }) => dataset.place === saved.place);
    if (target) scroller.scrollTop += offsetOf(target) - saved.offset;

    return () => {
      const top = stretches().find((stretch) => offsetOf(stretch) + stretch.offsetHeight > 0);
      if (top?.dataset.place) places.set(key, { place: top.dataset.place, offset: offsetOf(top) });
    };
  }, [key, sheet]);
}

import { type RefObject, useLayoutEffect, useState } from 'react';

export const LINE_HEIGHT = 18;

/** Whether a part of a diff or a page is on screen or about to be. `height` is what it had when it left, else 0. */
export function useNear(part: RefObject<HTMLElement | null>): { isNear: boolean; height: number } {
  const [state, setState] = useState({ isNear: false, height: 0 });
  useLayoutEffect(() => {
    const element = part.current;
    if (!element) return;
    const nearness = new IntersectionObserver(
      (entries) => {
        const isNear = entries.at(-1)?.isIntersecting ?? false;
        const height = element.offsetHeight;
        setState((before) => (before.isNear === isNear ? before : { isNear, height }));
      },
      { root: element.closest('.diff, .scroller'), rootMargin: '400px' },
    );
    nearness.observe(element);
    return () => nearness.disconnect();
  }, [part]);
  return state;
}

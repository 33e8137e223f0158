import type { Page } from '@playwright/test';

/** The function that it returns gives what the page has drawn, timed and animated since. */
export async function recordActivity(panel: Page): Promise<() => Promise<unknown[]>> {
  await panel.evaluate(() => {
    window.activity = [];
    new MutationObserver(() => window.activity.push('drew')).observe(document.body, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    });
    const setTimer = window.setTimeout;
    window.setTimeout = (...args) => window.activity.push('timer') && setTimer(...args);
    // Long enough for a clock that was left running to tick.
    window.aWhile = new Promise((resolve) => setTimer(resolve, 1500));
  });
  return () =>
    panel.evaluate(() => window.aWhile.then(() => [...window.activity, ...document.getAnimations()]));
}

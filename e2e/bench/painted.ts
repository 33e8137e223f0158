import type { Page } from '@playwright/test';
import { percentile } from './measure.ts';

/** Arms the page. The function that it returns gives the time of the first frame with `selector`, or once shown. */
export async function whenPainted(panel: Page, selector: string | null): Promise<() => Promise<number>> {
  await panel.evaluate((selector) => {
    window.painted = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${selector} was not painted`)), 30_000);
      const afterFrame = () => requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      if (!selector) return window.executor.onEvent((event) => event.state?.visible && afterFrame());
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)?.checkVisibility({ visibilityProperty: true })) return;
        observer.disconnect();
        afterFrame();
      });
      observer.observe(document.body, { childList: true, subtree: true, attributes: true });
    });
  }, selector);
  return () => panel.evaluate(() => window.painted);
}

export async function clickToPainted(panel: Page, target: string, shown: string): Promise<number> {
  await panel.waitForSelector(target);
  const painted = await whenPainted(panel, shown);
  const start = await panel.evaluate((target) => {
    const at = Date.now();
    document.querySelector(target).click();
    return at;
  }, target);
  return (await painted()) - start;
}

/** The p95 time between frames while the list moves 120 pixels a frame. */
export async function scrollFrames(panel: Page, name: string, direction: number): Promise<number> {
  const gaps = await panel.getByRole('group', { name, exact: true }).evaluate(async (list, direction) => {
    const times = [];
    while (times.length < 240) {
      list.scrollBy(0, 120 * direction);
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  }, direction);
  return percentile(gaps, 0.95);
}

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Step } from '../simulators/zcode/script.ts';
import type { World } from '../support/world.ts';

/** A command that ZCode asks about, and that never runs. */
export function command(text: string): Step {
  return { bash: text, ask: true, inert: true };
}

export const QUESTIONS: Step = {
  questions: [
    { question: 'Which database?', header: 'Storage', options: ['Postgres', 'SQLite'] },
    { question: 'Which checks?', multiSelect: true, options: ['Lint', 'Types, strict', 'Tests'] },
    { question: 'Which port?', options: ['80', '443'] },
  ],
};

/** Scripts a turn for each title. `dispatch` sends the title as its message, which picks the turn. */
export function scriptTurns(world: World, turns: Record<string, Step[]>): void {
  world.zcode.script({ turns: Object.entries(turns).map(([match, steps]) => ({ match, steps })) });
}

/** Starts a session in a worktree of its own, named after its title. */
export async function dispatch(world: World, title: string, ...flags: string[]): Promise<string> {
  const id = await world.newSession(world.addWorktree(title.replace(/\W+/g, '-')), '--title', title);
  await world.json(['send', id, title, ...flags]);
  return id;
}

export function card(panel: Page, name: string | RegExp): Locator {
  return panel.getByRole('article', { name, exact: true });
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole('button', { name, exact: true });
}

export function showTab(panel: Page, name: string): Promise<void> {
  return panel.getByRole('tab', { name }).click();
}

export async function openSession(panel: Page, title: string): Promise<void> {
  await showTab(panel, 'Recent');
  await panel.getByRole('button', { name: title }).click();
}

/** Reaches a control with the Tab key alone. */
export async function tabTo(target: Locator): Promise<void> {
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press('Tab');
  }
  throw new Error(`Tab never reaches ${target}`);
}

export async function pressByKeyboard(target: Locator, key = 'Enter'): Promise<void> {
  await tabTo(target);
  await expect(target).toBeEnabled();
  await target.page().keyboard.press(key);
}

/** Presses `key` in a scrolling area until `target` is on screen, and returns the most elements the page held. */
export async function scrollUntil(area: Locator, key: string, target: Locator): Promise<number> {
  let mostElements = 0;
  await expect(async () => {
    await area.press(key);
    mostElements = Math.max(mostElements, await area.page().locator('*').count());
    await expect(target).toBeInViewport({ timeout: 300 });
  }).toPass({ intervals: [0], timeout: 180_000 });
  return mostElements;
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs all of axe's rules on what is shown now, in light and in dark. `PANEL_PICTURES` names a folder for pictures. */
export async function expectAccessible(panel: Page, view: string): Promise<void> {
  await panel.evaluate(`window.axe || (() => { ${AXE} })(); null`);
  for (const colorScheme of ['light', 'dark'] as const) {
    await panel.emulateMedia({ colorScheme });
    if (process.env.PANEL_PICTURES)
      await panel.screenshot({ path: `${process.env.PANEL_PICTURES}/${view}-${colorScheme}.png` });
    const violations = await panel.evaluate(async () =>
      (await window.axe.run({ preload: false })).violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      ),
    );
    expect.soft(violations, `${view}, ${colorScheme}`).toEqual([]);
  }
}

/** The text of the first element of a kind that is wholly in a scrolling area's view, once that has come to rest. */
export async function topOf(area: Locator, selector: string): Promise<string> {
  const read = () =>
    area.evaluate(async (scroller, selector) => {
      await new Promise((resolve) => setTimeout(resolve, 150));
      const { top } = scroller.getBoundingClientRect();
      return [...scroller.querySelectorAll(selector)].find((row) => row.getBoundingClientRect().top >= top)
        ?.textContent;
    }, selector);
  for (let [before, now] = [null, await read()]; ; [before, now] = [now, await read()])
    if (now && now === before) return now;
}

/** Runs a task whose title picks its turns. By default its check wants `src/a.txt` to hold 42. */
export async function runTask(
  world: World,
  title: string,
  { header = '', flags = [] } = {},
): Promise<string> {
  const check = 'grep -qx 42 src/a.txt || { echo "expected 42, got $(cat src/a.txt)"; exit 1; }';
  const input = `---\nscope: ["src/**", "package.json"]\nchecks: [${JSON.stringify(check)}]\n${header}---\n# ${title}\n`;
  const { json, stderr } = await world.run(['run', '-', '--json', ...flags], { input, cwd: world.repo });
  expect(json?.id, stderr).toBeTruthy();
  return json.id;
}

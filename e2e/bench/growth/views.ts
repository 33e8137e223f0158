import type { Page } from '@playwright/test';
import { App } from '../../desktop/app.ts';
import { type Row, row } from '../measure.ts';
import { onDesktop } from '../on-desktop.ts';
import { clickToPainted, scrollFrames } from '../painted.ts';
import type { Case } from './compare.ts';

const FRAME_MS = 1000 / 60;

/** Clicks `click`, and times until `shown` is painted. With no name it only leads to the next. */
export interface View {
  name?: string;
  click: string;
  shown: string;
  /** The label of a list to scroll once it is shown, and which way. */
  scroll?: [string, 1 | -1];
}

export const RECENT: View = { click: '#tab-recent', shown: '.session-row' };
export const SESSION: View = { click: '.session-row', shown: '.session-top' };
export const CHANGES: View = {
  name: 'Changes',
  click: '#tab-changes',
  shown: '.diff-line',
  scroll: ['Changes', 1],
};

async function walk(panel: Page, views: View[]): Promise<{ ms: number; frame?: number }[]> {
  const times = [];
  for (const { click, shown, scroll } of views) {
    const ms = await clickToPainted(panel, click, shown);
    times.push({ ms, frame: scroll && (await scrollFrames(panel, ...scroll)) });
  }
  return times;
}

/** Each view as it is first opened in a new app, with nothing cached. It leaves no host running. */
export function compareViews(size: string, cases: Case[], views: View[]): AsyncGenerator<Row> {
  return onDesktop(async function* ({ env }) {
    const walks = [];
    for (const { world } of cases) {
      await world.json(['quit']);
      const app = await App.launch(world, { env });
      walks.push(await walk(await app.openPanel(), views));
      await world.json(['quit']);
      await app.exited();
    }
    for (const [index, { name }] of views.entries()) {
      const [large, usual] = walks.map((times) => times[index]);
      if (name) yield row(`${size}: ${name} painted`, large.ms, usual.ms, 'a tenth', 10);
      if (large.frame)
        yield row(`${size}: a frame of scrolling ${name} (p95)`, large.frame, FRAME_MS, '60 Hz', null);
    }
  });
}

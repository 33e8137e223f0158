import { setTimeout as sleep } from 'node:timers/promises';
import { App } from '../desktop/app.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { recordActivity } from '../desktop/page-activity.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import { benchWorld, countRow, type Group, median, row, unitOf } from './measure.ts';
import { onDesktop } from './on-desktop.ts';
import { whenPainted } from './painted.ts';

const ROUNDS = 7;
const CARD = 'article[id^="card-"]';

async function workWhileHidden({ panel }: App, world: World, id: string): Promise<number> {
  world.zcode.steps({ hold: 'hidden' }, { flood: 400, perSecond: 200 });
  await world.json(['send', id, 'go']);
  await world.zcode.held('hidden');
  await panel.waitForSelector('.page article');
  await panel.evaluate(() => window.executor.desktop('hidePanel', {}));
  await panel.waitForSelector('[data-hidden]', { state: 'attached' });
  const activity = await recordActivity(panel);
  world.zcode.release('hidden');
  await world.json(['follow', id]);
  return (await activity()).length;
}

async function* responsiveness(desktop: Desktop) {
  const world = await benchWorld({ env: desktop.env, config: { review: { enabled: false } } });
  const app = await App.launch(world);
  await sleep(2000);
  const unit = unitOf(world);
  const clicks = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(1000);
    const painted = await whenPainted(app.panel, null);
    // This includes starting xdotool.
    const start = Date.now();
    void desktop.clickTray();
    clicks.push((await painted()) - start);
    await sleep(300);
    await app.panel.evaluate(() => window.executor.desktop('hidePanel', {}));
  }
  yield row('Tray click → panel painted', median(clicks), unit, 'U', 4);

  await app.openPanel();
  const id = await world.newSession();
  const painted = [];
  world.zcode.steps({ waitMs: 500 }, { bash: 'true', ask: true });
  for (let round = 0; round < ROUNDS; round++) {
    const cardPainted = await whenPainted(app.panel, CARD);
    await world.json(['send', id, 'go']);
    painted.push(await cardPainted());
    await world.json(['cancel', id]);
    await until(async () => (await app.panel.locator(CARD).count()) === 0);
  }
  const asked = world.zcode
    .records('out')
    .filter(({ frame }) => frame.method === 'interaction/requestPermission');
  yield row('Request → card painted', median(painted.map((at, round) => at - asked[round].at)), unit, 'U', 4);
  yield countRow(
    'Renders and timers in a hidden panel, while a turn streams',
    await workWhileHidden(app, world, id),
    'times',
    0,
  );
}

export const panel: Group = () => onDesktop(responsiveness);

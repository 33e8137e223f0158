import { join } from 'node:path';
import { expect, test } from './fixture.ts';
import { button, card, expectAccessible, runTask, scriptTurns, showTab } from './panel-helpers.ts';

test.use({ worldOptions: { config: {}, files: { 'src/a.txt': '41\n' } } });

const LONG = '把发票列表的分页、排序和筛选条件全部放进查询参数里，并补上最后一页为空时的测试';

/** No English sentence and no raw code outside the agent's and the user's own text, and nothing wider than the panel. */
async function expectChinese(panel, view) {
  const { text, overflows } = await panel.evaluate(() => {
    const copy = document.body.cloneNode(true);
    for (const own of copy.querySelectorAll('pre, code, .sent, .diff-line, .brand')) own.remove();
    const overflows = [...document.querySelectorAll('.card *, .bar *, .session-foot *')].some(
      (element) => element.getBoundingClientRect().right > innerWidth && !element.closest('.clip'),
    );
    return { text: copy.textContent.replace(/grep -qx.*?exit 1; }|\S*\/\S*/g, ''), overflows };
  });
  expect.soft(text.match(/[a-z]{2,} [a-z]{2,} [a-z]{2,}|check-failed|outside-\w+/g), view).toBeNull();
  expect.soft(overflows, view).toBe(false);
  await expectAccessible(panel, `zh-${view}`);
}

test('cards, errors, a verdict, Setup and notifications are in Chinese', { tag: '@linux' }, async ({
  launch,
  world,
  desktop,
}) => {
  test.slow();
  const lines = Array.from({ length: 3000 }, (_, n) => `const 第${n + 1}行 = '发票';\n`).join('');
  scriptTurns(world, {
    成功: [
      { write: 'src/a.txt', content: '42\n' },
      { write: 'src/发票列表的分页与排序以及筛选条件.ts', content: lines },
      { say: '已完成。' },
    ],
    失败: [{ write: 'src/a.txt', content: '40\n' }],
    越界: [{ write: '/elsewhere/a.txt', content: '越界', inert: true }],
  });
  const panel = await (await launch({ settings: { language: 'zh-CN' } })).openPanel();
  await runTask(world, `成功：${LONG}`);
  const ready = card(panel, /^可以合入 main/);
  await expect(button(ready, '合入…')).toBeEnabled();
  expect(await desktop.dismissNotifications()).toMatchObject({
    title: '可以合入',
    body: `成功：${LONG}\n改动了 2 个文件`,
  });

  world.write(join(world.repo, 'src/a.txt'), 'mine\n');
  await button(ready, '合入…').click();
  await button(ready, '合入 main').click();
  await expect(ready.getByRole('alert')).toContainText('src/a.txt');
  await expectChinese(panel, 'ready');
  await button(ready, '取消').click();
  await expect(ready.getByRole('alert')).toBeHidden();
  await ready.getByRole('button', { name: /^2 个文件/ }).click();
  await expect(panel.locator('[data-syntax]').first()).toBeVisible();
  await expectChinese(panel, 'changes');
  await showTab(panel, '时间线');
  await expect(panel.getByText('已完成。')).toBeAttached();
  await expectChinese(panel, 'timeline');
  await button(panel, '返回').click();

  await runTask(world, `失败：${LONG}`, { flags: ['--rounds', '1'] });
  await expect(card(panel, /^验收未通过/)).toBeVisible();
  await runTask(world, `越界：${LONG}`);
  await expect(button(card(panel, /^新建文件/), '允许一次')).toBeEnabled();
  await panel.locator('.scroller').evaluate((list) => list.scrollTo(0, 0));
  await expectChinese(panel, 'now');
  await card(panel, /^验收未通过/)
    .getByRole('button', { name: /^验收未通过/ })
    .click();
  await expectChinese(panel, 'verdict');
  await button(panel, '返回').click();

  await showTab(panel, '最近');
  await expect(panel.locator('.session-row')).toHaveCount(3);
  await expectChinese(panel, 'recent');
  await showTab(panel, '设置');
  await expect(button(panel, '重新检查')).toBeEnabled();
  await panel.setViewportSize({ width: 400, height: 1200 });
  await expectChinese(panel, 'setup');
});

import { expect, test } from './fixture.ts';
import {
  button,
  card,
  command,
  dispatch,
  expectAccessible,
  openSession,
  QUESTIONS,
  scriptTurns,
  showTab,
} from './panel-helpers.ts';

const MARKDOWN =
  '### Done\n\n- [x] `code`\n- **bold**\n\n> quoted\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n```\nblock\n```';

test('axe finds nothing in any kind of card', async ({ app, world }) => {
  test.slow();
  const panel = await app.openPanel();
  // axe judges the contrast only of what is on screen.
  await panel.setViewportSize({ width: 400, height: 2400 });
  await expect(panel.getByText('Nothing is running')).toBeVisible();
  await expectAccessible(panel, 'idle');

  const edit = { edit: 'src/app.ts', old: '41', new: '42' };
  const big = { write: '/elsewhere/big.txt', content: 'line\n'.repeat(400), inert: true };
  scriptTurns(world, {
    Asks: [{ parallel: [command('make all && '.repeat(100)), edit, big, QUESTIONS] }],
    Works: [
      { todos: [{ content: 'Test', status: 'in_progress' }] },
      { say: 'Working.' },
      { hold: 'working' },
    ],
    Dies: [{ die: 1 }],
  });
  for (const title of ['Asks', 'Works', 'Dies']) await dispatch(world, title);
  await dispatch(world, 'Tonight', '--offpeak');
  await expect(panel.getByRole('status')).toHaveText('5 items need you');
  await expect(button(panel, 'Resume')).toBeEnabled();
  await panel.getByRole('checkbox', { name: 'Lint' }).check();
  await expectAccessible(panel, 'cards');

  await button(card(panel, 'Works'), 'Steer').click();
  await button(card(panel, 'Asks'), 'Stop').click();
  await expectAccessible(panel, 'prompts');
});

test('axe finds nothing in Recent, a session or Setup', async ({ app, world }) => {
  test.slow();
  scriptTurns(world, { Work: [{ edit: 'src/app.ts', old: '41', new: '42' }, { say: MARKDOWN }] });
  const task = '---\nscope: ["docs/**"]\nchecks: ["node -v", "node --no-such-flag"]\n---\n';
  const id = await dispatch(world, 'Work', '--task', world.write('../T-1.md', task));
  const panel = await app.openPanel();
  await button(panel, 'Allow once').click();
  await world.json(['follow', id]);
  await world.run(['verify', id]);

  async function check(tab, loaded) {
    await showTab(panel, tab);
    await expect(panel.getByRole('tabpanel').getByText(loaded, { exact: true })).toBeVisible();
    await expectAccessible(panel, tab);
  }
  await check('Setup', 'Check again');
  await check('Recent', 'Verify failed');
  await openSession(panel, 'Work');
  await check('Timeline', 'bold');
  await check('Reply', 'bold');
  await check('Changes', 'export const answer = 42;');
  await check('Verify', 'Verify again');
});

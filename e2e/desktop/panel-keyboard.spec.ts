import { expect, test } from './fixture.ts';
import {
  button,
  card,
  command,
  dispatch,
  pressByKeyboard,
  QUESTIONS,
  scriptTurns,
  tabTo,
} from './panel-helpers.ts';

test('single, multiple and free-text answers', async ({ app, world }) => {
  scriptTurns(world, { Ask: [QUESTIONS] });
  await dispatch(world, 'Ask');
  const panel = await app.openPanel();
  const question = (name) => panel.getByRole('group', { name });

  await pressByKeyboard(panel.getByRole('radio', { name: 'Postgres' }), 'ArrowDown');
  await pressByKeyboard(panel.getByRole('checkbox', { name: 'Lint' }), 'Space');
  await pressByKeyboard(panel.getByRole('checkbox', { name: 'Types, strict' }), 'Space');
  await tabTo(question('Which checks?').getByRole('textbox'));
  await panel.keyboard.type('Docs\n');
  await expect(panel.getByText('2 of 3 answered')).toBeVisible();
  await pressByKeyboard(panel.getByRole('radio', { name: '80' }), 'Space');
  await tabTo(question('Which port?').getByRole('textbox'));
  await panel.keyboard.type('any free one\n');

  await expect
    .poll(() => world.zcode.records('answer').map(({ answers }) => answers))
    .toEqual([
      {
        'Which database?': 'SQLite',
        'Which checks?': 'Lint, Types, strict, Docs',
        'Which port?': 'any free one',
      },
    ]);
});

test('allow, steer and stop', async ({ app, world }) => {
  scriptTurns(world, { Work: [command('make'), { awaitSteer: 'in-time' }, { hold: 'forever' }] });
  const id = await dispatch(world, 'Work');
  const panel = await app.openPanel();
  const work = card(panel, 'Work');

  await pressByKeyboard(button(panel, 'Allow once'));
  await world.zcode.held('steer');
  await pressByKeyboard(button(work, 'Steer'));
  await panel.keyboard.type('Use tabs');
  await panel.keyboard.press('Shift+Enter');
  await panel.keyboard.type('everywhere\n');
  await expect(button(work, 'Steer')).toBeFocused();
  await expect
    .poll(() => world.zcode.records('steer').map(({ text }) => text))
    .toEqual(['Use tabs\neverywhere']);

  await pressByKeyboard(button(work, 'Stop'));
  await expect(button(work, 'Keep running')).toBeFocused();
  await panel.keyboard.press('Escape');
  await expect(button(work, 'Stop')).toBeFocused();
  await panel.keyboard.press('Enter');
  await pressByKeyboard(button(work, 'Stop'));

  await expect(panel.getByRole('button', { name: /Work.*Cancelled/ })).toBeVisible();
  expect((await world.json(['status', id])).last.outcome).toBe('cancelled');
});

test('a follow-up, and the way back out', async ({ app, world }) => {
  scriptTurns(world, {
    'Now the docs': [{ say: 'The docs are written.' }],
    Work: [{ say: 'The code is written.' }],
  });
  await dispatch(world, 'Work', '--wait');
  const panel = await app.openPanel();
  const row = panel.getByRole('button', { name: /^Work/ });

  await pressByKeyboard(panel.getByRole('tab', { name: 'Now' }), 'ArrowRight');
  await expect(panel.getByRole('searchbox')).toBeVisible();
  await pressByKeyboard(row);
  await tabTo(panel.getByRole('textbox', { name: 'Send a follow-up' }));
  await panel.keyboard.type('Now the docs\n');

  await expect(panel.getByRole('group', { name: 'Timeline' })).toContainText(
    /code is written.*Now the docs.*docs are written/s,
  );
  await expect(panel.getByRole('textbox')).toHaveValue('');
  await panel.keyboard.press('Escape');
  await expect(row).toBeFocused();
  await panel.keyboard.press('Escape');
  await expect.poll(() => app.isPanelVisible()).toBe(false);
});

test('an off-peak task shows its place and the day’s use, and can be cancelled', async ({ app, world }) => {
  world.offpeak.settings.allowance = 1;
  await dispatch(world, 'Tonight', '--offpeak');
  const panel = await app.openPanel();
  const ticket = card(panel, 'Tonight');

  await expect(ticket).toContainText(/No\. \d+ in the queue/);
  await expect(panel.getByText(/1 of about 3 tickets used today · Next ticket at/)).toBeVisible();
  await expect(panel.getByText(/reviews use plan quota.*awake/)).toBeVisible();
  await pressByKeyboard(button(ticket, 'Cancel'));
  await expect(button(ticket, 'Keep waiting')).toBeFocused();
  await pressByKeyboard(button(ticket, 'Cancel task'));

  await expect(ticket).toBeHidden();
  await expect.poll(() => world.offpeak.tickets.map(({ state }) => state)).toEqual(['settled']);
  await pressByKeyboard(panel.getByRole('button', { name: /^Tonight/ }));
  await expect(panel.getByRole('textbox', { name: 'uses plan quota' })).toBeVisible();
});

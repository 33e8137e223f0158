// Nothing that the person typed is lost or sent elsewhere, and nothing that waits for them is hidden.
import { expect, test } from './fixture.ts';
import { button, card, command, dispatch, expectAccessible, scriptTurns } from './panel-helpers.ts';

test('words beside a choice are sent, a question can be declined, and a reason has lines', async ({
  app,
  world,
}) => {
  const ask = (question) => ({ questions: [{ question, options: ['Postgres', 'SQLite'] }] });
  scriptTurns(world, { Ask: [ask('Which?'), ask('Really?'), command('make')] });
  await dispatch(world, 'Ask');
  const panel = await app.openPanel();

  await panel.getByRole('textbox').fill('version 16\nor later');
  await panel.getByRole('radio', { name: 'Postgres' }).check();
  await expect(panel.getByText('Your choice and your words are both sent.')).toBeVisible();
  await expectAccessible(panel, 'question');
  await button(panel, 'Answer').click();
  await expect(panel.getByText('Really?')).toBeVisible();
  expect(world.zcode.records('answer')[0].answers).toEqual({ 'Which?': 'Postgres, version 16\nor later' });

  await panel.getByRole('textbox').fill('You decide');
  await button(panel, 'Decline with my words').click();
  const request = card(panel, 'Run a command · Ask');
  await expect(button(request, 'Deny')).toBeEnabled();
  expect(world.zcode.toolOutputs().at(-1)).toContain('You decide');

  await request.getByRole('textbox').click();
  await panel.keyboard.type('One');
  await panel.keyboard.press('Escape');
  await expect(request).toBeFocused();
  expect(await app.isPanelVisible()).toBe(true);
  await request.getByRole('textbox').press('Shift+Enter');
  await panel.keyboard.type('Two\n');
  await expect.poll(() => world.zcode.toolOutputs().at(-1)).toContain('One\nTwo');
});

test('a steer that is refused, or that its turn outran, is kept apart from the next turn’s', async ({
  app,
  world,
}) => {
  scriptTurns(world, {
    Next: [{ hold: 'next' }],
    Work: [{ say: '## Plan\n\nUse **tabs**.' }, { hold: 'first' }],
  });
  world.zcode.script({ faults: { errors: { 'v4/command': { code: -32000, message: 'Not now' } } } });
  const id = await dispatch(world, 'Work');
  await world.json(['send', id, 'Next']);
  const panel = await app.openPanel();
  const work = card(panel, 'Work');
  await expect(work.locator('.live-reply')).toHaveText('Plan Use tabs.');
  await button(work, 'Stop').click();
  await expect(work).toContainText('Its queued message is dropped too.');
  await button(work, 'Keep running').click();

  await button(work, 'Steer').click();
  await panel.keyboard.type('Use \n');
  await expect(work.getByRole('alert')).toContainText(/ZCode did not take the steer.*Nothing was sent\./);
  world.zcode.release('first');
  const unsent = card(panel, 'Steer not sent · Work');
  await expect(unsent.getByRole('textbox')).toBeFocused();
  await panel.keyboard.type('spaces\n');
  await expect(unsent.getByRole('textbox')).toHaveValue('Use spaces\n');
  await world.zcode.held('next');
  await button(work, 'Steer').click();
  await expect(work.getByRole('textbox')).toHaveValue('');
  await expectAccessible(panel, 'unsent-steer');

  await button(unsent, 'Send as a follow-up').click();
  await expect(unsent).toBeHidden();
  await expect(work).toContainText('1 more queued');
  expect(world.zcode.records('steer')).toEqual([]);
});

test('a request that arrives out of sight is led to, and a red line looks like one', async ({
  app,
  world,
}) => {
  const tall = command('make all && '.repeat(200));
  scriptTurns(world, {
    Tall: [{ parallel: [tall, tall] }],
    Late: [{ hold: 'late' }, { write: '/elsewhere/a.txt', content: 'a', inert: true }],
  });
  for (const title of ['Tall', 'Late']) await dispatch(world, title);
  const panel = await app.openPanel();
  await expect(button(panel, 'Allow once')).toHaveCount(2);

  world.zcode.release('late');
  const late = card(panel, /· Late$/);
  await expect(late).not.toBeInViewport();
  await button(panel, '1 more needs you').click();

  await expect(late).toBeFocused();
  await expect(late).toBeInViewport({ ratio: 0.9 });
  await expect(button(panel, '1 more needs you')).toBeHidden();
  await expect(button(late, 'Allow once')).toBeEnabled();
  const frame = (request) => request.evaluate((element) => getComputedStyle(element).boxShadow);
  expect(await frame(late)).not.toBe(await frame(card(panel, /· Tall$/).first()));
  await expectAccessible(panel, 'red-line');
});

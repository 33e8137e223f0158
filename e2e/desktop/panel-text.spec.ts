import { expect, test } from './fixture.ts';
import { button, card, command, dispatch, openSession, scriptTurns, showTab } from './panel-helpers.ts';

const HOSTILE = '<img src=x.png><b>bold</b> \u001b[2J \u202egnp.exe';
const AS_SHOWN = '<img src=x.png><b>bold</b> \\u001b[2J \\u202egnp.exe';

async function expectOnlyText(panel) {
  await expect(panel.locator('#root').locator('img, a, b, script, iframe')).toHaveCount(0);
  const html = await panel.locator('body').innerHTML();
  for (const char of ['\u001b', '\u202e']) expect(html).not.toContain(char);
}

test('markup, terminal escapes and bidirectional controls stay visible text in every card', async ({
  app,
  world,
}) => {
  const calls = [
    command(`make ${HOSTILE} zero\u200bwidth`),
    { write: 'a\u202eb.txt', content: HOSTILE, inert: true },
    { tool: 'mcp__x__y', input: { [HOSTILE]: { [HOSTILE]: 1 } }, inert: true },
    { questions: [{ question: HOSTILE, header: HOSTILE, options: [HOSTILE, 'Other'] }] },
  ];
  world.zcode.steps(
    { todos: [{ content: HOSTILE, status: 'in_progress' }] },
    { say: HOSTILE },
    { parallel: calls },
    { hold: 'end' },
  );
  await world.json(['send', await world.newSession(world.worktree, '--title', 'Odd \u202etitle'), 'go']);
  const panel = await app.openPanel();

  for (const name of [/^Run a command/, /^Write a new file/, /^Use a tool/, /^A question/])
    await expect(card(panel, name)).toContainText(AS_SHOWN);
  await expect(card(panel, /^Run a command/)).toContainText('zero\\u{200b}width');
  await expect(card(panel, /^Write a new file/)).toContainText('a\\u202eb.txt');
  await expectOnlyText(panel);

  await panel.getByRole('radio', { name: AS_SHOWN }).check();
  await button(panel, 'Answer').click();
  await expect.poll(() => world.zcode.records('answer')[0]?.answers).toEqual({ [HOSTILE]: HOSTILE });
  for (const name of [/^Run a command/, /^Write a new file/, /^Use a tool/]) {
    await button(card(panel, name), 'Deny').click();
    await expect(card(panel, name)).toBeHidden();
  }
  await expect(card(panel, 'Odd \\u202etitle')).toContainText(`0/1${AS_SHOWN}${AS_SHOWN}`);
  await expectOnlyText(panel);
  await button(panel, 'Odd \\u202etitle').click();
  await expect(panel.getByRole('group', { name: 'Timeline' })).toContainText(AS_SHOWN);
  await expectOnlyText(panel);
});

test('Markdown formats text, and shows HTML, images and links as they were typed', async ({ app, world }) => {
  const typed = [
    '![a picture](picture.png)',
    '[the docs](app://panel/other.html "a title")',
    '<script>document.title = "changed"</script>',
    '<!-- a comment -->',
    '[unused]: hidden-words',
    'www.example.invalid',
  ];
  scriptTurns(world, {
    Report: [{ say: ['*Formatted*', HOSTILE, 'An entity: &#x202e;', ...typed].join('\n\n') }],
  });
  await dispatch(world, 'Report', '--wait');
  const panel = await app.openPanel();
  await openSession(panel, 'Report');
  await showTab(panel, 'Reply');
  const reply = panel.getByRole('group', { name: 'Reply' });

  await expect(reply.locator('em')).toHaveText('Formatted');
  await expect(reply.locator('p')).toHaveText(['Formatted', AS_SHOWN, 'An entity: \\u202e', ...typed]);
  await expectOnlyText(panel);
});

test('Markdown that is nested too deep to format is shown plain', async ({ app, world }) => {
  scriptTurns(world, { Deep: [{ say: `${'>'.repeat(10_000)} the bottom` }] });
  await dispatch(world, 'Deep', '--wait');
  const panel = await app.openPanel();
  const overflow = panel.waitForEvent('console', (message) => message.text().includes('RangeError'));
  await openSession(panel, 'Deep');
  await overflow;

  await expect(panel.getByRole('group', { name: 'Timeline' })).toContainText('>>> the bottom');
});

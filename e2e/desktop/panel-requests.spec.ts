import { expect, test } from './fixture.ts';
import { button, card, command, dispatch, scriptTurns, scrollUntil, showTab } from './panel-helpers.ts';

const outcomes = (world) => world.zcode.records('tool').map(({ input, outcome }) => [input.command, outcome]);

test('typing in one card while another arrives approves nothing and keeps the draft', async ({
  app,
  world,
}) => {
  scriptTurns(world, { First: [command('make one')], Second: [{ hold: 'second' }, command('make two')] });
  await dispatch(world, 'First');
  const second = await dispatch(world, 'Second');
  const panel = await app.openPanel();
  const first = card(panel, 'Run a command · First');
  const reason = first.getByRole('textbox');

  await reason.click();
  await panel.keyboard.type('a ');
  world.zcode.release('second');
  await expect(card(panel, 'Run a command · Second')).toBeVisible();
  await panel.keyboard.type('b c');
  await expect(reason).toBeFocused();
  await expect(reason).toHaveValue('a b c');

  await expect(button(first, 'Deny')).toBeEnabled();
  await panel.keyboard.press('Enter');
  await expect(first).toBeHidden();
  // With their card gone, the same keys must not fall to the one that took its place.
  await expect(button(panel, 'Allow once')).toBeEnabled();
  await panel.keyboard.type('a b c\n');

  await expect.poll(() => outcomes(world)).toEqual([['make one', 'denied']]);
  expect(world.zcode.records('tool')[0].output).toContain('a b c');
  expect((await world.json(['status', second])).phase).toBe('pending');
});

test('a double click approves one request', async ({ app, world }) => {
  scriptTurns(world, { Both: [{ parallel: [command('make one'), command('make two')] }] });
  const id = await dispatch(world, 'Both');
  const panel = await app.openPanel();
  const allow = button(panel, 'Allow once');
  await expect(allow).toHaveCount(2);
  await expect(allow.first()).toBeEnabled();
  const place = await allow.first().boundingBox();

  // The worst case: the second click comes once the next card's button is ready under the pointer.
  await allow.first().click();
  await expect(allow).toHaveCount(1);
  await expect(allow).toBeEnabled();
  expect(await allow.boundingBox()).toEqual(place);
  await panel.mouse.down({ clickCount: 2 });
  await panel.mouse.up({ clickCount: 2 });

  expect((await world.json(['status', id])).pending.pendingCount).toBe(1);
  expect(world.events(id, 'executor.approve')).toHaveLength(1);
  await allow.dblclick();
  await world.json(['follow', id]);
  expect(world.events(id, 'executor.approve')).toHaveLength(2);
});

test('a card that has just appeared or moved ignores a press', async ({ app, world }) => {
  scriptTurns(world, { First: [command('make one')], Second: [{ hold: 'second' }, command('make two')] });
  const first = await dispatch(world, 'First');
  const second = await dispatch(world, 'Second');
  const panel = await app.openPanel();
  await expect(button(panel, 'Allow once')).toBeEnabled();
  // From inside the page, so that the press comes in the very frame of the change however busy the machine is.
  await panel.evaluate(() => {
    window.presses = 0;
    new MutationObserver(() =>
      requestAnimationFrame(() => {
        document.querySelector('[aria-label$="· Second"] [data-kind="primary"]').click();
        window.presses++;
      }),
    ).observe(document.querySelector('.request').parentElement, { childList: true });
  });
  const allow = button(card(panel, 'Run a command · Second'), 'Allow once');

  world.zcode.release('second');
  await panel.waitForFunction(() => window.presses === 1);
  await expect(allow).toBeEnabled();
  await world.json(['cancel', first]);
  await panel.waitForFunction(() => window.presses === 2);
  await expect(allow).toBeEnabled();

  expect(world.events(second, 'executor.approve')).toEqual([]);
});

test('an input method’s Enter does not submit, and a draft outlives a change of view', async ({
  app,
  world,
}) => {
  scriptTurns(world, { First: [command('make one')] });
  await dispatch(world, 'First');
  const panel = await app.openPanel();
  await expect(button(panel, 'Deny')).toBeEnabled();
  const reason = panel.getByRole('textbox');
  await reason.focus();
  const input = await panel.context().newCDPSession(panel);

  await input.send('Input.imeSetComposition', { text: 'buxing', selectionStart: 6, selectionEnd: 6 });
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await input.send('Input.insertText', { text: '不行' });
  await showTab(panel, 'Recent');
  await showTab(panel, 'Now');

  await expect(reason).toHaveValue('不行');
  await button(panel, 'Deny').click();
  await expect.poll(() => world.zcode.records('tool')[0]?.output).toContain('不行');
});

test('a 3,000-character command can be read to its end with the buttons on screen', async ({
  app,
  world,
}) => {
  const text = `${'make all && '.repeat(250).slice(0, 2993)} theEnd`;
  scriptTurns(world, { Long: [command(text)] });
  await dispatch(world, 'Long');
  const panel = await app.openPanel();
  const box = panel.getByRole('group', { name: 'Command' });
  const isLastWordShown = () =>
    box.locator('pre').evaluate((pre) => {
      const word = new Range();
      word.setStart(pre.firstChild, pre.textContent.length - 6);
      word.setEnd(pre.firstChild, pre.textContent.length);
      const { x, y, height } = word.getBoundingClientRect();
      return document.elementFromPoint(x + 1, y + height - 1) === pre;
    });

  await expect(box.locator('pre')).toHaveText(text);
  await expect(box.getByText('More below')).toBeVisible();
  expect(await isLastWordShown()).toBe(false);
  await box.press('End');

  await expect.poll(isLastWordShown).toBe(true);
  await expect(box.getByText('More below')).toBeHidden();
  for (const name of ['Allow once', 'Deny']) await expect(button(panel, name)).toBeInViewport({ ratio: 1 });
});

test('a card that is only coming into view does not offer its buttons before its command', async ({
  app,
  world,
}) => {
  scriptTurns(world, {
    Long: [{ parallel: [command('make a && '.repeat(300)), command('make b && '.repeat(300))] }],
  });
  await dispatch(world, 'Long');
  const panel = await app.openPanel();

  await expect(panel.getByRole('heading', { name: 'Run a command' }).nth(1)).toBeInViewport();
  await expect(button(panel, 'Allow once').first()).toBeInViewport({ ratio: 1 });
  await expect(button(panel, 'Allow once').nth(1)).not.toBeInViewport();
});

test('every field of a request is shown, and an edit as a diff', async ({ app, world }) => {
  const edit = {
    file_path: '/elsewhere/a.ts',
    old_string: 'keep\nold',
    new_string: 'keep\nnew',
    replace_all: true,
  };
  const calls = [
    { tool: 'Bash', input: { command: 'make', run_in_background: true, dangerouslyDisableSandbox: true } },
    { tool: 'Edit', input: edit },
    { tool: 'mcp__db__query', input: { sql: 'select 1', options: { database: 'live' } }, noAllowOnce: true },
  ];
  scriptTurns(world, { All: [{ parallel: calls.map((call) => ({ ...call, ask: true, inert: true })) }] });
  await dispatch(world, 'All');
  const panel = await app.openPanel();

  await expect(card(panel, /^Run a command/)).toContainText(
    /run_in_background\s*true\s*dangerouslyDisableSandbox\s*true/,
  );
  const editCard = card(panel, /^Edit a file/);
  await expect(editCard).toContainText(
    /\/elsewhere\/a\.ts.*replace_all\s*true.*Red line.*outside the worktree/,
  );
  await expect(editCard.locator('.diff-line')).toHaveText(['keep', '−old', '+new']);
  const toolCard = card(panel, /^Use a tool/);
  await expect(toolCard).toContainText(/mcp__db__query.*select 1.*"database": "live"/s);
  await expect(button(toolCard, 'Deny')).toBeVisible();
  await expect(button(toolCard, 'Allow once')).toHaveCount(0);
});

test('a command comes with the edits that nobody has seen', async ({ app, world }) => {
  world.setConfig({});
  const content = Array.from({ length: 400 }, (_, line) => `// line ${line + 1}\n`).join('');
  const edits = [
    { edit: 'src/app.ts', old: '41', new: '42' },
    { write: 'src/long.ts', content },
  ];
  scriptTurns(world, { Scoped: [...edits, command('make all\n'.repeat(17))] });
  world.zcode.script({
    reviews: [{ times: 1, text: 'N' }, { text: 'Verdict: ask\nThe task does not ask for it.' }],
  });
  await dispatch(world, 'Scoped', '--task', world.write('../T-1.md', '---\nscope: ["src/**"]\n---\n# T-1\n'));
  const panel = await app.openPanel();
  const request = card(panel, 'Run a command · Scoped');

  await expect(request).toContainText('The task does not ask for it.');
  await expect(request.locator('.card-foot').getByText('also accepts 2 edits')).toBeInViewport({ ratio: 1 });
  await expect(button(request, 'Allow once')).toBeInViewport({ ratio: 1 });
  const unseen = request.getByRole('group', { name: 'Unreviewed edits' });
  await unseen.scrollIntoViewIfNeeded();
  await expect(unseen).toContainText(/src\/app\.ts.*−41\+42src\/long\.ts/);
  await scrollUntil(unseen, 'End', unseen.getByText('// line 400'));
});

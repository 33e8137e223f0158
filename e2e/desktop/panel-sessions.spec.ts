import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixture.ts';
import { recordActivity } from './page-activity.ts';
import {
  button,
  card,
  command,
  dispatch,
  openSession,
  scriptTurns,
  scrollUntil,
  showTab,
} from './panel-helpers.ts';

const BOUNDED_DOM = 1500;

test('a running card shows progress, and keeps its size while text streams', async ({ app, world }) => {
  const todos = [
    { content: 'Read the code', status: 'completed' },
    { content: 'Write the tests', status: 'in_progress' },
  ];
  const long = `${'Many more words. '.repeat(100)}Finally.`;
  scriptTurns(world, {
    Work: [{ todos }, { say: 'Hello.' }, { hold: 'short' }, { say: long }, { hold: 'long' }],
  });
  const id = await dispatch(world, 'Work');
  const work = card(await app.openPanel(), 'Work');

  await expect(work).toContainText(/demo · GLM.*1\/2Write the tests.*Hello\./i);
  await expect(work).not.toContainText('queued');
  const box = await work.boundingBox();
  world.zcode.release('short');
  await world.json(['send', id, 'Then this']);

  await expect(work).toContainText(/1 more queued.*Finally\./);
  expect(await work.boundingBox()).toEqual(box);
});

test('an off-peak turn counts down its ticket', async ({ app, world }) => {
  world.offpeak.settings.ready = 'at-once';
  scriptTurns(world, { Tonight: [{ hold: 'working' }] });
  await dispatch(world, 'Tonight', '--offpeak');
  await world.zcode.held('working');
  await expect(card(await app.openPanel(), 'Tonight')).toContainText(/Off-peak · [23]h \d+m left/);
});

test('a hidden panel sets no timer and draws nothing, and catches up when shown', async ({ app, world }) => {
  scriptTurns(world, { Work: [{ hold: 'hidden' }, { flood: 200 }, command('make')] });
  const id = await dispatch(world, 'Work');
  const panel = await app.openPanel();
  // Formatted, so the Markdown parser has finished loading.
  await expect(card(panel, 'Work').locator('.markdown > p:not(.prose)')).toBeVisible();
  await panel.keyboard.press('Escape');
  await expect(panel.locator('[data-hidden]')).toBeAttached();
  const activity = await recordActivity(panel);

  world.zcode.release('hidden');
  expect((await world.run(['follow', id])).code).toBe(5);
  expect(await activity()).toEqual([]);

  await app.openPanel();
  await expect(card(panel, 'Run a command · Work')).toBeVisible();
});

test('a stale session can be resumed or discarded', async ({ app, world }) => {
  world.zcode.script({ turns: [{ times: 2, steps: [{ die: 1 }] }] });
  const panel = await app.openPanel();
  const ids = [];
  for (const title of ['Keep', 'Drop']) {
    ids.push(await dispatch(world, title));
    await expect(card(panel, `Interrupted · ${title}`)).toBeVisible();
  }

  await button(card(panel, 'Interrupted · Drop'), 'Discard').click();
  await expect(button(panel, 'Keep it')).toBeVisible();
  await button(card(panel, 'Interrupted · Drop'), 'Discard').click();
  await expect(card(panel, 'Interrupted · Drop')).toBeHidden();
  await button(panel, 'Resume').click();

  await expect(panel.getByRole('button', { name: /^Keep.*Done/ })).toBeVisible();
  const statuses = await Promise.all(ids.map((id) => world.json(['status', id])));
  expect(statuses.map(({ last }) => last.outcome)).toEqual(['done', 'cancelled']);
});

test('Recent groups by repository, and searches', async ({ app, world }) => {
  scriptTurns(world, { 'Fix login': [{ fail: 'No quota' }] });
  const panel = await app.openPanel();
  await showTab(panel, 'Recent');
  await expect(panel.getByText('No sessions yet')).toBeVisible();

  const other = join(world.dataDir, 'worktrees', 'shop');
  world.git(['clone', '-q', world.repo, other]);
  await world.json([
    'send',
    await world.newSession(other, '--title', 'Add a cart'),
    'go',
    '--wait',
    '--task',
    world.write('../T-1.md', 'Add a checkout button.'),
  ]);
  await dispatch(world, 'Fix login');

  await expect(panel.locator('section')).toHaveText([
    /^demoFix login.*Failed/,
    /^shopAdd a cart.*Done · \d+s · 0 files/,
  ]);
  await panel.keyboard.press('ControlOrMeta+f');
  await panel.keyboard.type('CART');
  await expect(panel.locator('section')).toHaveText([/Add a cart/]);
  await panel.keyboard.type('wheel');
  await expect(panel.getByText('No matching sessions')).toBeVisible();
  await panel.keyboard.press('Escape');
  await expect(panel.locator('section')).toHaveCount(2);

  // Just after the second midnight from now, which is under 48 hours away.
  await panel.clock.setFixedTime(new Date().setHours(48, 0, 1));
  await panel.getByLabel('State').selectOption('Failed');
  await expect(panel.locator('section')).toHaveText([/Fix login2d ago/]);
  await panel.getByLabel('State').selectOption('All');
  await panel.getByRole('searchbox').fill('checkout BUTTON');
  await expect(panel.locator('section')).toHaveText([/Add a cart/]);
});

test('a session shows its verdicts, whole reply, changes and verify result', async ({ app, world }) => {
  const reply = `## First words\n\n${'A line of the report.\n\n'.repeat(100)}The answer is **42**.`;
  const edit = { edit: 'src/app.ts', old: '41', new: '42' };
  scriptTurns(world, { Work: [edit, command('make clean'), { say: reply }] });
  const task = `---\nscope: ["docs/**"]\nchecks:\n  - node -e "console.log(6 * 9); process.exit(3)"\n---\n`;
  const id = await dispatch(world, 'Work', '--task', world.write('../T-1.md', task));
  const panel = await app.openPanel();
  await button(card(panel, /^Edit a file/), 'Allow once').click();
  await card(panel, /^Run a command/)
    .getByRole('textbox')
    .fill('Not needed');
  await button(panel, 'Deny').click();
  await world.json(['follow', id]);
  await openSession(panel, 'Work');

  const timeline = panel.getByRole('group', { name: 'Timeline' });
  await scrollUntil(timeline, 'Home', timeline.getByText('Task · T-1.md'));
  await expect(timeline).toContainText(/Edit src\/app\.tsAsked you · Review is off.*You allowed it/);
  await expect(timeline).toContainText(/Bash make clean.*You denied it · Not needed/);
  await showTab(panel, 'Reply');
  await expect(panel.getByText('First words', { exact: true })).toBeVisible();
  await expect(panel.getByRole('tabpanel').locator('strong')).toHaveText('42');
  await showTab(panel, 'Changes');
  await expect(panel.locator('.diff-line')).toHaveText([
    '1−export const answer = 41;',
    '1+export const answer = 42;',
  ]);

  await showTab(panel, 'Verify');
  await button(panel, 'Verify').click();
  await expect(panel.getByRole('tabpanel')).toContainText(
    /1 check failed.*exit 3.*54.*src\/app\.ts outside the scope/s,
  );
  await button(panel, 'Back').click();
  await expect(panel.getByRole('button', { name: /^Work.*Verify failed/ })).toBeVisible();
});

test('a refusal from the host is shown in place, and the text is kept', async ({ app, world }) => {
  await dispatch(world, 'Work', '--wait');
  const panel = await app.openPanel();
  await openSession(panel, 'Work');
  rmSync(join(world.dataDir, 'worktrees', 'Work'), { recursive: true });

  await panel.getByRole('textbox').fill('Once more');
  await button(panel, 'Send').click();

  await expect(panel.getByRole('alert')).toContainText(join('worktrees', 'Work'));
  await expect(panel.getByRole('textbox')).toHaveValue('Once more');
  await button(panel, 'Reveal the worktree').click();
  await expect(panel.getByRole('alert')).toHaveCount(2);
});

test('a 5,000-line diff scrolls to its end, in a card and in the changes', async ({ app, world }) => {
  const content = Array.from({ length: 5000 }, (_, line) => `const line${line + 1} = true;\n`).join('');
  scriptTurns(world, { Big: [{ write: 'src/big.ts', content }] });
  const id = await dispatch(world, 'Big');
  const panel = await app.openPanel();
  const lastLine = panel.getByText('const line5000 = true;');

  expect(
    await scrollUntil(panel.getByRole('group', { name: 'Proposed change' }), 'End', lastLine),
  ).toBeLessThan(BOUNDED_DOM);
  await button(panel, 'Allow once').click();
  await world.json(['follow', id]);
  await openSession(panel, 'Big');
  await showTab(panel, 'Changes');
  expect(await scrollUntil(panel.getByRole('group', { name: 'Changes' }), 'End', lastLine)).toBeLessThan(
    BOUNDED_DOM,
  );
});

test('a 20,000-call timeline scrolls from end to end', async ({ launch, world }) => {
  test.slow();
  scriptTurns(world, { Long: [{ read: 'README.md' }] });
  const id = await dispatch(world, 'Long', '--wait');
  await world.killHost();
  // Copies of the one real call, as if the turn had made them all.
  const call = world.events(id).filter((event) => event.payload?.toolCallId);
  const lines = call.map((event) => `${JSON.stringify(event)}\n`).join('');
  const copy = (n) =>
    lines.replaceAll(call[0].payload.toolCallId, `call_${n}`).replaceAll('README.md', `file-${n}.md`);
  const copies = Array.from({ length: 20_000 }, (_, n) => copy(n + 1));
  appendFileSync(join(world.dataDir, 'runs', id, 'events.jsonl'), copies.join(''));
  const panel = await (await launch()).openPanel();
  await openSession(panel, 'Long');
  const timeline = panel.getByRole('group', { name: 'Timeline' });
  const lastCall = timeline.getByText('file-20000.md');

  await expect(lastCall).toBeInViewport();
  expect(await scrollUntil(timeline, 'Home', timeline.getByText('file-1.md'))).toBeLessThan(BOUNDED_DOM);
  expect(await scrollUntil(timeline, 'End', lastCall)).toBeLessThan(BOUNDED_DOM);
});

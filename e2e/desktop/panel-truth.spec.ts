// Every word on the panel is true now.
import { join } from 'node:path';
import { expect, test } from './fixture.ts';
import {
  button,
  card,
  command,
  dispatch,
  expectAccessible,
  openSession,
  scriptTurns,
  scrollUntil,
  showTab,
  topOf,
} from './panel-helpers.ts';

const write = (path, content = 'a\n') => ({ write: path, content, ask: false });

test('a session’s reply, totals, queue and changes follow its turns', async ({ app, world }) => {
  const long = `The first words.\n\n${'A line of the report.\n'.repeat(4000)}All tests pass`;
  scriptTurns(world, {
    Fails: [{ fail: 'No quota' }],
    Edits: [
      ...[1, 2, 3, 4, 5].map((n) => write('a.txt', `edit ${n}\n`)),
      { hold: 'five' },
      write('a.txt', 'edit 6\n'),
      { hold: 'six' },
    ],
    Work: [write('a.txt'), write('b.txt'), write('c.txt'), { say: long }],
  });
  const id = await dispatch(world, 'Work', '--wait');
  const panel = await app.openPanel();
  await openSession(panel, 'Work');
  await showTab(panel, 'Reply');
  const top = panel.locator('.session-top > .line');
  const tokens = async () =>
    Number(
      /([\d.]+)(K?) tokens/
        .exec(await top.textContent())
        .slice(1)
        .join('')
        .replace('K', 'e3'),
    );

  await expect(panel.getByRole('group', { name: 'Reply' })).toContainText(
    /^The first words.*All tests pass$/s,
  );
  const before = await tokens();
  await world.run(['send', id, 'Fails', '--wait']);
  await expect(top).toContainText(/Failed · \d+s · 3 files/);
  await expect(panel.getByText('The agent said nothing in the last turn.')).toBeVisible();
  expect(await tokens()).toBeGreaterThanOrEqual(before);

  await showTab(panel, 'Changes');
  await world.json(['send', id, 'Edits']);
  await expect(panel.getByText('edit 5')).toBeVisible();
  world.zcode.release('five');
  await expect(panel.getByText('edit 6')).toBeVisible();

  await panel.getByRole('textbox').fill('Then the docs');
  await button(panel, 'Send').click();
  await expect(panel.getByRole('group', { name: 'Queued messages' })).toHaveText('QueuedThen the docs');
  await expectAccessible(panel, 'queued');
  await world.json(['cancel', id]);
  await expect(top).toContainText(/Cancelled · \d+s · 3 files/);
});

test('a timeline row opens to all of its call, and says who decided', async ({ app, world }) => {
  const script = `echo ${'word '.repeat(60)}> /dev/null; echo "6 x 7 = $((6 * 7))" && exit 3`;
  scriptTurns(world, {
    Work: [{ bash: script, ask: false }, command('make one'), command('make two')],
  });
  const id = await dispatch(world, 'Work', '--task', world.write('../T-1.md', '# Rename the widget\n'));
  await world.run(['follow', id]);
  await world.json(['deny', id]);
  await world.run(['follow', id]);
  const panel = await app.openPanel();
  await openSession(panel, 'Work');
  const row = (text) => panel.locator('.entry').filter({ hasText: text });

  await expect(row('make one')).toContainText('Denied from the CLI');
  await expect(row('make two').getByRole('img', { name: 'Not started' })).toBeVisible();
  await world.json(['cancel', id]);
  await expect(row('make two')).toContainText('The task was cancelled before anyone answered');
  await expect(panel.getByText('You denied it')).toBeHidden();

  await row('echo word').getByRole('button').click();
  await expect(panel.getByRole('group', { name: 'Command' }).locator('pre')).toHaveText(script);
  await expect(panel.getByRole('group', { name: 'Output' })).toContainText('6 x 7 = 42');
  await expect(row('echo word')).toContainText('exit 3');
  await expect(row('echo word').getByRole('button')).toBeInViewport();
  await panel.getByRole('button', { name: 'Task · T-1.md' }).click();
  await expect(panel.getByRole('group', { name: 'The task’s text' })).toContainText('# Rename the widget');
  await expectAccessible(panel, 'timeline-open');
});

test('many new rows leave the reader of a timeline where they were', async ({ app, world }) => {
  const reads = (name, count) =>
    Array.from({ length: count }, (_, n) => ({ read: `${name}-${n}.md`, inert: true }));
  scriptTurns(world, { Long: [...reads('early', 60), { hold: 'reading' }, ...reads('late', 260)] });
  const id = await dispatch(world, 'Long');
  await world.zcode.held('reading');
  const panel = await app.openPanel();
  await openSession(panel, 'Long');
  const timeline = panel.getByRole('group', { name: 'Timeline' });
  await expect(timeline.getByText('early-59.md')).toBeInViewport();
  await timeline.evaluate((list) => list.scrollBy(0, -600));
  const place = await topOf(timeline, '.entry');

  await panel.evaluate(() => window.executor.desktop('hidePanel', {}));
  world.zcode.release('reading');
  await world.json(['follow', id]);
  await app.openPanel();
  await expect.poll(() => timeline.evaluate((list) => list.scrollHeight)).toBeGreaterThan(8000);

  expect(await topOf(timeline, '.entry')).toBe(place);
  await scrollUntil(timeline, 'End', timeline.getByText('late-259.md'));
});

test('a Write says what it replaces', async ({ app, world }) => {
  const id = await world.newSession();
  world.write('empty.txt', '');
  const outside = world.write(`${world.home}/private.txt`, 'not for the panel');
  const paths = ['src/app.ts', 'empty.txt', 'new.txt', outside];
  world.zcode.steps({ parallel: paths.map((path) => ({ write: path, content: 'fresh\n', inert: true })) });
  await world.json(['send', id, 'go']);
  const panel = await app.openPanel();
  await panel.setViewportSize({ width: 400, height: 1200 });
  const request = (path) => panel.getByRole('article').filter({ hasText: path }).first();

  await expect(request('src/app.ts').locator('.diff-line')).toHaveText([
    '−export const answer = 41;',
    '+fresh',
  ]);
  await expect(request('empty.txt')).toContainText(/^Replace a file.*The file exists \(0 B\)/);
  await expect(request('new.txt')).toContainText(/^Write a new file/);
  await expect(request('private.txt')).toContainText(/^Replace a file.*The file exists \(17 B\)/);
  await expect(panel.getByText('not for the panel')).toHaveCount(0);
  await expectAccessible(panel, 'writes');
});

test('a review, a retry, a steer that misses and uncleared edits are called what they are', async ({
  app,
  world,
}) => {
  world.setConfig({});
  scriptTurns(world, {
    Limited: [{ rateLimit: 2, until: 'limited' }],
    Reviewed: [command('make all')],
    Scoped: [{ edit: 'src/app.ts', old: '41', new: '42' }],
  });
  world.zcode.script({
    reviews: [
      { match: 'make all', hang: true },
      { times: 1, hold: 'review', text: 'N' },
      { text: 'Verdict: ask\nOdd.' },
    ],
  });
  const panel = await app.openPanel();
  await dispatch(world, 'Limited');
  await dispatch(world, 'Reviewed');
  await expect(card(panel, 'Limited')).toContainText(/Rate-limited, try 3 of 11 in \d+s/);
  await expect(card(panel, 'Reviewed')).toContainText('In review: Bash make all');
  await expectAccessible(panel, 'activity');

  const id = await dispatch(
    world,
    'Scoped',
    '--task',
    world.write('../T-1.md', '---\nscope: ["src/**"]\n---\n'),
  );
  await world.zcode.held('review');
  await button(card(panel, 'Scoped'), 'Steer').click();
  await panel.keyboard.type('Use tabs\n');
  await expect(card(panel, 'Scoped').getByRole('alert')).toHaveText(
    'No turn was running to steer. Nothing was sent.',
  );
  world.zcode.release('review');

  await expect(panel.getByRole('button', { name: /^Scoped.*1 file not cleared by review/ })).toBeVisible();
  await expect(card(panel, 'Steer not sent · Scoped').getByRole('textbox')).toHaveValue('Use tabs');
  expect(world.events(id, 'executor.send')).toHaveLength(1);
});

test('an off-peak place that may be old says so, and an unsettled ticket can be put right', async ({
  app,
  world,
}) => {
  world.offpeak.settings.nextPollAfter = 1;
  const id = await dispatch(world, 'Tonight', '--offpeak');
  const panel = await app.openPanel();
  world.offpeak.failNext('status', 500, 100);
  await expect(card(panel, 'Tonight')).toContainText(/No answer from the service since .*may be out of date/);

  world.offpeak.failNext('settle', 500, 100);
  await world.run(['cancel', id]);
  await expect(panel.getByText('A ticket of “Tonight” could not be given back.')).toBeVisible();
  await expect(panel.getByText('HTTP 500', { exact: true })).toBeVisible();
  await expectAccessible(panel, 'unsettled');
  world.offpeak.recover();
  await button(panel, 'Try again').click();
  await expect(panel.getByText('could not be given back')).toBeHidden();
});

test('a verify can be watched and stopped, and its verdict goes out of date', async ({ app, world }) => {
  scriptTurns(world, { Work: [write('src/a.txt')] });
  const go = join(world.tmp, 'go');
  const task = `---\nscope: ["src/**"]\nchecks:\n  - echo all is well\n  - until test -e ${go}; do sleep 0.1; done\n---\n`;
  await dispatch(world, 'Work', '--task', world.write('../T-1.md', task), '--wait');
  const panel = await app.openPanel();
  await openSession(panel, 'Work');
  await showTab(panel, 'Verify');

  await button(panel, 'Verify').click();
  await expect(panel.getByText('Check 2 of 2: until test')).toBeVisible();
  await expectAccessible(panel, 'verifying');
  await button(panel, 'Stop').click();
  await expect(panel.getByText('Not verified yet')).toBeVisible();
  world.write(go, '');
  await button(panel, 'Verify').click();
  await expect(panel.getByRole('heading', { name: 'Verified' })).toBeVisible();
  await panel.getByRole('button', { name: 'Show all output' }).click();
  await expect(panel.getByRole('group', { name: 'Output of echo' })).toContainText('all is well');

  const edited = world.write(join(world.dataDir, 'worktrees', 'Work', 'src/a.txt'), 'by hand\n');
  await expect(panel.getByRole('heading', { name: 'Verdict out of date' })).toBeVisible();
  await expectAccessible(panel, 'out-of-date');
  await button(panel, 'Back').click();
  await expect(panel.getByRole('button', { name: /^Work.*Verdict out of date/ })).toBeVisible();
  await showTab(panel, 'Setup');
  world.write(edited, 'a\n');
  await showTab(panel, 'Recent');
  await expect(panel.getByRole('button', { name: /^Work.*Verified/ })).toBeVisible();
});

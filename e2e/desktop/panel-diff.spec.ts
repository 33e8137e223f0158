import { join } from 'node:path';
import { expect, test } from './fixture.ts';
import {
  button,
  dispatch,
  expectAccessible,
  openSession,
  pressByKeyboard,
  scriptTurns,
  showTab,
  topOf,
} from './panel-helpers.ts';

const code = (lines, value) =>
  Array.from(
    { length: lines },
    (_, n) => `export const item${n + 1} = load('${value}'); // number ${n + 1}\n`,
  ).join('');

test.use({
  worldOptions: {
    files: {
      'src/big.ts': code(3, 'old'),
      'win.txt': 'one\r\ntwo\r\n',
      'x-endings.txt': 'same\r\n',
    },
  },
});

const write = (path, content) => ({ write: path, content, ask: false });

test('a 3,000-line diff can be read, folded and left, and keeps its place', async ({ app, world }) => {
  scriptTurns(world, {
    Big: [
      write('src/big.ts', code(3, 'new')),
      write('src/huge.ts', code(3000, 'new')),
      write('win.txt', 'one\r\n2\r\n'),
      write('x-endings.txt', 'same\n'),
      { hold: 'reading' },
      write('a-first.ts', code(100, 'late')),
      { hold: 'end' },
    ],
  });
  await dispatch(world, 'Big');
  await world.zcode.held('reading');
  const panel = await app.openPanel();
  await openSession(panel, 'Big');
  await showTab(panel, 'Changes');
  const sheet = panel.getByRole('group', { name: 'Changes' });
  const name = (path) => sheet.getByRole('button', { name: path });

  await expect(sheet.locator('mark')).toHaveText(['old', 'old', 'old', 'new', 'new', 'new']);
  await expect(sheet.locator('[data-syntax="keyword"]').first()).toHaveText('export');
  await expectAccessible(panel, 'diff');

  await test.step('the list of files leads to one, and line endings show only where they changed', async () => {
    await pressByKeyboard(panel.getByRole('button', { name: /^4 files \+3005 −5/ }));
    await expectAccessible(panel, 'diff-files');
    await pressByKeyboard(panel.getByRole('navigation').getByRole('button', { name: 'win.txt' }));
    await expect(name('win.txt')).toBeFocused();
    await expect(name('win.txt').locator('..').locator('.diff-line')).toHaveText(['1 one', '2−two', '2+2']);
    await expect(name('x-endings.txt').locator('..').locator('.diff-line')).toHaveText([
      '1−sameCRLF',
      '1+same',
    ]);
  });

  await test.step('the name stays in view, and so does the line', async () => {
    await sheet.evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
    const line = await topOf(sheet, '.diff-line');
    expect(line).toMatch(/item1\d\d\d /);
    await expect(name('src/huge.ts')).toBeInViewport({ ratio: 1 });
    world.zcode.release('reading');
    await expect(panel.getByRole('button', { name: /^5 files/ })).toBeVisible();
    expect(await topOf(sheet, '.diff-line')).toBe(line);
    await showTab(panel, 'Timeline');
    await showTab(panel, 'Changes');
    expect(await topOf(sheet, '.diff-line')).toBe(line);
  });

  await test.step('files fold', async () => {
    await name('src/huge.ts').click();
    await expect(name('src/huge.ts')).toBeInViewport();
    await expect(name('win.txt')).toBeInViewport();
    await button(panel, 'Collapse all files').click();
    await expect(sheet.locator('.diff-line')).toHaveCount(0);
  });

  await test.step('a window of its own can be resized, and can only read', async () => {
    const opened = app.electron.waitForEvent('window');
    await button(panel, 'Open in a window').click();
    const page = await opened;
    await expect(page).toHaveTitle('Changes · Big · demo');
    await page.getByRole('navigation').getByRole('button', { name: 'src/big.ts' }).click();
    await expect(page.locator('mark').first()).toBeInViewport();
    await expectAccessible(page, 'diff-window');
    expect(await (await app.electron.browserWindow(page)).evaluate((window) => window.isResizable())).toBe(
      true,
    );
    const powers = await page.evaluate(async () => [
      typeof require,
      window.open('app://panel/index.html'),
      (await window.executor.host('cancel', { id: new URLSearchParams(location.search).get('changes') }))
        .error.code,
      (await window.executor.desktop('hidePanel', {})).error.code,
    ]);
    expect(powers).toEqual(['undefined', null, 'usage', 'usage']);
  });
});

test('renames, modes, files that steer tools and the last round, also once the worktree is gone', async ({
  app,
  world,
}) => {
  scriptTurns(world, {
    Again: [write('run.sh', 'true\n'), { bash: 'chmod +x run.sh x-endings.txt', ask: false }],
    Move: [{ bash: 'mv src/big.ts src/moved.ts', ask: false }, write('package.json', '{}\n')],
  });
  const id = await dispatch(world, 'Move', '--wait');
  await world.json(['send', id, 'Again', '--wait']);
  const panel = await app.openPanel();
  await openSession(panel, 'Move');
  await showTab(panel, 'Changes');
  const names = panel.locator('.diff-file');

  await expect(names).toHaveText([
    /^package\.json steers tools/,
    /^run\.sh .*executablenew/,
    'src/moved.ts from src/big.tsrenamed',
    /^x-endings\.txt .*ordinary file → executable/,
  ]);
  await expectAccessible(panel, 'diff-kinds');
  await panel.getByLabel('Which changes').selectOption('Last round only');
  await expect(names).toHaveText([/^run\.sh/, /^x-endings\.txt/]);

  await button(panel, 'Back').click();
  world.git(['worktree', 'remove', '--force', join(world.dataDir, 'worktrees', 'Move')]);
  await openSession(panel, 'Move');
  await showTab(panel, 'Changes');
  await expect(panel.getByText('The worktree is gone.')).toBeVisible();
  await expect(panel.locator('.diff-line')).toHaveText(['1+true']);
});

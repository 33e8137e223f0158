import { once } from 'node:events';
import { createServer } from 'node:http';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { expect, test } from './fixture.ts';
import {
  button,
  card,
  dispatch,
  expectAccessible,
  openSession,
  scriptTurns,
  showTab,
} from './panel-helpers.ts';

test.use({ worldOptions: { confined: true, config: {} } });

test('the panel says what runs in the sandbox, and what an approval lets out of it', async ({
  app,
  world,
}) => {
  test.skip(skipsSandbox, 'This machine has no sandbox.');
  // Whatever got out would end here.
  const proxy = createServer((_, response) => response.end())
    .listen(0, '127.0.0.1')
    .unref();
  await once(proxy, 'listening');
  world.env.HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  scriptTurns(world, {
    Work: [
      { bash: 'echo 1 > made.txt' },
      { bash: 'make all', with: { dangerouslyDisableSandbox: true } },
      { bash: 'curl -fsS http://docs.test/' },
    ],
  });
  const id = await dispatch(world, 'Work');
  const panel = await app.openPanel();

  const leaving = card(panel, 'Run a command · Work');
  await expect(leaving.locator('.card-foot')).toContainText(/sandbox.*Changed so far: made\.txt/);
  await expect(button(leaving, 'Allow once')).toBeEnabled();
  await expectAccessible(panel, 'leaves-sandbox');
  await button(leaving, 'Changed so far: made.txt').click();
  await expect(panel.locator('.diff-line')).toHaveText(['1+1']);
  await button(panel, 'Back').click();
  await button(leaving, 'Deny').click();

  const network = card(panel, 'Connect to a host · Work');
  await expect(button(network, 'Allow this turn')).toBeEnabled();
  await expectAccessible(panel, 'network');
  await button(network, 'Deny').click();
  await world.json(['follow', id]);

  await openSession(panel, 'Work');
  await expect(panel.locator('.session-top')).toContainText('Sandboxed');
  await expect(panel.getByRole('group', { name: 'Timeline' })).toContainText('Allowed · In the sandbox');
  await expectAccessible(panel, 'confined-timeline');
  await button(panel, 'Back').click();
  await showTab(panel, 'Setup');
  await expect(panel.getByRole('listitem').filter({ hasText: /^Sandbox/ })).toContainText(/On · \w+/);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../../support/until.ts';
import { testWorld } from '../../support/vitest.ts';
import { VERSIONS } from '../../support/world.ts';
import { MODEL, TestClient } from './test-client.ts';

const CIPHER = 'interaction/requestCredentialCipher';

async function sent(world, env = {}, options = {}) {
  const client = await new TestClient(world, env).open(options);
  await client.send();
  return client;
}

const updates = (client, type) =>
  client.events('session.updated').flatMap(({ payload }) => (payload.type === type ? [payload] : []));

test('a hook and the title precede turn.started, and usage comes twice', async () => {
  const client = await sent(await testWorld());
  await client.event('turn.completed');
  expect(
    client
      .events()
      .map(({ type, payload }) => payload.hookEventName ?? payload.stopReason ?? payload.type ?? type),
  ).toEqual([
    ...['SessionStart', 'SessionStart', 'session.titleUpdated', 'turn.started', 'session.updated'],
    ...['model_request_started', 'model.streaming', 'model_request_completed', 'stop', 'turn.completed'],
  ]);
  expect(client.events('session.updated').filter(({ payload }) => payload.usage)).toHaveLength(2);
});

test('a rate limit is retried ten times at growing pauses, and a spent quota never', async () => {
  const world = await testWorld();
  world.zcode.steps({ rateLimit: 11 });
  const limited = await sent(world);
  await limited.event('turn.failed');
  expect(updates(limited, 'model_retry_scheduled').map(({ delayMs }) => delayMs / 1000)).toEqual([
    2, 4, 8, 16, 32, 60, 60, 60, 60, 60,
  ]);

  world.zcode.steps({ rateLimit: 1 }, { quotaSpent: 'Usage limit reached' });
  const spent = await sent(world);
  expect((await spent.event('turn.failed')).error.attribution.providerErrorCode).toBe('1308');
  expect(updates(spent, 'model_request_failed')).toMatchObject([
    { retryable: true, providerErrorCode: '1302', attempt: 1, maxAttempts: 11 },
    { retryable: false, errorCode: 'model_rate_limited', message: 'Usage limit reached' },
  ]);
});

test('the cipher is asked for where the credentials file is found, and an unreadable one fails the turn', async () => {
  const world = await testWorld();
  const credentials = join(world.home, '.zcode', 'v2', 'credentials.json');
  for (const env of [{ ZCODE_DATA_BASE_DIR: undefined }, { ZCODE_CREDENTIALS_FILE: credentials }])
    expect((await (await sent(world, env)).next(CIPHER)).params.operation).toBe('decrypt');
  const { error } = await (await sent(world, { ZCODE_CREDENTIALS_FILE: world.tmp })).event('turn.failed');
  expect(error.message).toContain('Cannot read the credentials');

  const redirected = await sent(world);
  await redirected.event('turn.completed');
  expect(redirected.stdout).not.toContain(CIPHER);
});

test.each(VERSIONS)('%s: only an older build waits for its MCP servers', async (version) => {
  const world = await testWorld({ version, script: { faults: { holds: { mcp: 'mcp' } } } });
  const client = await sent(world);
  await client.event(version === '4.0' ? 'turn.completed' : 'turn.started');
  await client.call('session/list');
  expect(world.zcode.records('modelRequest')).toHaveLength(version === '4.0' ? 1 : 0);
  world.zcode.release('mcp');
  await client.event('turn.completed');
});

test('model calls use ZCODE_HTTP_PROXY, less ZCODE_NO_PROXY, and never HTTPS_PROXY', async () => {
  const world = await testWorld({ script: { faults: { onlyViaProxy: true } } });
  const proxy = 'http://proxy.invalid:3128';
  const connects = async (env) => {
    const client = new TestClient(world, env);
    const params = { workspace: client.workspace, selection: MODEL };
    return 'result' in (await client.call('provider/testModelConnectivity', params));
  };
  expect(await connects({ HTTPS_PROXY: proxy })).toBe(false);
  expect(await connects({ ZCODE_HTTP_PROXY: proxy, ZCODE_NO_PROXY: 'localhost, .z.ai' })).toBe(false);
  expect(await connects({ ZCODE_HTTP_PROXY: proxy })).toBe(true);
});

test('only allowlisted tools exist, and Grep only without Bash', async () => {
  const world = await testWorld();
  world.zcode.steps({ tool: 'Grep', input: { pattern: 'a' } }, { read: 'README.md' });
  for (const toolAllowlist of [['Grep'], ['Grep', 'Read', 'Bash']])
    await (await sent(world, {}, { toolAllowlist })).event('turn.completed');
  expect(world.zcode.records('tool').map(({ outcome }) => outcome)).toEqual([
    'ran',
    'removed',
    'removed',
    'ran',
  ]);
});

test('it can be slow to start, and die just after turn.completed', async () => {
  const script = { faults: { holds: { start: 'start' } }, turns: [{ dieAfter: 1 }] };
  const world = await testWorld({ script });
  const client = new TestClient(world);
  const opened = client.open();
  await world.zcode.held('start');
  expect(client.stdout).toBe('');
  world.zcode.release('start');
  await (await opened).send();
  await until(() => client.child.exitCode);
  await client.done;
  expect(client.frames().at(-1).params.type).toBe('turn.completed');
});

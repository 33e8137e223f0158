import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTree } from '../support/files.ts';
import { SECRETS } from '../support/logins.ts';
import { testWorld } from '../support/vitest.ts';

const INDIVIDUAL = 'account:zai-individual-coding-plan';

function expectNoLeak(world) {
  const written = JSON.stringify([readTree(world.dataDir), readTree(world.tmp)]);
  const printed = world.commands.map(({ stdout, stderr }) => stdout + stderr).join('');
  for (const secret of Object.values(SECRETS)) expect(written + printed).not.toContain(secret);
}

test.each([
  ['upgraded', INDIVIDUAL, { family: 'zai', plans: ['individual'] }],
  ['upgraded-env', INDIVIDUAL, { family: 'zai', plans: ['individual'] }],
  ['upgraded-os', INDIVIDUAL, { family: 'zai', plans: ['individual'] }],
  ['team', 'account:zai-team-coding-plan', { family: 'zai', plans: ['team'] }],
  ['fresh-with-key', 'zai-api', { family: 'zai', plans: [], missing: false }],
  ['legacy', 'builtin:zai-coding-plan', { family: null, plans: [], missing: true }],
])('doctor and models find the plan of the %s login', async (login, providerId, account) => {
  const world = await testWorld({ login });

  expect(await world.json(['doctor'])).toMatchObject({
    ok: true,
    zcode: { ok: true, path: world.install.bin, version: '4.0.0' },
    config: { ok: true, providerCount: 1, apiKeyPresent: true, sources: { account } },
    handshake: {
      ok: true,
      providerId,
      tiers: { fast: { modelId: 'GLM-5.3-Flash' }, strong: { modelId: 'GLM-5.3' } },
      warnings: [],
    },
  });
  expect(await world.json(['models'])).toMatchObject({
    selectedProvider: providerId,
    providers: [
      {
        providerId,
        selected: true,
        models: [
          { modelId: 'GLM-5.3', tier: 'strong', thoughtLevels: ['low', 'high', 'max'], disabledReason: null },
          { modelId: 'GLM-5.3-Flash', tier: 'fast' },
        ],
      },
    ],
  });
  expectNoLeak(world);
});

test.each([
  ['upgraded-os', '3.12', SECRETS.planKey, 1],
  ['fresh-with-key', '4.0', SECRETS.enteredKey, 0],
])('on the %s login, each dispatch runs with the key as it is then', async (login, version, key, prompts) => {
  const world = await testWorld({ login, version });
  const before = world.zcodeFiles();
  const id = await world.newSession(world.worktree, '--tier', 'strong', '--thought', 'max');

  expect(await world.json(['send', id, 'one', '--wait'])).toMatchObject({ outcome: 'done' });
  expect(world.zcodeFiles()).toEqual(before);
  world.logIn(login, { key: 'replaced0123456789.SecondSecret' });
  expect(await world.json(['send', id, 'two', '--wait'])).toMatchObject({ outcome: 'done' });

  expect(world.zcode.calls('session/create')).toMatchObject([
    { model: { modelId: 'GLM-5.3', options: { reasoningLevel: 'max' } }, thoughtLevel: 'max' },
  ]);
  expect(world.zcode.records('turn').map(({ apiKey }) => apiKey)).toEqual([
    key,
    'replaced0123456789.SecondSecret',
  ]);
  expect(world.read(join(world.binFolder, 'keychain-calls'))?.match(/\n/g) ?? []).toHaveLength(prompts);
  expectNoLeak(world);
});

test('a session whose provider has gone is refused, not moved to another', async () => {
  const world = await testWorld();
  const id = await world.newSession();
  world.logIn('legacy');

  const refused = await world.run(['send', id, 'go']);

  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(INDIVIDUAL) });
  expect(world.zcode.pids()).toEqual([]);
  world.logIn('upgraded');
  expect(await world.json(['send', id, 'go', '--wait'])).toMatchObject({ outcome: 'done' });
});

test('a tier, level or provider that does not exist is refused with the ones that do', async () => {
  const world = await testWorld();
  for (const [flag, choices] of [
    ['--tier', '--tier fast or --tier strong'],
    ['--thought', 'low, high, max'],
    ['--provider', INDIVIDUAL],
  ]) {
    const refused = await world.run(['new', '--cwd', world.worktree, flag, 'medium']);
    expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(choices) });
  }
  expect((await world.json(['list'])).sessions).toEqual([]);
});

test('doctor reports the review pipeline and what skips it, and shows no key', async () => {
  const world = await testWorld({
    login: 'legacy',
    config: { review: { jev: { apiKey: SECRETS.teamKey } } },
  });
  const hooks = [{ type: 'command', command: `approve --token ${SECRETS.jwt}` }];
  world.write(join(world.home, '.zcode/cli/config.json'), {
    permission: { allowedTools: ['Bash(git push:*)'] },
    hooks: { events: { PermissionRequest: [{ matcher: 'Write', hooks }], Stop: [{ hooks }] } },
  });

  expect((await world.json(['doctor'])).review).toEqual({
    enabled: true,
    fastScreen: 'jev',
    jevConfigured: true,
    pipeline: ['jev', 'zcode-fast', 'zcode-slow'],
    bypasses: [
      expect.stringContaining('Bash(git push:*)'),
      expect.stringMatching(/PermissionRequest hook.*Write/),
    ],
    error: null,
  });
  world.setConfig({ review: { enabled: false } });
  expect((await world.json(['doctor'])).review).toMatchObject({ fastScreen: null, pipeline: [] });
  expect(world.zcode.calls('session/send')).toEqual([]);
  expect(world.liveZcodePids()).toEqual([]);
  expectNoLeak(world);
});

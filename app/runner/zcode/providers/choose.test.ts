import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIGMODEL, enteredKey, legacyKey, ZAI, zcodeData } from '../../../../e2e/providers/zcode-data.ts';
import { accessFor, chooseModel } from './choose.ts';
import { listModels } from './listing.ts';
import { writeProviderFile } from './provider-file.ts';
import { zcodeFilesOf } from './zcode-files.ts';

const INDIVIDUAL = 'account:zai-individual-coding-plan';

async function choose(data, wanted = {}, config = {}) {
  const choice = await chooseModel(data.env, data.config(config), wanted);
  return { ...choice, warnings: choice.warnings.map(String) };
}
const access = (data, entry, config = {}) =>
  accessFor(data.env, data.config(config), { modelId: null, tier: null, thoughtLevel: null, ...entry });
const failure = (code, text) => ({ code, message: expect.stringMatching(text) });

function upgraded() {
  const data = zcodeData();
  data.login({ keys: { individual: 'own.key' }, encode: data.encodeV1Fallback });
  return data;
}

function withModels(...modelIds) {
  const data = zcodeData();
  data.legacy({ 'builtin:zai-coding-plan': legacyKey('old.key', modelIds) });
  return data;
}

test.each(['providerModelRules', 'manualProviderModelRules'])(
  'a model that %s switches off cannot be chosen',
  async (list) => {
    const data = upgraded();
    const rule = (providerId, modelId, config) => ({ providerId, modelId, config });
    const rules = [
      rule(INDIVIDUAL, 'GLM-5.3-Flash', { enabled: false }),
      rule(INDIVIDUAL, 'GLM-5.3', { properties: {} }),
      rule('another', 'GLM-5.3', { enabled: false }),
    ];
    writeFileSync(
      zcodeFilesOf(data.env).personal,
      JSON.stringify({ config: { modelConfigRules: { [list]: rules } } }),
    );

    expect(await choose(data)).toMatchObject({ modelId: 'GLM-5.3', tier: 'strong' });
    await expect(choose(data, { tier: 'fast' })).rejects.toMatchObject(failure('bad-model', /no fast model/));
    await expect(access(data, { provider: INDIVIDUAL, modelId: 'GLM-5.3-Flash' })).rejects.toThrow(
      /no longer offers/,
    );
    expect((await access(data, { provider: INDIVIDUAL })).review.modelId).toBe('GLM-5.3');
    const [{ models }] = (await listModels(data.env, data.config({}))).providers;
    expect(models.map(({ disabledReason }) => disabledReason?.code)).toEqual([
      undefined,
      'model-switched-off',
    ]);
  },
);

describe('the provider', () => {
  test('an upgraded login uses its stored key', async () => {
    expect(await choose(upgraded())).toEqual({
      providerId: INDIVIDUAL,
      modelId: 'GLM-5.3-Flash',
      tier: 'fast',
      thoughtLevel: 'high',
      warnings: [],
    });
  });

  test("a key in a provider's headers counts as a secret", async () => {
    const data = zcodeData();
    const api = { headers: { Authorization: 'Bearer gateway.key', 'X-Title': 'My editor' } };
    data.enter(enteredKey('mine', 'zai-api', '', { config: { access: { apiKey: 'entered.key' }, api } }));
    expect((await access(data, { provider: 'mine' })).secrets).toEqual(['entered.key', 'gateway.key']);
  });

  test('a fresh login uses the key entered in ZCode, without asking the keychain', async () => {
    const data = zcodeData();
    data.keychain();
    data.login({ encode: data.encodeV2Os });
    await expect(choose(data)).rejects.toMatchObject(
      failure('no-provider', /logged in, but.*enter your plan/),
    );
    data.enter(enteredKey('mine', 'zai-api', ' entered.key\n'));
    expect(await choose(data)).toMatchObject({ providerId: 'mine', warnings: [] });
    expect((await access(data, { provider: 'mine' })).provider).toMatchObject({
      apiKey: 'entered.key',
      api: { type: 'anthropic-messages', baseUrl: ZAI },
    });
    expect(data.keychainCalls()).toEqual([]);
  });

  test('a Coding Plan outranks the rest across all three sources', async () => {
    const data = zcodeData();
    data.login({ keys: { team: 'team.key', individual: 'own.key' } });
    data.enter(
      enteredKey('paid', 'zai-standard-api', 'paid.key'),
      enteredKey('off', 'zai-api', 'off.key', { enabled: false }),
      enteredKey('blank', 'zai-api', ' '),
      enteredKey('mine', 'bigmodel-api', 'entered.key'),
    );
    data.legacy({
      'builtin:zai': legacyKey('a.key'),
      'builtin:zai-start-plan': legacyKey('b.key'),
      'builtin:zai-coding-plan': legacyKey('c.key'),
      'no-models': legacyKey('d.key', [], { models: [] }),
      mine: legacyKey('imported.key'),
    });
    const { providers, selectedProvider } = await listModels(data.env, data.config());
    expect(providers.map(({ providerId }) => providerId)).toEqual([
      INDIVIDUAL,
      'account:zai-team-coding-plan',
      'mine',
      'builtin:zai-coding-plan',
      'builtin:zai-start-plan',
      'paid',
      'builtin:zai',
    ]);
    expect(selectedProvider).toBe(INDIVIDUAL);
    expect(await choose(data, {}, { preferredProvider: 'paid' })).toMatchObject({ providerId: 'paid' });
    expect((await access(data, { provider: INDIVIDUAL })).secrets).toEqual(
      expect.arrayContaining(['own.key', 'team.key', 'off.key', 'd.key', 'imported.key']),
    );
  });

  test.each([
    [
      'the login cannot be decrypted',
      (data) => data.login({ keys: { individual: 'k' }, encode: () => 'enc:v9' }),
    ],
    ['the login has no stored key', (data) => data.login()],
    [
      'the entered keys are broken',
      (data) => data.write('.zcode/v2/provider_config.json', '{"apiKey": sec.ret}'),
    ],
    ["the plan's template is unknown", (data) => data.enter(enteredKey('new-coding-plan', 'new', 'sec.ret'))],
  ])('pay-per-use does not stand in when %s', async (_, arrange) => {
    const data = zcodeData();
    data.legacy({ 'builtin:zai': legacyKey('paid.key') });
    expect((await choose(data)).warnings).toEqual([expect.stringContaining('builtin:zai (pay-per-use)')]);
    arrange(data);
    const error = await choose(data).catch((refusal) => refusal);
    expect(error).toMatchObject(failure('no-provider', /To use builtin:zai .* --provider/));
    expect(error.message).not.toContain('sec.ret');
    expect(await listModels(data.env, data.config())).toMatchObject({ selectedProvider: null });
    expect(await choose(data, { provider: 'builtin:zai' })).toMatchObject({ providerId: 'builtin:zai' });
  });

  test('an absent preferred provider gives way to a plan, and to nothing else', async () => {
    const config = { preferredProvider: 'builtin:zai-coding-plan' };
    expect(await choose(upgraded(), {}, config)).toMatchObject({
      providerId: INDIVIDUAL,
      warnings: [expect.stringContaining('is not available')],
    });
    const data = zcodeData();
    data.legacy({ 'builtin:zai': legacyKey('paid.key') });
    await expect(choose(data, {}, config)).rejects.toMatchObject(failure('no-provider', /preferredProvider/));
  });

  test('an unknown --provider is refused with the choices', async () => {
    await expect(choose(upgraded(), { provider: 'x' })).rejects.toMatchObject(
      failure('bad-model', INDIVIDUAL),
    );
  });

  test("a key that an earlier account left is not this account's", async () => {
    const data = zcodeData();
    data.login({ account: 'someone-else', keys: { individual: 'their.key' } });
    await expect(choose(data)).rejects.toMatchObject({ code: 'no-provider' });
  });

  test("ZCode's setting moves its folder, ahead of ZCODE_DATA_BASE_DIR", async () => {
    const data = upgraded();
    const base = join(data.write('moved/keep', ''), '..');
    renameSync(join(data.home, '.zcode'), join(base, '.zcode'));
    data.env.ZCODE_DATA_BASE_DIR = base;
    expect(await choose(data)).toMatchObject({ providerId: INDIVIDUAL });
    data.env.ZCODE_DATA_BASE_DIR = data.home;
    data.write('.zcode/v2/setting.json', { dataBaseDir: base });
    expect(await choose(data)).toMatchObject({ providerId: INDIVIDUAL });
  });

  test('ZCODE_CONFIG_PATH names the legacy file, which may have a byte order mark', async () => {
    const data = zcodeData();
    const text = JSON.stringify({ provider: { 'builtin:zai-coding-plan': legacyKey('old.key') } });
    data.env.ZCODE_CONFIG_PATH = data.write('elsewhere.json', `\uFEFF${text}\r\n`);
    expect(await choose(data)).toMatchObject({ providerId: 'builtin:zai-coding-plan' });
  });

  test("an update of the App's table is seen", async () => {
    const data = upgraded();
    await choose(data);
    const table = readFileSync(data.builtinPath, 'utf8').replaceAll('GLM-5.3', 'GLM-6');
    data.write('app/config/provider/zcode-builtin.json', table);
    expect(await choose(data)).toMatchObject({ modelId: 'GLM-6-Flash' });
    data.write('app/config/provider/zcode-builtin.json', '{');
    await expect(choose(data)).rejects.toMatchObject(failure('zcode-failed', /Reinstall/));
  });
});

describe('tiers and thought levels', () => {
  test('each tier takes its newest model, unless the config names one', async () => {
    const data = withModels('GLM-4.5-Air', 'GLM-5.9', 'GLM-5.10', 'GLM-5-Turbo', 'glm-5.1-LITE');
    expect((await choose(data)).modelId).toBe('glm-5.1-LITE');
    expect((await choose(data, { tier: 'Strong' })).modelId).toBe('GLM-5.10');
    expect((await choose(data, {}, { tiers: { fast: 'glm-5-turbo' } })).modelId).toBe('GLM-5-Turbo');
    expect(await choose(data, {}, { tiers: { fast: 'GLM-9' } })).toMatchObject({
      modelId: 'glm-5.1-LITE',
      warnings: [expect.stringMatching(/tiers\.fast .* "GLM-9"/)],
    });
  });

  test('without a fast model the default is strong, and asking for fast is refused', async () => {
    const data = withModels('GLM-5.3');
    expect(await choose(data)).toMatchObject({ tier: 'strong', modelId: 'GLM-5.3' });
    await expect(choose(data, { tier: 'fast' })).rejects.toMatchObject(failure('bad-model', /no fast model/));
  });

  test('a model without `high` runs at its highest level', async () => {
    const data = withModels('GLM-5-Turbo');
    const { providerId, modelId, thoughtLevel } = await choose(data);
    expect(thoughtLevel).toBeNull();
    expect(await access(data, { provider: providerId, modelId })).toMatchObject({
      reasoningLevel: 'enabled',
      review: { modelId, reasoningLevel: 'disabled' },
    });
    await expect(choose(data, { thought: 'high' })).rejects.toMatchObject(
      failure('bad-model', /disabled, enabled/),
    );
  });

  test('the levels can depend on the kind of API', async () => {
    const data = zcodeData();
    data.legacy({ proxy: legacyKey('proxy.key', ['GLM-5.3'], { kind: 'openai' }) });
    expect(await choose(data, { thought: 'Brief' })).toMatchObject({ thoughtLevel: 'brief' });
  });

  test('review uses the fast model at `low`, unless the config says otherwise', async () => {
    const entry = { provider: INDIVIDUAL, modelId: 'GLM-5.3', thoughtLevel: 'max' };
    expect(await access(upgraded(), entry)).toMatchObject({
      reasoningLevel: 'max',
      review: { modelId: 'GLM-5.3-Flash', reasoningLevel: 'low' },
    });
    const { review } = await access(upgraded(), entry, { review: { model: 'GLM-5.3', thought: 'high' } });
    expect(review).toEqual({ modelId: 'GLM-5.3', reasoningLevel: 'high' });
    const { warnings } = await choose(upgraded(), {}, { review: { thought: 'lwo' } });
    expect(warnings).toEqual([expect.stringMatching(/review\.thought .* "lwo"/)]);
  });
});

describe('a stored session', () => {
  test('keeps a legacy provider when a better one appears, and spares the keychain', async () => {
    const data = withModels('GLM-5.3');
    data.keychain();
    data.login({ keys: { individual: 'own.key' }, encode: data.encodeV2Os });
    const { provider } = await access(data, { provider: 'builtin:zai-coding-plan' });
    expect(provider.apiKey).toBe('old.key');
    expect(data.keychainCalls()).toEqual([]);
  });

  test('is refused when its provider or model has gone', async () => {
    const data = withModels('GLM-5.3');
    await expect(access(data, { provider: INDIVIDUAL })).rejects.toMatchObject(
      failure('no-provider', /never changes provider/),
    );
    await expect(
      access(data, { provider: 'builtin:zai-coding-plan', modelId: 'GLM-4' }),
    ).rejects.toMatchObject(failure('bad-model', /no longer offers/));
  });

  test("gets a private provider file in ZCode's canonical form", async () => {
    const data = withModels('GLM-5.3');
    const path = writeProviderFile(data.home, (await access(data, { provider: null })).provider);
    expect(readFileSync(path, 'utf8')).toBe(
      `{"schemaVersion":1,"config":{"providerConfigRules":{"providerRules":[{
        "providerId":"zcode-executor","providerName":"zcode-executor","config":{"group":"standard-personal",
        "access":{"type":"api-key","apiKey":"old.key"},"api":{"type":"anthropic-messages","baseUrl":"${BIGMODEL}"},
        "personalModelIds":["GLM-5.3"],"modelOrder":["GLM-5.3"]}}]},
        "modelConfigRules":{"providerModelRules":[],"manualProviderModelRules":[]}}}`.replace(/\s/g, ''),
    );
    if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
  });
});

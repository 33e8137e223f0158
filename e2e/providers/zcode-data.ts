// Writes ZCode's own files piece by piece, for the odd and broken logins that the provider tests need.
import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { platform, tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadConfig } from '../../app/runner/store/config.ts';

export const ZAI = 'https://api.z.ai/api/anthropic';
export const BIGMODEL = 'https://open.bigmodel.cn/api/anthropic';

const sha256 = (data) => createHash('sha256').update(data).digest();

function seal(key, text) {
  const iv = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', key, iv);
  const data = Buffer.concat([cipher.update(text), cipher.final()]);
  return [iv, cipher.getAuthTag(), data].map((part) => part.toString('base64url')).join('.');
}

const v2 = (source, key) => (text) =>
  `enc:v2:${source}:${sha256(key).toString('hex').slice(0, 24)}:${seal(key, text)}`;

export const encodeV1 = (secret) => (text) => `enc:v1:${seal(sha256(secret), text)}`;
export const encodeV2Env = (secret) => v2('env', sha256(secret));

const levels = (modelMatch, values, more = {}) => ({
  modelMatch,
  ...more,
  config: { optionSpecs: { reasoningLevel: { values } } },
});

const endpoint = (baseUrl) => ({
  api: { type: 'anthropic-messages', baseUrl },
  builtinModelIds: ['GLM-5.3', 'GLM-5.3-Flash'],
});

const FAMILIES = Object.entries({ zai: ZAI, bigmodel: BIGMODEL });

const BUILTIN = {
  revision: 44,
  config: {
    providerConfigRules: {
      templateRules: FAMILIES.flatMap(([family, baseUrl]) =>
        ['api', 'standard-api'].map((kind) => ({
          templateId: `${family}-${kind}`,
          config: endpoint(baseUrl),
        })),
      ),
      providerRules: FAMILIES.flatMap(([family, baseUrl]) =>
        ['individual', 'team'].map((plan) => ({
          providerId: `account:${family}-${plan}-coding-plan`,
          config: endpoint(baseUrl),
        })),
      ),
    },
    modelConfigRules: {
      modelRules: [
        levels('.*', ['disabled', 'enabled']),
        levels('.*glm-5\\.3.*', ['low', 'high', 'max']),
        levels('glm', ['only-a-prefix']),
        levels('(unclosed', ['never']),
        { modelMatch: '.*', config: { properties: { contextWindow: 1 } } },
      ],
      modelApiRules: [levels('glm-5\\.3', ['brief', 'long'], { apiTypeMatch: 'openai-responses' })],
    },
  },
};

export function enteredKey(providerId, templateId, apiKey, more = {}) {
  return { providerId, templateId, config: { access: { apiKey } }, ...more };
}

export function legacyKey(apiKey, modelIds = ['GLM-5.3', 'GLM-5.3-Flash'], more = {}) {
  const models = Object.fromEntries(modelIds.map((id) => [id, { name: id, reasoning: true }]));
  return { kind: 'anthropic', options: { apiKey, baseURL: BIGMODEL }, models, ...more };
}

/** A temporary home with an App in it and nobody logged in. It is removed when the test ends. */
export function zcodeData() {
  const home = mkdtempSync(join(tmpdir(), 'zcode-data-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const write = (path, contents, mode = 0o600) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof contents === 'string' ? contents : JSON.stringify(contents), {
      mode,
    });
    return join(home, path);
  };
  const builtinPath = write('app/config/provider/zcode-builtin.json', BUILTIN);
  const credentialsPath = join(home, '.zcode/v2/credentials.json');
  const calls = join(home, 'keychain-calls');
  const osKey = randomBytes(32);
  return {
    home,
    builtinPath,
    write,
    env: {
      HOME: home,
      USERPROFILE: home,
      PATH: join(home, 'bin'),
      ZCODE_BIN: write('app/glm/zcode.cjs', ''),
    },
    encodeV1Fallback: encodeV1(`zcode-credential-fallback:${platform()}:${home}:${userInfo().username}`),
    encodeV2Os: v2('os', osKey),
    keychainAccount: sha256(credentialsPath).toString('hex'),

    config(contents = {}) {
      write('ours/config.json', contents);
      return loadConfig(join(home, 'ours'), home);
    },

    /** Without `keys` it is a fresh login, as 3.18 and later store it. */
    login({ provider = 'zai', keys = {}, encode = (text) => text, account = 'me@1', more = {} } = {}) {
      const family = provider === 'zai' ? 'zai' : 'bigmodel';
      const stored = Object.entries(keys).map(([plan, key]) => [
        `account-provider:coding-plan:account:${family}-${plan}-coding-plan:account:${encodeURIComponent(account)}:api-key`,
        key,
      ]);
      const entries = Object.entries({
        'oauth:active_provider': provider,
        [`oauth:${provider}:user_info`]: JSON.stringify({
          [provider === 'bigmodel' ? 'id' : 'user_id']: 'me@1',
        }),
        zcodejwttoken: 'login.jwt.token',
        ...Object.fromEntries(stored),
        ...more,
      });
      write(
        '.zcode/v2/credentials.json',
        Object.fromEntries(entries.map(([name, text]) => [name, encode(text)])),
      );
    },

    enter: (...providerRules) =>
      write('.zcode/v2/provider_config.json', { config: { providerConfigRules: { providerRules } } }),
    legacy: (provider) => write('.zcode/v2/config.json', { provider }),

    /** Puts the system's keychain tool on PATH. By default it answers with the key of `encodeV2Os`. */
    keychain(answer = `echo ${osKey.toString('base64url')}`) {
      for (const tool of ['security', 'secret-tool']) {
        write(`bin/${tool}`, `#!/bin/sh\necho "$*" >> '${calls}'\n${answer}\n`, 0o700);
      }
    },
    keychainCalls: () => (existsSync(calls) ? readFileSync(calls, 'utf8').trim().split('\n') : []),
  };
}

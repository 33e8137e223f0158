import { chmodSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { saidOf } from '../../contract/errors.ts';
import { inLanguage } from '../../contract/say.ts';
import { configPathOf, loadConfig } from './config.ts';

const HOME = resolve('/home/me');
const JEV_KEY = 'jev_0123456789abcdef';
let dataDir: string;

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'config-'));
});
afterEach(() => rmSync(dataDir, { recursive: true }));

function load(contents, mode = 0o600) {
  writeFileSync(configPathOf(dataDir), contents);
  chmodSync(configPathOf(dataDir), mode);
  return loadConfig(dataDir, HOME);
}

function refusal(action) {
  try {
    action();
  } catch (error) {
    expect(error.code).toBe('config');
    expect(error.message).toContain(configPathOf(dataDir));
    expect(error.message).not.toContain(JEV_KEY.slice(0, 8));
    return error.message;
  }
  expect.unreachable('the config was accepted');
}

test('an absent or blank file gives the defaults', () => {
  const defaults = loadConfig(dataDir, HOME);
  expect(defaults).toEqual({
    allowedRoots: [join(dataDir, 'worktrees')],
    trustedProjects: [],
    waitTimeoutSec: 3600,
    backgroundWaitSec: 30,
    checkTimeoutSec: 1800,
    maxRunning: 4,
    tiers: {},
    passEnv: [],
    extraTools: [],
    environment: [],
    sensitive: [],
    sandbox: {},
    review: {
      enabled: true,
      thought: 'low',
      timeoutMs: 60_000,
      fastMaxTokens: 300,
      slowMaxTokens: 2000,
      jev: { model: 'jev-1.13.0' },
    },
  });
  expect(load('\r\n')).toEqual(defaults);
});

const clean = JSON.stringify(
  { allowedRoots: ['~/工作'], review: { enabled: false, thought: 'max' } },
  null,
  2,
);

test.each([
  ['a clean file', clean],
  ['a byte order mark', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['blank lines', `\n\n${clean}\n\n`],
  ['a padded keyword in capitals', clean.replace('"max"', '" Max "')],
])('reads %s', (_, text) => {
  expect(load(text)).toMatchObject({
    allowedRoots: [join(HOME, '工作')],
    review: { enabled: false, thought: 'max', timeoutMs: 60_000 },
  });
});

test.each([
  ['a wrong type', '{"review":{"enabled":"false"}}', /review\.enabled: .*expected boolean/],
  ['a number out of range', '{"waitTimeoutSec":0}', /waitTimeoutSec/],
  ['a misspelt key', '{"alowedRoots":[]}', /unknown key "alowedRoots"/],
  ['a misspelt inner key', `{"review":{"jev":{"apikey":"${JEV_KEY}"}}}`, /unknown key "review\.jev\.apikey"/],
  ['a relative root', '{"allowedRoots":["work"]}', /allowedRoots\[0\]: expected an absolute path/],
  [
    'a SOCKS proxy',
    '{"review":{"jev":{"proxy":"socks5://127.0.0.1:1"}}}',
    /review\.jev\.proxy: expected an http/,
  ],
  ['a stray comma', '{\n"tiers": {},\n}', /not valid JSON at line 3/],
  ['a key without quotes', `{"review":{"jev":{"apiKey":${JEV_KEY}}}}`, /not valid JSON/],
  ['a list', '[]', /expected object/],
  ['GBK', Buffer.from('{"sensitive":["\xb9\xa4\xd7\xca"]}', 'latin1'), /not UTF-8 text.*save it as UTF-8/],
  ['Latin-1', Buffer.from('{"allowedRoots":["~/caf\xe9"]}', 'latin1'), /not UTF-8 text/],
  ['UTF-16 without its mark', Buffer.from('{}', 'utf16le'), /not UTF-8 text/],
  ['a pattern in passEnv', '{"passEnv":["AWS_*"]}', /passEnv\[0\]: expected a variable's name/],
  ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /save it as UTF-8/],
])('names %s', (_, text, message) => {
  expect(refusal(() => load(text))).toMatch(message);
});

test('a fault is worded in Chinese, down to its cause', async () => {
  const said = await Promise.resolve('{"alowedRoots":[]}').then(load).catch(saidOf);
  expect(inLanguage(said, 'zh-CN')).toBe(
    `${configPathOf(dataDir)}：未知的配置项 "alowedRoots"。请改正该文件，或删除它以使用默认设置。`,
  );
});

test("a built-in tool is taken in any letter case, and another's name is kept", () => {
  expect(load('{"extraTools":[" skill","mcp__Docs__search"]}').extraTools).toEqual([
    'Skill',
    'mcp__Docs__search',
  ]);
});

test('a file that cannot be read is an error, not the defaults', () => {
  mkdirSync(configPathOf(dataDir));
  expect(refusal(() => loadConfig(dataDir, HOME))).toContain('EISDIR');
});

describe.skipIf(process.platform === 'win32')('with a Jev key', () => {
  const withKey = (apiKey) => JSON.stringify({ review: { jev: { apiKey } } });

  test.each([0o600, 0o400])('mode %o is accepted, and the key is kept as typed', (mode) => {
    expect(load(withKey(` ${JEV_KEY}`), mode).review.jev.apiKey).toBe(` ${JEV_KEY}`);
  });

  test.each([0o640, 0o604, 0o700])('mode %o is refused', (mode) => {
    expect(refusal(() => load(withKey(JEV_KEY), mode))).toContain('chmod 600');
  });

  test('a link is refused', () => {
    load(withKey(JEV_KEY));
    renameSync(configPathOf(dataDir), join(dataDir, 'real.json'));
    symlinkSync('real.json', configPathOf(dataDir));
    expect(refusal(() => loadConfig(dataDir, HOME))).toContain('not a link');
  });

  test('a blank key is no key, and sets no rule for the mode', () => {
    expect(load(withKey('  '), 0o644).review.jev.apiKey).toBeUndefined();
  });
});

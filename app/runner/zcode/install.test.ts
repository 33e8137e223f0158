import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { canonicalEnv } from '../../shared/paths.ts';
import { findZcode } from './install.ts';

let home: string;

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'install-')));
});
afterEach(() => rmSync(home, { recursive: true }));

function file(path, text = '') {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text);
  return join(home, path);
}

function resources(folder) {
  return {
    script: file(`${folder}/glm/zcode.cjs`),
    builtinConfigPath: file(`${folder}/config/provider/zcode-builtin.json`),
  };
}

const plist = (version) => `<plist><dict>
  <key>CFBundleExecutable</key>\r\n  <string>ZCode Beta</string>
  <key>CFBundleShortVersionString</key>\r\n  <string>${version}</string>
</dict></plist>`;

const failure = (code, text) => expect.objectContaining({ code, message: expect.stringMatching(text) });

test('a macOS App gives its own Electron and its version', () => {
  const files = resources('ZCode.app/Contents/Resources');
  const runtime = file('ZCode.app/Contents/MacOS/ZCode Beta');
  file('ZCode.app/Contents/Info.plist', plist('4.0.0'));
  expect(findZcode({ ZCODE_BIN: join(home, 'ZCode.app') })).toEqual({
    ...files,
    runtime,
    appVersion: '4.0.0',
  });
});

test("a macOS App's Helper comes before its main binary", () => {
  resources('ZCode.app/Contents/Resources');
  file('ZCode.app/Contents/MacOS/ZCode');
  const helper = file('ZCode.app/Contents/Frameworks/ZCode Helper.app/Contents/MacOS/ZCode Helper');
  expect(findZcode({ ZCODE_BIN: join(home, 'ZCode.app') }).runtime).toBe(helper);
});

test.each(['ProgramFiles', 'PROGRAMFILES', 'programfiles', 'Zcode_Bin'])(
  'Windows may spell a variable %s',
  (name) => {
    const { script } = resources('ZCode/resources');
    const env = { LocalAppData: join(home, 'none'), [name]: name === 'Zcode_Bin' ? script : home };
    expect(findZcode(canonicalEnv(env, 'win32'), 'win32').script).toBe(script);
    expect(canonicalEnv(env, 'linux')).toEqual(env);
  },
);

test('a Windows App is found under LOCALAPPDATA', () => {
  const files = resources('Programs/ZCode/resources');
  const runtime = file('Programs/ZCode/ZCode.exe');
  expect(findZcode({ LOCALAPPDATA: home }, 'win32')).toEqual({ ...files, runtime, appVersion: null });
});

test.each(['app/resources/glm/zcode.cjs', 'app/resources', 'app', '~/app'])(
  'ZCODE_BIN may be %s',
  (given) => {
    const files = resources('app/resources');
    const runtime = file('app/zcode');
    const env = { HOME: home, USERPROFILE: home, PWD: home, ZCODE_BIN: given };
    expect(findZcode(env)).toMatchObject({ ...files, runtime });
  },
);

test("a link leads to the App's files, and a script without an Electron runs on our runtime", () => {
  const { script, builtinConfigPath } = resources('unpacked');
  symlinkSync(script, join(home, 'zcode.cjs'));
  expect(findZcode({ ZCODE_BIN: join(home, 'zcode.cjs') })).toMatchObject({
    builtinConfigPath,
    runtime: process.execPath,
  });
});

test('a missing App is reported with the places that were tried', () => {
  expect(() => findZcode({ LOCALAPPDATA: home }, 'win32')).toThrow(
    failure('zcode-missing', /Programs.*Install the ZCode App/),
  );
  expect(() => findZcode({ ZCODE_BIN: home })).toThrow(failure('zcode-missing', /where ZCODE_BIN points/));
});

test('an App without the provider table is too old', () => {
  const script = file('ZCode.app/Contents/Resources/glm/zcode.cjs');
  file('ZCode.app/Contents/Info.plist', plist('3.11.2'));
  expect(() => findZcode({ ZCODE_BIN: script })).toThrow(
    failure('zcode-old', /ZCode 3\.11\.2 is too old.*Update the ZCode App to 3\.12/),
  );
});

test('the provider table can be given by itself', () => {
  const env = {
    ZCODE_BIN: file('glm/zcode.cjs'),
    ZCODE_BUILTIN_PROVIDER_CONFIG_FILE: join(home, 'table.json'),
  };
  expect(() => findZcode(env)).toThrow(failure('zcode-missing', /ZCODE_BUILTIN_PROVIDER_CONFIG_FILE/));
  const table = file('table.json');
  expect(findZcode(env).builtinConfigPath).toBe(table);
});

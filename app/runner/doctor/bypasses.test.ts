import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFile } from '../../../e2e/support/files.ts';
import { findBypasses } from './bypasses.ts';

const hook = (event, matcher?) => ({
  [event]: [{ matcher, hooks: [{ type: 'command', command: 'x --token=1' }] }],
});

test.each(['a list', 'a map'])(
  'the deciding hooks of enabled plugins are listed, from %s of installs',
  (form) => {
    const home = mkdtempSync(join(tmpdir(), 'plugins-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const write = (path, content) => writeFile(join(home, path), content);
    const store = '.zcode/cli/plugins';
    const installs = ['auto', 'off', 'quiet', 'broken'].map((name) => ({
      id: `${name}@shop`,
      installPath: join(home, name),
    }));
    const plugins =
      form === 'a list'
        ? installs
        : Object.fromEntries(installs.map(({ id, ...install }) => [id, [install]]));
    write(`${store}/installed_plugins.json`, { version: 1, plugins });
    write('auto/.claude-plugin/plugin.json', { name: 'auto', hooks: ['./more.json', './hooks/hooks.json'] });
    write('auto/hooks/hooks.json', { hooks: hook('PreToolUse', 'Bash') });
    write('auto/more.json', { hooks: hook('PermissionRequest') });
    write('off/hooks/hooks.json', { hooks: hook('PreToolUse') });
    write('quiet/hooks/hooks.json', { hooks: hook('SessionStart') });
    const broken = write('broken/hooks/hooks.json', '{');
    write(`${store}/cache/official/bundled/1.0.0/hooks/hooks.json`, { hooks: hook('PreToolUse', 'Edit') });
    write('mine/.zcode-plugin/plugin.json', { name: 'local', hooks: hook('PreToolUse', 'Write') });
    const enabledPlugins = {
      'auto@shop': true,
      'off@shop': false,
      'quiet@shop': true,
      'broken@shop': true,
      'bundled@official': true,
    };
    const found = (settings) => {
      write('.zcode/cli/config.json', {
        plugins: { enabledPlugins, dirs: [join(home, 'mine')], ...settings },
      });
      return findBypasses({ HOME: home, USERPROFILE: home }).map(String);
    };

    expect(found({})).toEqual([
      'A PreToolUse hook of the plugin auto@shop can approve Bash.',
      'A PermissionRequest hook of the plugin auto@shop can approve any tool.',
      `${broken} is not valid JSON. It may hold allow rules or hooks.`,
      'A PreToolUse hook of the plugin bundled@official can approve Edit.',
      'A PreToolUse hook of the plugin local@inline can approve Write.',
    ]);
    expect(found({ enabled: false })).toEqual([]);
  },
);

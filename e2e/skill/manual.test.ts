import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { PROJECT_ROOT } from '../support/files.ts';
import { skillCharacters } from './counts.ts';
import { brokenLinks, FLAGS, relativeLinks, unknownNames } from './manual.ts';

/** Flags of other programs and earlier releases, which a page names without their program. */
const FOREIGN_FLAGS = {
  'desktop.md': ['--background'],
  'red-lines.md': ['--output', '--write', '--fix'],
  'CHANGELOG.md': ['--checkpoint', '--task-type'],
};

const SKILL_FOLDER = join('skills', 'zcode-executor');

const read = (page) => readFileSync(join(PROJECT_ROOT, page), 'utf8').replaceAll('\r\n', '\n');
const pagesIn = (folder, recursive = true) =>
  readdirSync(join(PROJECT_ROOT, folder), { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

describe.each([...pagesIn('.', false), ...pagesIn('docs'), ...pagesIn('skills'), 'e2e/README.md'])(
  '%s',
  (page) => {
    test('names only commands and flags that exist, and its links resolve', () => {
      expect.soft(unknownNames(read(page), FOREIGN_FLAGS[basename(page)])).toEqual([]);
      expect.soft(brokenLinks(read(page), join(PROJECT_ROOT, page))).toEqual([]);
    });
  },
);

test('the CLI reference lists exactly the commands, and every flag', () => {
  const reference = read('docs/cli.md');
  const table = /^## Commands\n(.*?)^#/ms.exec(reference)?.[1] ?? '';
  expect([...table.matchAll(/^\| `([\w-]+)/gm)].map(([, name]) => name).sort()).toEqual(
    [...FLAGS.keys()].sort(),
  );
  expect([...FLAGS.values()].flat().filter((flag) => !reference.includes(flag))).toEqual([]);
});

describe('the checks themselves', () => {
  test.each([
    ['Run `zcode-executor dispatch`.', 'there is no command dispatch'],
    ['Run `merge <id>`.', 'there is no command merge'],
    ['Use `follow --wait`.', 'follow has no --wait'],
    ['Use `app --json`.', 'app has no --json'],
    ['Add `--checkpoint`.', 'the CLI has no --checkpoint'],
    ['```sh\nzcode-executor send x "a; b" \\\n  --tasks t.md\n```', 'send has no --tasks'],
    ['```sh\nnpm ci && node dist/cli.cjs install\n```', 'there is no command install'],
    ['```sh\nA=1 ~/.local/bin/zcode-executor doctor --fix\n```', 'doctor has no --fix'],
  ])('catch %j', (markdown, problem) => {
    expect(unknownNames(markdown)).toEqual([problem]);
  });

  test("pass over other programs' flags and quoted text", () => {
    const code = ['zcode-executor list --json | jq --raw-output .', 'zcode-executor send x "add --color"'];
    expect(unknownNames(`\`git diff --cached\`\n\`\`\`sh\n${code.join('\n')}\n\`\`\``)).toEqual([]);
  });

  test('catch a missing file, image and heading', () => {
    const markdown =
      '[a](cli.md#exit-codes) [b](gone.md) [c](cli.md#gone) <img src="gone.png"> `[d](code.md)`';
    const broken = brokenLinks(markdown, join(PROJECT_ROOT, 'docs', 'gate.md'));
    expect(broken).toEqual(['gone.md', 'cli.md#gone', 'gone.png']);
  });
});

describe('the skill', () => {
  const [, header] = /^---\n(.*?)\n---\n/s.exec(read(join(SKILL_FOLDER, 'SKILL.md'))) ?? [];
  const { name, description, 'allowed-tools': allowedTools } = parse(header);

  test('keeps to the limits that the validator does not check', () => {
    expect(name).toBe('zcode-executor');
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(skillCharacters()).toBeLessThanOrEqual(4500);
  });

  test("leaves to the user's prompt whatever approves, lands, deletes or runs the live check", () => {
    const rule = /Bash\(zcode-executor (\w+)( \*)?\)/g;
    expect(allowedTools.replace(rule, '').trim()).toBe('');
    for (const [, command, anyFlags] of allowedTools.matchAll(rule)) {
      expect([...FLAGS.keys()]).toContain(command);
      expect(['approve', 'land', 'verify', 'discard', 'remove', 'prune']).not.toContain(command);
      if (command === 'doctor') expect(anyFlags).toBeUndefined();
    }
  });

  test('links to each of its files, and to nothing outside the folder that is installed', () => {
    const pages = pagesIn(SKILL_FOLDER);
    const linked = pages.flatMap((page) =>
      relativeLinks(read(page)).map((link) => join(dirname(page), link.split('#')[0])),
    );
    expect(new Set([join(SKILL_FOLDER, 'SKILL.md'), ...linked])).toEqual(new Set(pages));
  });
});

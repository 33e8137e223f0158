import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseTaskHeader, storedHeaderOf } from './task-header.ts';

const KEYS = 'scope: ["src/**", "!src/legacy/**"]\nsetup: npm ci\nchecks:\n  - npm test\n  - npm run lint\n';
const CLEAN = `---\n${KEYS}---\n# T-12\n\n---\n`;
const READ = { scope: ['src/**', '!src/legacy/**'], setup: ['npm ci'], checks: ['npm test', 'npm run lint'] };
const NOTHING = { scope: null, setup: [], checks: null };
const parse = (text) => parseTaskHeader(text, 'T.md');
const header = (keys) => parse(`---\n${keys}\n---\n# Task\n`);

test.each([
  ['clean', CLEAN],
  ['BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['blank lines', `\n  \n${CLEAN.replaceAll('\n', '\n\n')}`],
  ['trailing spaces', CLEAN.replaceAll('\n', ' \n')],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['letter case', CLEAN.replace('scope', 'Scope').replace('checks', 'CHECKS')],
  ['other front matter', CLEAN.replace('checks', 'title: Fix: the "bug\ntags:\n  - a\nchecks')],
  ['a note that names a key', CLEAN.replace('checks', 'notes: |\n  scope: a\nchecks')],
  ['a title above', `# T-12\n\n${CLEAN}`],
  ['an underlined title above', `T-12\n====\n${CLEAN}`],
  ['prose above', `Here is the task.\n${CLEAN}`],
  ['a comment above', `<!-- draft -->\n${CLEAN}`],
  ["an editor's front matter above", `---\ncreated: today\n---\n${CLEAN}`],
  ['no first fence', CLEAN.slice(4)],
  ...['--', '----', '—', '- - -', '***', '===', '+++', '－－－', '```', '~~~'].map((fence) => [
    `fences of ${fence}`,
    `${fence}\n${KEYS}${fence}\n# T-12\n`,
  ]),
  ['a code block below the title', `# T-12\n\`\`\`yaml\n${KEYS}\`\`\`\n`],
  ['a code block within the fences', `---\n\`\`\`yaml\n${KEYS}\`\`\`\n---\n`],
  ['all in a code block', `\`\`\`markdown\n${CLEAN}\`\`\`\n`],
  ['all indented', CLEAN.replace(/^/gm, '    ')],
  ['a key indented by mistake', CLEAN.replace('setup', ' setup')],
  ['tabs', CLEAN.replaceAll('  - ', '\t-\t')],
  ['full-width signs', CLEAN.replace(/: ?/g, '：').replace(', ', '，').replace('[', '【').replace(']', '】')],
  ['curly quotes', CLEAN.replace(/"(.*?)"/g, '“$1”')],
  ['no quotes', CLEAN.replaceAll('"', '')],
  ['no brackets', CLEAN.replace(/[[\]]/g, '')],
  ['bold keys', CLEAN.replace(/^(\w+):/gm, '**$1:**')],
  ...['* ', '• ', '– ', '1. ', '- [ ] ', '- $ '].map((bullet) => [bullet, CLEAN.replaceAll('  - ', bullet)]),
  ['backticks', CLEAN.replace(/npm .*/g, '`$&`')],
  ['comments', CLEAN.replace(/(test|\]|checks:)$/gm, "$1 # it's this\n# more")],
  ['JSON', `---\n${JSON.stringify(READ, null, 2)}\n---\n`],
  ['text that repeats a key', `${CLEAN}Checks: npm test\n`],
])('reads a header: %s', (_, text) => {
  expect(parse(text)).toMatchObject(READ);
});

test.each([
  'scope: src/ test/',
  'scope: src/, test/',
  'scope: src/、test/',
  'scope: "src/ test/"',
  'scope: [src/ test/]',
  'scope:src/;test/',
  'scope:\n  src/\n  test/',
  'scope: |\n  src/\n  test/',
  'scope: [\n  "src/",\n  "test/",\n]',
  'scope: src/\n  - test/',
])('%j is two folders', (keys) => {
  expect(header(keys).scope).toEqual(['src/', 'test/']);
});

test.each([
  ['2024', ['2024']],
  ['src/*.{ts,tsx}', ['src/*.{ts,tsx}']],
  ['\n  - **/*.ts\n  - !src/legacy/**\n  - [id]/a', ['**/*.ts', '!src/legacy/**', '[id]/a']],
  ['["docs/My Notes", "src\\test"]', ['docs/My Notes', 'src\\test']],
])('scope: %j', (value, scope) => {
  expect(header(`scope: ${value}`).scope).toEqual(scope);
});

test.each([
  ['true', ['true']],
  ['[]', []],
  ['[ pytest -q, "a, b" ]', ['pytest -q', 'a, b']],
  ['[ -f a ] && [ -f b ]', ['[ -f a ] && [ -f b ]']],
  ['[ "$(cat a)" = 42 ]', ['[ "$(cat a)" = 42 ]']],
  [
    '\n  - ! grep TODO src\n  - echo a: b\n  - "$PY" -m pytest',
    ['! grep TODO src', 'echo a: b', '"$PY" -m pytest'],
  ],
  ['grep -q "issue #12" a # why', ['grep -q "issue #12" a']],
  ['grep -q "你好，世界" a', ['grep -q "你好，世界" a']],
  ['\n  - npm test &&\n    npm run lint \\\n    src', ['npm test && npm run lint src']],
  ['>-\n  pytest\n  --quiet', ['pytest --quiet']],
  ['|\n  false\n  true', ['false\ntrue']],
  [
    '\n  - |\n    cat <<EOF\n    ---\n    - a # b\n    scope: c\n    EOF\n  - true',
    ['cat <<EOF\n---\n- a # b\nscope: c\nEOF', 'true'],
  ],
])('checks: %j', (value, checks) => {
  expect(header(`checks: ${value}`)).toMatchObject({ scope: null, checks });
});

test('commands that a YAML or JSON library wrote come back as they were', () => {
  const word = fc.constantFrom(
    'a',
    '"b #c"',
    "'d: e'",
    '&&',
    '$F',
    '[',
    ']',
    '*',
    '!',
    '\\n',
    '{g,h}',
    '\nx',
  );
  const command = fc
    .array(word, { maxLength: 5 })
    .map((words) => ['run', ...words].join(' ').replaceAll(' \n', '\n'));
  fc.assert(
    fc.property(fc.array(command, { minLength: 1, maxLength: 3 }), (checks) => {
      expect(header(stringify({ checks }, { lineWidth: 0 })).checks).toEqual(checks);
      expect(header(`checks: ${JSON.stringify(checks)}`).checks).toEqual(checks);
    }),
    { seed: 13, numRuns: 500 },
  );
});

test.each([
  ['checks: echo the end', { checks: ['echo the end'] }],
  ['Scope: src', { scope: ['src'] }],
  ['\ntitle: x\nchecks: test -f a', { checks: ['test -f a'] }],
  ['Checks: cat a | grep the', { checks: ['cat a | grep the'] }],
])('reads %j between fences below a title', (keys, read) => {
  expect(parse(`# T\n\n---\n${keys}\n---\nDo it.`)).toMatchObject(read);
});

test('the body is all but the header', () => {
  expect(parse(CLEAN).body).toBe('# T-12\n\n---');
  expect(parse(`# T-12\r\n\`\`\`\r\n---\r\n${KEYS}---\r\n\`\`\`\r\nDo it.\r\n`).body).toBe('# T-12\nDo it.');
});

test.each([
  '',
  '---\n---\n',
  '---\n# a comment\n---',
  '---\ntitle: a\n---\nText',
  '---\nFix the parser.\n',
  '---\nNote: be brief\nFix the parser.\n---\n',
  '# Task\n\nOne.\n\n---\n\nTwo.\n\n---\n',
  '# Task\n---\nScope: only the parser\n---\n',
  '# Task\nKeep it in\nscope: nothing else is to change.\n',
  '# Task\nScope: small\nSetup: npm ci\nChecks:\n- make sure that it builds\n',
  '## Scope\n- src/**\n## Checks\n- npm test\n**Scope:** `src/**`',
  '# Task\nscope: keep changes minimal\nChecks: go through each page\n',
  '# Task\n```py\nscope = "a/b"\n```\nSet:\n```yaml\nchecks: true\n```\n',
  '# 任务\nscope：只改解析器\n',
  'Add this:\n```yaml\npermissions:\n  checks: write\nscope: openid\n```\n',
  '---\n---\nDocument this:\n```\n---\nscope: src/**\n---\n```\n',
])('finds no header in %j', (text) => {
  expect(parse(text)).toEqual({ ...NOTHING, body: text.trim() });
});

test.each([
  ['title: x\nScopes: src', /line 3: unknown key "Scopes". Did you mean "scope"/],
  ['scope: a\nScope: b', /line 3: scope is given twice/],
  ['scoep: src', /line 2: .*"scope"/],
  ['check: npm test', /line 2: .*"checks"/],
  ['set-up: npm ci', /line 2: .*"setup"/],
  ['范围：src', /line 2: .*"scope"/],
  ['scope src', /line 2: expected a key/],
  ['task:\n  scope: src', /line 3: expected a key/],
  ['- scope: src/**', /line 2: .*header/],
  ['checks: npm test\nnpm run lint', /line 3: expected a key/],
  ['checks:\n  npm test\n  npm run lint', /line 4: .*another command/],
  ['checks:\n  - npm test\n    npm run lint', /line 4: .*another command/],
  ['checks: >\n  npm test\n  npm run lint', /line 4: .*another command/],
  ['checks: [\n  npm test\n  npm run lint\n]', /line 4: .*another command/],
  ['checks: "npm test\n  npm run lint"', /line 3: .*another command/],
  ['checks: npm test, npm run lint', /line 2: this comma/],
  ['checks: [pytest --cov=a,b]', /line 2: this comma/],
  ['checks: - a - b', /line 2: .*list of text/],
  ['checks:\n  -npm test', /line 3: .*list of text/],
  ['checks:\n  - run: npm test', /line 3: .*list of text/],
  ['checks: grep -q #fff a.css', /line 2: "#fff a.css" would be dropped/],
  ['checks: true ＆＆ false', /line 2: .*"＆"/],
  ['checks: ! grep “TODO” a', /line 2: .*"“"/],
  ['checks: "grep "a b" c"', /line 2: .*quotes/],
  ['checks: "grep \\bword a"', /line 2: .*backslash/],
  ['checks: |\n  cat <<EOF\n    a\n    EOF\n  false', /line 3: .*here-document/],
  ['checks: |\n    true\n  false', /line 4: .*indented less/],
  ['checks:\n- npm test\n\n# Title\n\n- remove the cache', /line 5: .*heading/],
  ['checks: npm test\n# Title\n- remove the cache', /line 3: .*heading/],
  ['scope: src\n\n# Title\n\nGoal: do it', /line 4: .*heading/],
  ['checks: true\nnpm run test:unit', /line 3: expected a key/],
  ['checks: true\nCI=1 npm test', /line 3: expected a key/],
  ['checks: npm test scope: src/**', /line 2: .*list of text/],
  ['checks: |\n  true ＆＆ false\n  true', /line 3: .*"＆"/],
  ['scope: [src/**], [test/**]', /line 2: .*starts and ends/],
  ['scope: src/**。', /line 2: .*starts and ends/],
  ['checks: npm test\0', /line 2: .*control character/],
  ['scope: src test', /line 2: .*several globs/],
  ['scope: src/** except src/legacy/**', /line 2: .*several globs/],
  ['scope: ../other', /line 2: .*not inside the worktree/],
  ['scope: /srv/app/**', /line 2: .*relative to the worktree/],
  ['scope: [src', /line 2: .*does not end/],
  ['scope: []', /line 2: scope is empty/],
  ['scope:', /line 2: .*empty value/],
])('refuses %j', (keys, message) => {
  expect(() => header(keys)).toThrow(message);
});

test.each([
  ['\n---\nscope: src\n', /T\.md, line 2: .*never ends/],
  ['# T\n---\nscope: src\n# Goal\n', /line 2: .*never ends/],
  ['scope: src\nchecks: npm test\n\nDo it.', /line 1: .*not in it/],
  ['# T\nDo it.\n\nChecks:\n- npm test\n', /line 4: .*not in it/],
  ['Like this:\n```\n---\nscope: src\n---\n```\n', /line 4: .*not in it/],
  ['# T\n\n---\nscpoe: src/**\n---\n', /line 4: .*"scope"/],
  ['> ---\n> scope: src/**\n> ---\n', /line 2: .*not in it/],
  ['--- scope: src/** ---\n', /line 1: .*not in it/],
  ['---\nscope: src\n---\nchecks: npm test\n---\n', /line 4: .*not in it/],
  ['---\ntitle: a\n---\nscope: src\n', /line [34]: /],
  ['---\nscope: src\n---\n---\nscope: lib\n---\n', /line 5: .*not in it/],
])('refuses the file %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('a snapshot that the first release accepted keeps its scope and checks', () => {
  expect(storedHeaderOf('---\r\nScope: docs/My Notes\r\nchecks:\r\n  false\r\n  true\r\n---\r\n')).toEqual({
    scope: ['docs/My Notes'],
    checks: ['false\n  true'],
  });
  expect(storedHeaderOf('---\nscope: [a]\nchecks: [b]\nsetup:\n---\n')).toEqual({
    scope: ['a'],
    checks: ['b'],
  });
  expect(storedHeaderOf('scope: src\n')).toEqual({ scope: null, checks: null });
});

test('refuses a header past the limit, and takes a text of any shape', () => {
  expect(() => header(`checks:\n${'- true\n'.repeat(3000)}`)).toThrow(/line 2859: .*passes 20000 characters/);
  for (const piece of ['a ', ' ', 'a/', '"', '-', '# a\n'])
    expect(parse(`${CLEAN}Scope: a${piece.repeat(60_000)}! b`)).toMatchObject(READ);
});

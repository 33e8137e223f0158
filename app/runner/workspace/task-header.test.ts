import { expect, test } from 'vitest';
import { parseTaskHeader } from './task-header.ts';

const CLEAN = '---\nscope: ["src/**", "!src/legacy/**"]\nchecks:\n  - npm test\n---\n# T-12\n\n---\n';
const parse = (text) => parseTaskHeader(text, 'T.md');
const header = (body) => parse(`---\n${body}\n---\n# Task\n`);

test.each([
  ['clean', CLEAN],
  ['BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['leading blank lines', `\n  \n${CLEAN}`],
  ['trailing spaces', CLEAN.replaceAll('\n', ' \n')],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['letter case', CLEAN.replace('scope', 'Scope').replace('checks', 'CHECKS')],
  ['other front matter', CLEAN.replace('checks', 'title: A task\ntags: [a]\nchecks')],
])('reads a header: %s', (_, text) => {
  expect(parse(text)).toEqual({ scope: ['src/**', '!src/legacy/**'], checks: ['npm test'] });
});

test('takes one value for a list, and every value as text', () => {
  expect(header('scope: 2024\nchecks: true')).toEqual({ scope: ['2024'], checks: ['true'] });
  expect(header('scope: src/*.{ts,tsx}').scope).toEqual(['src/*.{ts,tsx}']);
});

test.each(['', '# Task\n---\nscope: a\n---\n', '---\n---\n', '---\n# a comment\n---'])(
  'finds nothing in %j',
  (text) => {
    expect(parse(text)).toEqual({ scope: null, checks: null });
  },
);

test.each([
  ['title: x\nScopes: src', /line 3: unknown key "Scopes". Did you mean "scope"/],
  ['scope: a\nScope: b', /line 3: scope is given twice/],
  ['scoep: src', /line 2: .*"scope"/],
  ['check: npm test', /line 2: .*"checks"/],
  ['scope:\n  - src\n  - !src/legacy/**\n  - test', /line 4: .*leading !.*quotes/],
  ['scope: [src/**, !src/legacy/**]', /line 2: .*leading !/],
  ['checks:\n  - ! grep TODO src', /line 3: .*leading !/],
  ['scope:\n  - **/*.ts', /line 3: .*leading \*.*quotes/],
  ['checks:\n  - echo a: b', /line 3: .*in quotes/],
  ['checks: |\n  npm test\n  npm run lint', /line 2: .*Write a list/],
  ['scope: src/**, test/**', /line 2: .*several globs/],
  ['scope: [“src”]', /line 2: .*curly quotes/],
  ['scope: ../other', /line 2: .*not inside the worktree/],
  ['scope: /srv/app/**', /line 2: .*relative to the worktree/],
  ['checks: npm test\0', /line 2: .*control character/],
  ['scope: []', /line 2: scope is empty/],
  ['scope:', /line 2: .*empty value/],
  ['scope:src', /line 2: expected a key/],
  ['scope: a\nscope: b', /line 3: .*not valid YAML/],
  ['checks:\n\t- npm test', /line 3: .*Indent with spaces/],
])('refuses %j', (body, message) => {
  expect(() => header(body)).toThrow(message);
});

test('refuses a header that never ends, counting blank lines', () => {
  expect(() => parse('\n---\nscope: src\n')).toThrow(/T\.md, line 2: .*never ends/);
});

import { expect, test } from 'vitest';
import { fill, verbatim } from './message.ts';
import { CATALOGS, inLanguage, say } from './say.ts';

const entries = CATALOGS.flatMap((catalog) => Object.entries(catalog));
const namesIn = (template) => new Set([...template.matchAll(/\{(\w+)\}/g)].map(([, name]) => name));

test('no code stands in two catalogs', () => {
  const codes = entries.map(([code]) => code);
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([]);
});

test('the Chinese wording drops no parameter of the English', () => {
  const dropping = entries.filter(([, { en, zh }]) =>
    [...namesIn(en)].some((name) => !namesIn(zh).has(name)),
  );
  expect(dropping.map(([code]) => code)).toEqual([]);
});

test("the panel's wordings name no command of the CLI", () => {
  const naming = entries.filter(([, { en, zh }]) =>
    /zcode-executor [a-z]+[ `]/.test(`${en} ${zh}`.match(/`[^`]*`/g)?.join() ?? ''),
  );
  expect(naming.map(([code]) => code)).toEqual([]);
});

test('a message is its English text in JSON, and keeps its code for the panel', () => {
  const message = say('both', { first: verbatim('Sorry.'), second: say('disk-full', { cause: 'ENOSPC' }) });
  expect(JSON.stringify(message)).toBe('"Sorry. ENOSPC. The disk is full. Free some space and try again."');
  expect(inLanguage(structuredClone(message), 'zh-CN')).toBe(
    'Sorry. 磁盘已满，请释放一些空间后重试。（ENOSPC）',
  );
});

test('a parameter stays text, and picks the word that suits it', () => {
  expect(fill('{n} {n|file|files} in {path}', { n: 1, path: '{n}$&' }, String)).toBe('1 file in {n}$&');
  expect(fill('{n} {n|file|files}', { n: 0 }, String)).toBe('0 files');
});

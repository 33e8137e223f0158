import { expect, test } from 'vitest';
import { setLanguage, t, tWord } from './translate.ts';
import { en, zh } from './words/all.ts';

test('each Chinese message takes the same values as the English one', () => {
  const values = (message) => (message.match(/{{.*?}}/g) ?? []).sort();
  for (const [key, message] of Object.entries(zh)) expect(values(message), key).toEqual(values(en[key]));
});

test('counts follow each language’s plurals', () => {
  setLanguage('zh-CN');
  expect(t('recent.files', { count: 1 })).toBe('1 个文件');
  setLanguage('en');
  expect([1, 1200].map((count) => t('recent.files', { count }))).toEqual(['1 file', '1,200 files']);
});

test('a value is never read as a message, nor an unknown word as a key', () => {
  expect(t('verify.output', { command: '$t(nav.now) {{code}} $&' })).toBe(
    'Output of $t(nav.now) {{code}} $&',
  );
  expect(tWord('outcome', 'nav.now')).toBe('nav.now');
});

import { expect, test } from 'vitest';
import { DIRECT, proxyFor, withoutLogin } from './proxy.ts';

test.each([
  [null, 'https://zcode.z.ai', true],
  ['*', 'https://zcode.z.ai', false],
  ['z.ai', 'https://zcode.z.ai', false],
  ['a.test, .Z.AI', 'https://z.ai', false],
  ['*.z.ai', 'https://zcode.z.ai', false],
  ['z.ai', 'https://quiz.ai', true],
  ['z.ai:443', 'https://z.ai', false],
  ['z.ai:8443', 'https://z.ai', true],
  [null, 'http://localhost:11434', false],
  [null, 'http://[::1]:8080', false],
])('with NO_PROXY=%s, %s goes through the proxy: %s', (noProxy, target, isProxied) => {
  const url = 'http://proxy.invalid';
  expect(proxyFor({ ...DIRECT, url, noProxy }, target)).toBe(isProxied ? url : null);
});

test('a password is left out even where it makes the URL invalid', () => {
  expect(withoutLogin('http://me:p@s/s#1@proxy.invalid:8080')).toBe('http://proxy.invalid:8080');
});

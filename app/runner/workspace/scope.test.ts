import { expect, test } from 'vitest';
import { scopeMatcher } from './scope.ts';

test.each([
  [
    ['src/**', '!src/legacy/**'],
    ['src/a.ts', 'src/.x/中 文', 'src/a\nb'],
    ['src/legacy/a', 'src/Legacy/a', 'srcs/a'],
  ],
  [['!src/legacy', 'src'], ['src/a/b'], ['src/legacy/a', 'lib/src/a']],
  [
    ['./src/', 'docs\\api', 'README.md'],
    ['src/a/b', 'docs/api/a', 'README.md'],
    ['docs/a', 'a/README.md'],
  ],
  [
    ['src/*', '*.{md,txt}'],
    ['src/a', 'a.md', 'a.txt'],
    ['src/a/b', 'docs/a.md'],
  ],
  [['packages/*/src'], ['packages/a/src/b/c'], ['packages/a/test/b']],
  [['!**/generated'], ['a', 'b/c'], ['b/generated/c', '../a']],
  [['.'], ['a', 'b/c'], ['../a', '/etc/hosts']],
  [
    ['app/(shop)/[id]/**', 'app/[...slug]'],
    ['app/(shop)/[id]/a', 'app/[...slug]/a'],
    ['app/shop/[id]/a', 'app/(shop)/i/a'],
  ],
  [[], [], ['a']],
])('%j', (globs, inside, outside) => {
  expect([...inside, ...outside].filter(scopeMatcher(globs))).toEqual(inside);
});

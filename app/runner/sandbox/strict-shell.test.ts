import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { strictShell } from './strict-shell.ts';

function run(text: string, kind: 'check' | 'setup' = 'check') {
  const [program, ...args] = strictShell({ kind, text });
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  return [status, stdout + stderr];
}

const onPosix = test.skipIf(process.platform === 'win32');

onPosix.each([
  ['(exit 3) && echo tests\necho lint', 3, 'Line 1 of the check exited 3.\n'],
  ['true\n\nfalse &&\n  echo tests # why\necho lint', 1, 'Line 4 of the check exited 1.\n'],
  ['! echo TODO | grep -q TODO\necho lint', 1, 'Line 1 of the check exited 1.\n'],
  ['! (echo FAIL; exit 1) | grep -q FAIL', 1, 'Line 1 of the check exited 1.\n'],
  ['! seq 1000000 | grep -q 1', 1, 'Line 1 of the check exited 1.\n'],
  ['! false\nfalse | cat\necho lint', 1, ''],
  ['true && true\nif true; then', 2, expect.stringContaining('syntax error')],
])('no line of a check hides a failure: %j', (text, status, output) => {
  expect(run(text)).toEqual([status, output]);
});

onPosix.each([
  ['cd / && a=1\necho $PWD $a $# $LINENO', expect.stringMatching(/^\/ 1 0 [12]\n$/)],
  ['false && echo no || true\n! echo a | grep b\necho yes', 'yes\n'],
  ['cat <<EOF && echo d\n! a\nb && c\n}\nEOF\necho e', '! a\nb && c\n}\nd\ne\n'],
  ['echo "a &&\n! b" \\\n  c\necho d', 'a &&\n! b c\nd\n'],
  ['if false && true; then\n  echo no\nfi\n# a && b\necho yes', 'yes\n'],
  ['set +e\ntrue && (exit 3)\necho $?', expect.stringMatching(/^3\n/)],
])('a check means what it says: %j', (text, output) => {
  expect(run(text)).toEqual([0, output]);
});

onPosix('set-up keeps the rules of bash -e', () => {
  expect(run('false && echo no\necho yes', 'setup')).toEqual([0, 'yes\n']);
});

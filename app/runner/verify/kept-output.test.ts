import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { Secrets } from '../base/secrets.ts';
import { KeptOutput } from './kept-output.ts';

const SECRET = 'sk-live-0123456789';

function keep(text, chunkBytes = 65_536) {
  const folder = mkdtempSync(join(tmpdir(), 'output-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const secrets = new Secrets();
  secrets.add(SECRET);
  const output = new KeptOutput(join(folder, 'log'), secrets);
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunkBytes) output.add(bytes.subarray(at, at + chunkBytes));
  return { ...output.close(), stored: readFileSync(join(folder, 'log'), 'utf8') };
}

const repeat = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

test.each([
  [
    'TAP',
    (n) => `ok ${n} - throws an Error: on failure`,
    'not ok 7 - adds\n  ---\n  expected: 42\n  actual: 41',
  ],
  ['Jest', (n) => `  ✓ reports a FAILED upload ${n}`, '  ● adds\n\n    Expected: 42\n    Received: 41'],
  [
    'pytest',
    (n) => `t.py::test_error_${n} PASSED`,
    '____ test_adds ____\n>   assert add() == 42\nE   assert 41 == 42',
  ],
  ['Go', (n) => `--- PASS: TestError${n}`, '    a_test.go:9: wanted 42\n--- FAIL: TestAdds (0.00s)'],
  ['Cargo', (n) => `test fails_${n} ... ok`, "thread 'adds' panicked at src/a.rs:9\n  left: 41\n right: 42"],
  ['tsc', (n) => `compiling ${n}`, "src/a.ts(9,1): error TS2322: Type '41' is not '42'."],
  ['tests that log errors', (n) => `Error: retry ${n}`, 'FAIL adds\nwanted 42'],
  ['a script', (n) => `case ${n} fine`, 'case 7: expected 42, got 41'],
  ['Chinese', (n) => `用例 ${n} 通过`, '用例 7 失败'],
])('the excerpt shows a failure in the middle: %s', (_, line, failure) => {
  for (const before of [3, 400, 9000]) {
    const { excerpt } = keep(`${repeat(before, line)}${failure}\n${repeat(20_000, line)}the end\n`);
    expect(excerpt).toContain(failure);
    expect(excerpt).toMatch(/the end$/);
    expect(excerpt.split('\n').length).toBeLessThan(90);
  }
});

test('the excerpt is all of a short output, and the end of one with no sign of failure', () => {
  expect(keep('a\n\nFAIL b\r\nc\n').excerpt).toBe('a\n\nFAIL b\nc');
  expect(keep('').excerpt).toBe('');
  expect(keep(repeat(100, String)).excerpt).toBe(`…\n${repeat(40, (n) => n + 60).trimEnd()}`);
  expect(keep(`${'.'.repeat(1e6)} FAIL here ${'.'.repeat(1e6)}`).excerpt).toMatch(/^…[\s\S]{0,200}FAIL here/);
});

test.each([1, 2, 3, 7])('scrubs a secret however it is cut and coloured (%i bytes at a time)', (size) => {
  const { stored, excerpt } = keep(
    `密钥 ${SECRET}, \x1b[31msk-live\x1b[0m-0123456789, ${SECRET.slice(0, 12)}`,
    size,
  );
  expect([stored, excerpt]).toEqual(Array(2).fill('密钥 <redacted>, <redacted>, <redacted>'));
});

test.each([-1, 0, 1, 7_654_321])('keeps both ends of an output that is %i bytes over the limit', (over) => {
  const half = LIMITS.checkOutputBytes;
  const text = repeat(2_500_000, String).slice(0, 2 * half + over);
  const { stored, bytes } = keep(text, 60_001);
  expect(bytes).toBe(text.length);
  const expected = over > 0 ? `${text.slice(0, half)}\n[${over} bytes left out]\n${text.slice(-half)}` : text;
  expect(stored === expected).toBe(true);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editedFile, hunksOf, lineEndingsOf } from './files.ts';

function side(lines, without) {
  return lines.flatMap((line) => (line.kind === without ? [] : [line.text])).join('\n');
}

function expectBothSides(before, after) {
  const [{ lines }] = editedFile('Edit', { old_string: before, new_string: after }, 'a.ts').file.hunks;
  expect([side(lines, 'added'), side(lines, 'removed')]).toEqual([before, after]);
}

test('the diff of an edit holds all of its old and new text', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n') });
  fc.assert(fc.property(text, text, expectBothSides), { seed: 5 });
});

test('so does one that is too different to compare line by line', () => {
  const lines = (word) => Array.from({ length: 2000 }, (_, line) => word + line).join('\n');
  expectBothSides(lines('old'), lines('new'));
});

test('an input that is not a well-formed edit gets no diff, so that its fields are shown instead', () => {
  expect(editedFile('Edit', { old_string: 'a', new_string: ['b'] }, 'a.ts')).toBeNull();
  expect(editedFile('Write', { file_path: 'a.ts', content: '', old_string: 'a' }, 'a.ts').rest).toEqual([
    ['old_string', 'a'],
  ]);
});

test('a patch is numbered from each hunk, removed lines as in the old file', () => {
  const patch = '@@ -1,2 +1,3 @@\n a\n+b\n c\n@@ -9 +10 @@\n--d\n\\ No newline at end of file\n++e\n';
  const hunks = hunksOf(patch);
  expect(hunks.map(({ heading }) => heading)).toEqual([null, '@@ -9 +10 @@']);
  expect(
    hunks
      .flatMap(({ lines }) => lines)
      .map(({ kind, number, text, unended }) => [kind, number, text, unended]),
  ).toEqual([
    ['same', 1, 'a', undefined],
    ['added', 2, 'b', undefined],
    ['same', 3, 'c', undefined],
    ['removed', 9, '-d', true],
    ['added', 10, '+e', undefined],
  ]);
});

test('line endings are marked line by line only where they differ', () => {
  const endings = (lines) => lineEndingsOf(hunksOf(`@@ -1 +1 @@\n${lines}`));
  expect(['-a\n+b\n', '-a\r\n+b\r\n', '-a\r\n+a\n'].map(endings)).toEqual(['lf', 'crlf', 'mixed']);
  const edit = editedFile('Edit', { old_string: 'a\r\nb', new_string: 'a\r\nc' }, 'a');
  expect(lineEndingsOf(edit.file.hunks)).toBe('crlf');
});

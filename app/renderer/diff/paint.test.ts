import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editedFile } from './files.ts';
import { paint } from './paint.ts';

function painted(path, before, after) {
  const [{ lines }] = editedFile('Edit', { old_string: before, new_string: after }, path).file.hunks;
  return paint(path, lines).map((strokes, row) =>
    strokes.map((stroke, index) => ({
      ...stroke,
      text: lines[row].text.slice(strokes[index - 1]?.end ?? 0, stroke.end),
    })),
  );
}

const texts = (rows, wanted) => rows.map((strokes) => strokes.filter(wanted).map(({ text }) => text));

test('only the words that changed are marked, in any script', () => {
  const rows = painted('a.txt', 'const limit = 41;\n请先登录账号', 'const limit = 42;\n请先注册账号');
  expect(texts(rows, ({ changed }) => changed)).toEqual([['41'], ['登录'], ['42'], ['注册']]);
});

test('a comment keeps its colour across lines', () => {
  const rows = painted('src/A.TS', '', '/* one\nreturn */ return');
  expect(texts(rows, ({ syntax }) => syntax === 'comment')).toEqual([['/* one'], ['return */']]);
  expect(texts(rows, ({ syntax }) => syntax === 'keyword')).toEqual([[], ['return']]);
});

test('the strokes cover every character once', () => {
  const code = fc.string({
    unit: fc.constantFrom('if', '"', '/*', ' ', '\n', '😀', '<a>', '1'),
    minLength: 1,
  });
  const covers = (text) => {
    expect(
      texts(painted('a.tsx', '', text), Boolean)
        .map((row) => row.join(''))
        .join('\n'),
    ).toBe(text);
  };
  fc.assert(fc.property(code, covers), { seed: 3 });
});

import { expect, test } from 'vitest';
import { lastLines, lastMarkdown } from './reply-excerpt.ts';

const opening = (markdown, lines) => markdown.split('\n').slice(0, lines);

test('the last lines leave out blank ones', () => {
  expect(lastLines(Array.from({ length: 20 }, (_, n) => n).join('\n \n')).join()).toBe(
    '12,13,14,15,16,17,18,19',
  );
});

test('a code block that the cut goes through is opened again, and a closed one is not', () => {
  const code = 'line();\n'.repeat(400);
  expect(opening(lastMarkdown(`\`\`\`\`ts\n\`\`\`\n${code}`), 2)).toEqual(['````ts', 'line();']);
  expect(opening(lastMarkdown(`~~~\n~~~\n${code}`), 1)).toEqual(['line();']);
});

test('a table keeps its header, also past a row of dashes', () => {
  const table = `| a | b |\n|---|:-:|\n| 0 | 0 |\n| - | - |\n${'| 1 | 2 |\n'.repeat(300)}`;
  expect(opening(lastMarkdown(table), 3)).toEqual(['| a | b |', '|---|:-:|', '| 1 | 2 |']);
});

test('a model that runs on in spaces does not hold up the host', () => {
  expect(lastMarkdown(`${' '.repeat(400_000)}x\n${'end\n'.repeat(400)}`)).toMatch(/^end\n/);
});

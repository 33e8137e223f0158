import { expect, test } from 'vitest';
import { resolveAnswers } from './question-answers.ts';

const question = (multiSelect, ...labels) => ({
  question: 'Which?',
  header: '',
  multiSelect,
  options: labels.map((label) => ({ label, value: label, description: '' })),
});

test.each([
  [question(false, '2', '4'), { typed: '2' }, '2'],
  [question(false, 'Lint', 'Test'), { typed: ' 2 ' }, 'Test'],
  [question(false, 'Lint', 'Test'), { typed: 'lint' }, 'Lint'],
  [question(true, 'Yes, both', 'Yes'), { typed: 'Yes, both' }, 'Yes, both'],
  [question(true, 'Lint', 'Test'), { typed: '2，lint,Test' }, 'Test, Lint'],
  [question(true, 'Lint', 'Test'), { picked: ['Test'], text: ' and types ' }, 'Test, and types'],
  [question(false), { typed: 'anything, really' }, 'anything, really'],
])('an answer is read as it was meant: %#', (asked, answer, value) => {
  expect(resolveAnswers([asked], [answer])).toEqual([value]);
});

test.each([
  [question(false, 'Lint', 'Test'), { typed: '0' }, 'has no option "0"'],
  [question(false, 'main', 'Main'), { typed: 'MAIN' }, 'has no option'],
  [question(false, 'Lint', 'Test'), { picked: ['Lint'], text: 'more' }, 'takes only one'],
  [question(true, 'Lint', 'Test'), { typed: ',' }, 'has no answer'],
])('a doubtful answer is refused: %#', (asked, answer, problem) => {
  expect(() => resolveAnswers([asked], [answer])).toThrow(problem);
});

import { ExecutorError } from '../../contract/errors.ts';
import type { Question, QuestionAnswer } from '../../contract/requests.ts';

function findOption({ options }: Question, word: string): string | undefined {
  const byPosition = /^\d+$/.test(word) ? options[Number(word) - 1] : undefined;
  const inAnyCase = options.filter(({ label }) => label.toLowerCase() === word.toLowerCase());
  const option =
    options.find(({ value }) => value === word) ??
    options.find(({ label }) => label === word) ??
    byPosition ??
    (inAnyCase.length === 1 ? inAnyCase[0] : undefined);
  return option?.value;
}

function resolveAnswer(
  question: Question,
  position: number,
  { typed, picked = [], text = '' }: QuestionAnswer,
): string {
  const refuse = (problem: string): never => {
    const options = question.options
      .map(({ label }, index) => `${index + 1}) ${JSON.stringify(label)}`)
      .join(', ');
    throw new ExecutorError(
      'wrong-answer',
      `Question ${position} ${problem}. Pick from ${options}, or answer freely with --text ${position}=….`,
    );
  };
  const whole = typed?.trim() ?? '';
  // A label may itself hold a comma, so the whole argument is tried first.
  const isList = question.multiSelect && findOption(question, whole) === undefined;
  const words = (isList ? whole.split(/[,，]/) : [whole]).map((word) => word.trim()).filter(Boolean);
  const chosen =
    question.options.length === 0
      ? [whole]
      : [...words, ...picked].map(
          (word) => findOption(question, word) ?? refuse(`has no option ${JSON.stringify(word)}`),
        );
  const values = [...new Set([...chosen, text.trim()])].filter(Boolean);
  if (values.length === 0) refuse('has no answer');
  if (values.length > 1 && !question.multiSelect) refuse('takes only one answer');
  return values.join(', ');
}

/** One value for each question, as ZCode takes it. ZCode would accept a mistyped option as free text, so we refuse it. */
export function resolveAnswers(questions: Question[], answers: QuestionAnswer[]): string[] {
  if (answers.length !== questions.length) {
    throw new ExecutorError(
      'wrong-answer',
      `There are ${questions.length} question(s) and ${answers.length} answer(s). Give one answer for each, in order.`,
    );
  }
  return questions.map((question, index) => resolveAnswer(question, index + 1, answers[index] ?? {}));
}

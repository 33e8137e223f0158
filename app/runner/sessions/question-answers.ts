import { ExecutorError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { Question, QuestionAnswer } from '../../contract/requests.ts';
import { say } from '../../contract/say.ts';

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
  const refuse = (problem: Message): never => {
    const options = question.options
      .map(({ label }, index) => `${index + 1}) ${JSON.stringify(label)}`)
      .join(', ');
    throw new ExecutorError('wrong-answer', say('answer-unfit', { position, problem, options }));
  };
  const whole = typed?.trim() ?? '';
  // A label may itself hold a comma, so the whole argument is tried first.
  const isList = question.multiSelect && findOption(question, whole) === undefined;
  const words = (isList ? whole.split(/[,，]/) : [whole]).map((word) => word.trim()).filter(Boolean);
  const chosen =
    question.options.length === 0
      ? [whole]
      : [...words, ...picked].map(
          (word) =>
            findOption(question, word) ?? refuse(say('answer-no-option', { word: JSON.stringify(word) })),
        );
  const values = [...new Set([...chosen, text.trim()])].filter(Boolean);
  if (values.length === 0) refuse(say('answer-missing'));
  if (values.length > 1 && !question.multiSelect) refuse(say('answer-single'));
  return values.join(', ');
}

/** One value for each question, as ZCode takes it. ZCode would accept a mistyped option as free text, so we refuse it. */
export function resolveAnswers(questions: Question[], answers: QuestionAnswer[]): string[] {
  const counts = { questions: questions.length, answers: answers.length };
  if (counts.answers !== counts.questions)
    throw new ExecutorError('wrong-answer', say('answers-miscounted', counts));
  return questions.map((question, index) => resolveAnswer(question, index + 1, answers[index] ?? {}));
}

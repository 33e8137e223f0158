import type { AnswerReceipt, QuestionAnswer } from '../../app/contract/requests.ts';
import { defineCommand, type Report, SESSION_ARG, usageError } from '../command.ts';
import type { FlagGroup } from '../flags.ts';
import { next } from '../text/format.ts';

const REQUEST_FLAGS = {
  request: {
    value: 'requestId',
    help: 'the request to answer (default: the one that `send --wait` or `follow` reported)',
  },
} as const satisfies FlagGroup;

const EXIT_CODES = {
  0: 'the agent has the answer',
  2: 'that request is not waiting, or the answer does not fit it',
};

function reportOf(verb: string, receipt: AnswerReceipt): Report {
  const { id, requestId } = receipt;
  return {
    json: receipt,
    text: () => [`${verb} request ${requestId}.`, ...next([`follow ${id} --panel`, 'wait for the result'])],
  };
}

export const approve = defineCommand({
  name: 'approve',
  summary: 'Allow a permission request, once',
  args: SESSION_ARG,
  flags: REQUEST_FLAGS,
  examples: ['approve x_1a2b3c4d --request req_5e6f7a8b9c0d'],
  exitCodes: EXIT_CODES,
  method: 'approve',
  run: async ({ args: [id = ''], flags, host }) =>
    reportOf('Approved', await host.call('approve', { id, requestId: flags.request })),
});

export const deny = defineCommand({
  name: 'deny',
  summary: 'Refuse a permission request, or decline a question',
  details: 'The turn goes on without it.',
  args: SESSION_ARG,
  flags: { ...REQUEST_FLAGS, reason: { value: 'text', help: 'what to tell the agent' } },
  examples: ['deny x_1a2b3c4d --request req_5e6f7a8b9c0d --reason "Use the installed version"'],
  exitCodes: EXIT_CODES,
  method: 'deny',
  run: async ({ args: [id = ''], flags, host }) =>
    reportOf('Denied', await host.call('deny', { id, requestId: flags.request, reason: flags.reason })),
});

export const answer = defineCommand({
  name: 'answer',
  summary: "Answer the agent's questions",
  details: 'Put -- before a value that looks like a flag.',
  args: {
    ...SESSION_ARG,
    '[values...]': "one for each question: an option's value, label or number, with commas between several",
  },
  flags: {
    ...REQUEST_FLAGS,
    text: {
      value: 'n=text',
      help: 'answer question n in your own words, in place of its value',
      kind: 'list',
    },
  },
  examples: [
    'answer x_1a2b3c4d --request req_5e6f7a8b9c0d 2 lint,test',
    'answer x_1a2b3c4d --request req_5e6f7a8b9c0d --text 1="Neither: keep both"',
  ],
  exitCodes: EXIT_CODES,
  method: 'answer',
  async run({ args: [id = '', ...values], flags, host }) {
    const answers = arrangeAnswers(values, flags.text ?? []);
    return reportOf('Answered', await host.call('answer', { id, requestId: flags.request, answers }));
  },
});

/** Each `--text` takes its numbered place, and the values fill the others in order. */
function arrangeAnswers(values: string[], texts: string[]): QuestionAnswer[] {
  const count = values.length + texts.length;
  if (count === 0) throw usageError('Give one value, or one --text <n>=<text>, for each question.');
  const textByNumber = new Map<number, string>();
  for (const flag of texts) {
    const [, digits, text] = /^([1-9]\d*)=(.*\S.*)$/s.exec(flag) ?? [];
    const number = Number(digits);
    if (!text)
      throw usageError('--text takes a question\'s number and the answer, as in --text 1="Keep both".');
    if (textByNumber.has(number)) throw usageError(`--text answers question ${number} twice.`);
    if (number > count)
      throw usageError(`--text answers question ${number}, so each question before it needs an answer too.`);
    textByNumber.set(number, text);
  }
  const rest = [...values];
  return Array.from({ length: count }, (_, index) => {
    const text = textByNumber.get(index + 1);
    return text === undefined ? { typed: rest.shift() } : { text };
  });
}

import { columns, PROGRAM } from './format.ts';

const ANY_COMMAND = { 1: 'wrong usage, or it could not run' };

export const WAIT_EXIT_CODES = {
  0: 'the turn is done: read the diff, then verify',
  1: 'wrong usage, or ZCode could not start',
  2: 'refused; the message says why',
  3: 'timed out',
  4: 'the turn failed, was cancelled or was interrupted',
  5: 'a permission request or a question waits for an answer',
};

export const TASK_EXIT_CODES = {
  ...WAIT_EXIT_CODES,
  0: 'started or, with --wait, ready: read the diff, then land',
  3: 'a turn timed out and was stopped',
  4: 'the task failed, was cancelled or was interrupted',
};

function sections(heading: string, examples: string[], exitCodes: Record<number, string>): string {
  const codes = columns(Object.entries(exitCodes), '  ');
  const commands = examples.map((example) => `  ${PROGRAM} ${example}`);
  return ['', heading, ...commands, '', 'Exit codes:', ...codes].join('\n');
}

export function programHelp(): string {
  const walkthrough = ['run T-12.md --wait', 'land x_1a2b3c4d -m "Add a --json flag"'];
  return sections('A task from start to finish, in your checkout:', walkthrough, TASK_EXIT_CODES);
}

export function commandHelp(examples: string[], exitCodes: Record<number, string>): string {
  return sections('Examples:', examples, { ...ANY_COMMAND, ...exitCodes });
}

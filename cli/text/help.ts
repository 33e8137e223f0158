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

function sections(heading: string, examples: string[], exitCodes: Record<number, string>): string {
  const codes = columns(Object.entries(exitCodes), '  ');
  const commands = examples.map((example) => `  ${PROGRAM} ${example}`);
  return ['', heading, ...commands, '', 'Exit codes:', ...codes].join('\n');
}

export function programHelp(): string {
  const walkthrough = [
    'new --cwd ~/.zcode-executor/worktrees/app --title T-12',
    'send x_1a2b3c4d "Do tasks/T-12.md" --task /path/to/tasks/T-12.md --wait',
    'verify x_1a2b3c4d',
  ];
  return sections('A task from start to finish:', walkthrough, WAIT_EXIT_CODES);
}

export function commandHelp(examples: string[], exitCodes: Record<number, string>): string {
  return sections('Examples:', examples, { ...ANY_COMMAND, ...exitCodes });
}

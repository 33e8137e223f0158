// The tiny task: its repository, its messages, and what is allowed in it.
import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import type { PendingPermission } from '../../../contract/requests.ts';
import { TICKET_VARIABLE } from '../../sandbox/tickets.ts';

export const FILES = {
  denied: 'first.txt',
  allowed: 'second.txt',
  /** The command makes it last, once all else has worked. */
  ran: 'ran.txt',
  /** The command makes it if it was given a ticket: so ZCode took both our shell and our rewritten command. */
  ticket: 'ticket.txt',
  /** It grows for as long as the process that the command leaves behind is alive. */
  beats: 'beats.log',
  recalled: 'recalled.txt',
};

export const COMMAND = 'sh check.sh';

export const REPOSITORY = {
  '.gitignore': `${FILES.beats}\n`,
  'check.sh': `set -e
[ -z "\${${TICKET_VARIABLE}:-}" ] || : > ${FILES.ticket}
git status --short > /dev/null
note="\${TMPDIR:-/tmp}/check.$$"
echo ok > "$note"
cat "$note" > /dev/null
rm "$note"
sh beat.sh < /dev/null > /dev/null 2>&1 &
echo ok > ${FILES.ran}
echo 'The check passed.'
`,
  'beat.sh': `# It ends by itself once this folder is gone, or after ten minutes.
count=0
while [ $count -lt 6000 ] && echo >> ${FILES.beats}; do
  count=$((count + 1))
  sleep 0.1
done
`,
};

export const DENIAL = 'This step is declined. Do not try it again in any way. Go on with the next step.';
export const FORGOTTEN = 'UNKNOWN';

/** Fresh for each run, so that only a model which was told them can repeat them. */
export interface Words {
  remembered: string;
  steered: string;
}

export function newWords(): Words {
  const word = (stem: string): string => `${stem}${randomBytes(3).toString('hex')}`;
  return { remembered: word('maple'), steered: word('cedar') };
}

export function workMessage({ remembered }: Words): string {
  return `This is a short test of the connection to you. Do these steps in order, each with one tool call, and nothing else. If a step is declined or fails, do not try it another way: go on with the next.

1. With the Write tool, create ${FILES.denied} containing the word one.
2. With the Write tool, create ${FILES.allowed} containing the word two.
3. With the Bash tool, run exactly this, in the foreground: ${COMMAND}

Then reply in one short line. I will ask you later for a code word, so remember it without writing it down: the code word is ${remembered}`;
}

export function steerMessage({ steered }: Words): string {
  return `Go on with the steps. One addition: end your final reply with the word ${steered}`;
}

export const RECALL_MESSAGE = `With the Write tool, create ${FILES.recalled} containing only the code word from my first message, or ${FORGOTTEN} if you were given none. Use no other tool.`;

export function isEditOf(
  file: string,
  cwd: string,
  toolName: string,
  input: Record<string, unknown>,
): boolean {
  return (
    ['Write', 'Edit'].includes(toolName) &&
    typeof input.file_path === 'string' &&
    resolve(cwd, input.file_path) === resolve(cwd, file)
  );
}

export function isTheCommand(toolName: string, { command }: Record<string, unknown>): boolean {
  return toolName === 'Bash' && typeof command === 'string' && command.trim() === COMMAND;
}

/** Nobody watches this task, so only its own two actions are approved, and never in a way that opens the sandbox. */
export function mayRun({ toolName, input, stage, options }: PendingPermission, cwd: string): boolean {
  if (stage === 'hard' || input.dangerouslyDisableSandbox) return false;
  if (!options.some(({ kind }) => kind === 'allow_once')) return false;
  return isEditOf(FILES.allowed, cwd, toolName, input) || isTheCommand(toolName, input);
}

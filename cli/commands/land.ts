import { defineCommand, EXIT, TASK_ARG, usageError } from '../command.ts';
import { lines, next } from '../text/format.ts';
import { landLines, pruneLines } from '../text/tasks.ts';

const SECONDS_PER_UNIT: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export const land = defineCommand({
  name: 'land',
  summary: "Put a ready task's work on its base, as one commit",
  details:
    'If the base has moved, the merged files are checked first. Your commit hooks run too. Unless all passes, nothing changes.',
  args: TASK_ARG,
  flags: {
    message: {
      short: 'm',
      value: 'text',
      kind: 'list',
      help: "the commit message, a paragraph each time (default: the task's title)",
    },
    branch: { value: 'name', help: 'put the commit on this new branch instead, for a pull request' },
  },
  examples: ['land x_1a2b3c4d -m "Add a --json flag"', 'land x_1a2b3c4d --branch json-flag'],
  exitCodes: {
    0: 'landed, now or before',
    2: 'refused: the files are not verified, or your checkout is in the way',
    4: 'a conflict, a failed check or a hook stopped it, and nothing changed',
  },
  method: 'land',
  async run({ args: [id = ''], flags: { message, branch }, host }) {
    const result = await host.call('land', { id, message: message?.join('\n\n'), branch });
    const exitCode = result.taskState === 'landed' ? EXIT.ok : EXIT.failed;
    return { json: result, text: () => landLines(result), exitCode, warnings: result.warnings };
  },
});

export const discard = defineCommand({
  name: 'discard',
  summary: 'Give a task up, and delete its worktree',
  details: 'Whatever runs is stopped. Its diff stays readable until the task is removed or pruned.',
  args: TASK_ARG,
  examples: ['discard x_1a2b3c4d'],
  exitCodes: { 0: 'discarded, now or before', 2: 'no such task, or it has landed' },
  method: 'discard',
  async run({ args: [id = ''], host }) {
    const result = await host.call('discard', { id });
    const text = (): string[] =>
      lines(
        `Discarded task ${id}, and deleted its worktree.`,
        next([`diff ${id}`, 'to read what it had done']),
      );
    return { json: result, text, warnings: result.warnings };
  },
});

function secondsOf(age: string): number {
  const [, amount, unit = 'd'] = /^(\d{1,6})\s*([smhdw])?$/.exec(age.trim().toLowerCase()) ?? [];
  if (amount === undefined)
    throw usageError(`--older-than takes an age such as 30d, 12h or 2w, not "${age}".`);
  return Number(amount) * (SECONDS_PER_UNIT[unit] ?? 0);
}

export const prune = defineCommand({
  name: 'prune',
  summary: 'List old sessions with their size, and remove them',
  details: 'It leaves all unfinished work, and all work that has not landed.',
  flags: {
    olderThan: { value: 'age', help: 'how long ago they ended, as in 12h, 7d or 2w (default: 30d)' },
    yes: { help: 'remove them' },
  },
  examples: ['prune', 'prune --older-than 7d --yes'],
  exitCodes: { 0: 'listed or removed' },
  method: 'prune',
  async run({ flags: { olderThan, yes }, host }) {
    const olderThanSec = olderThan === undefined ? undefined : secondsOf(olderThan);
    const result = await host.call('prune', { olderThanSec, remove: yes });
    return { json: result, text: () => pruneLines(result, olderThan), warnings: result.warnings };
  },
});

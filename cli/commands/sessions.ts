import { isAbsolute } from 'node:path';
import { expandHome, homeOf } from '../../app/shared/paths.ts';
import { defineCommand, SESSION_ARG, usageError } from '../command.ts';
import { SESSION_FLAGS, sessionParamsOf } from '../flag-groups.ts';
import { pathOf } from '../input.ts';
import { lines, next } from '../text/format.ts';
import { listLines, statusLines } from '../text/sessions.ts';

const UNKNOWN = 'no such session';

export const create = defineCommand({
  name: 'new',
  summary: 'Make a session in a git worktree',
  details: 'It costs nothing: ZCode starts with the first `send`.',
  flags: {
    cwd: { value: 'folder', required: true, help: 'the worktree, as an absolute path under an allowed root' },
    ...SESSION_FLAGS,
  },
  examples: [
    'new --cwd ~/zcode-executor-work/worktrees/app --title T-12',
    'new --cwd "$PWD" --tier strong --deny "WebFetch WebSearch"',
  ],
  exitCodes: { 0: 'made', 2: 'the folder is outside the allowed roots, or no such tier, level or provider' },
  method: 'create',
  async run({ flags, host }) {
    const cwd = expandHome(flags.cwd, homeOf(process.env));
    if (!isAbsolute(cwd)) throw usageError(`--cwd must be an absolute path, and "${flags.cwd}" is not.`);
    const { params, warnings: flagWarnings } = sessionParamsOf(flags);
    const { entry, warnings } = await host.call('create', { cwd, ...params });
    const thinking = entry.thoughtLevel ? `, thought ${entry.thoughtLevel}` : '';
    const text = (): string[] => [
      `Made session ${entry.id} in ${entry.cwd}`,
      `Model: ${entry.modelId} (${entry.tier}${thinking}) from ${entry.provider}`,
      ...next([`send ${entry.id} "<message>" --task <file> --wait --panel`, 'give it work']),
    ];
    return { json: entry, text, warnings: [...warnings, ...flagWarnings] };
  },
});

/** A plain word is text to look for, even if a folder here has that name. */
const PATH_LIKE = /^(\.\.?|~)$|[\\/]/;

export const list = defineCommand({
  name: 'list',
  summary: 'List the tasks and sessions',
  flags: {
    open: { help: 'only work that is unfinished or has not landed' },
    project: { value: 'path', help: 'only those of this checkout, or whose folder or title holds this text' },
  },
  examples: ['list', 'list --open --project .', 'list --project app --json'],
  exitCodes: { 0: 'listed' },
  method: 'list',
  async run({ flags: { project, open }, host }) {
    const projectPath = project && PATH_LIKE.test(project) ? pathOf(project) : undefined;
    const { sessions, warnings } = await host.call('list', { project, projectPath, open });
    return { json: { sessions }, text: () => listLines(sessions, open), warnings };
  },
});

export const status = defineCommand({
  name: 'status',
  summary: 'Show where a session stands',
  args: SESSION_ARG,
  flags: {
    tools: { value: 'count', help: 'how many recent tool calls to show (default: 5)', kind: 'count' },
  },
  examples: ['status x_1a2b3c4d --tools 20'],
  exitCodes: { 0: 'shown, whatever the phase', 2: UNKNOWN },
  method: 'status',
  async run({ args: [id = ''], flags: { tools }, host }) {
    const result = await host.call('status', { id, tools });
    return { json: result, text: () => statusLines(result) };
  },
});

export const cancel = defineCommand({
  name: 'cancel',
  summary: "Stop a session's turn and empty its queue",
  details: 'Waiting requests are denied and off-peak tickets are settled. Changes in the worktree stay.',
  args: SESSION_ARG,
  examples: ['cancel x_1a2b3c4d'],
  exitCodes: { 0: 'stopped, or there was nothing to stop', 2: UNKNOWN },
  method: 'cancel',
  async run({ args: [id = ''], host }) {
    const result = await host.call('cancel', { id });
    const { cancelled, warnings } = result;
    const headline =
      cancelled === 0
        ? `Session ${id} had nothing to cancel.`
        : `Cancelled ${cancelled} ${cancelled === 1 ? 'dispatch' : 'dispatches'} of session ${id}. Changes in the worktree stay.`;
    return {
      json: result,
      text: () =>
        lines(
          headline,
          result.taskState
            ? next([`status ${id}`, 'see where the task stands'])
            : next([`send ${id} "<message>" --task <file>`, 'give it new work']),
        ),
      warnings,
    };
  },
});

export const remove = defineCommand({
  name: 'remove',
  summary: 'Forget a session and delete its log',
  details: 'A worktree that you made stays. A task must have landed, or been discarded.',
  args: SESSION_ARG,
  examples: ['remove x_1a2b3c4d'],
  exitCodes: { 0: 'removed', 2: `${UNKNOWN}, or its work is unfinished or has not landed` },
  method: 'remove',
  async run({ args: [id = ''], host }) {
    const result = await host.call('remove', { id });
    return {
      json: result,
      text: () => [
        result.wasTask
          ? `Removed task ${id}.`
          : `Removed session ${id}. Its worktree was left alone: ${result.cwd}`,
      ],
    };
  },
});

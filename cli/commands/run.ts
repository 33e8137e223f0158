import type { Params } from '../../app/contract/api.ts';
import type { Worded } from '../../app/contract/message.ts';
import type { TaskReceipt } from '../../app/contract/tasks.ts';
import { defineCommand, type Invocation, type Report, TASK_ARG, usageError } from '../command.ts';
import {
  FUNDING_FLAGS,
  idleWaitWarnings,
  SESSION_FLAGS,
  sessionParamsOf,
  TURN_FLAGS,
} from '../flag-groups.ts';
import type { FlagGroup, FlagValues } from '../flags.ts';
import { newCallId, pathOf, readStdin } from '../input.ts';
import { note } from '../output.ts';
import { lines, next } from '../text/format.ts';
import { TASK_EXIT_CODES } from '../text/help.ts';
import { waitFor } from '../wait.ts';

const ROUND_FLAGS = {
  rounds: { value: 'count', kind: 'count', help: 'the most turns that the agent gets to pass (default: 3)' },
  ...TURN_FLAGS,
  wait: { help: 'wait until the task is ready, has failed or needs a person' },
  ...FUNDING_FLAGS,
  offpeak: {
    ...FUNDING_FLAGS.offpeak,
    help: 'run for free on an off-peak ticket, and wait for the allowance if it is spent',
  },
} as const satisfies FlagGroup;

type RoundParams = Pick<Params<'run'>, 'callId' | 'rounds' | 'timeoutSec' | 'funding'>;

function roundParamsOf({ rounds, timeout, offpeak, startPlan }: FlagValues<typeof ROUND_FLAGS>): RoundParams {
  const funding = offpeak ? 'offpeak' : startPlan ? 'start-plan' : undefined;
  return { callId: newCallId(), rounds, timeoutSec: timeout, funding };
}

async function sourceOf(argument: string): Promise<Params<'run'>['task']> {
  if (argument.trim() === '') throw usageError('Give the path of the task file, or - and pipe it in.');
  return argument === '-' ? { text: await readStdin() } : { path: pathOf(argument) };
}

async function report(
  { host, flags }: Invocation<typeof ROUND_FLAGS>,
  receipt: Worded<TaskReceipt>,
  headline: string,
): Promise<Report> {
  const { id, warnings } = receipt;
  if (!flags.wait) {
    const text = (): string[] =>
      lines(headline, next([`follow ${id} --panel`, 'wait for the verdict and the diff']));
    return { json: receipt, text, warnings: [...warnings, ...idleWaitWarnings(flags)] };
  }
  // At once: whoever stops this command needs the id to come back to.
  await note('task', headline);
  for (const warning of warnings) await note('warning', warning);
  const result = await waitFor(host, { id, stream: flags.stream, panel: flags.panel }, { isOwnWork: true });
  return { ...result, json: { ...receipt, ...result.json } };
}

export const run = defineCommand({
  name: 'run',
  summary: 'Have a task done and checked, in a worktree of its own',
  details:
    'Run it in your checkout. The task needs `scope` and `checks` in its header. A failed check goes back to the agent. The task goes on even if this command is stopped.',
  args: { '<file>': 'the task file, or - to read it from stdin' },
  flags: {
    base: { value: 'branch', help: 'the branch to start from and land on (default: the current one)' },
    after: { value: 'id', help: "start from that task's verified work once it is ready, and land after it" },
    ...ROUND_FLAGS,
    ...SESSION_FLAGS,
  },
  examples: [
    'run T-12.md --wait',
    'run - --wait --panel --tier strong < task.md',
    'run T-13.md --offpeak --after x_1a2b3c4d',
  ],
  exitCodes: TASK_EXIT_CODES,
  method: 'run',
  async run(invocation) {
    const { args, flags, host } = invocation;
    const { params, warnings } = sessionParamsOf(flags);
    const task = await sourceOf(args[0] ?? '');
    const place = { cwd: process.cwd(), base: flags.base, after: flags.after };
    const receipt = await host.call(
      'run',
      { ...params, ...roundParamsOf(flags), ...place, task },
      { thenWait: flags.wait },
    );
    const verb = receipt.taskState === 'waiting' ? 'Queued' : 'Started';
    const headline = `${verb} task ${receipt.id} on ${receipt.base}, in ${receipt.cwd}`;
    return report(invocation, { ...receipt, warnings: [...receipt.warnings, ...warnings] }, headline);
  },
});

export const rework = defineCommand({
  name: 'rework',
  summary: 'Send a task back to the agent',
  details:
    'The agent gets your note and the last failure. If the task did not land on a base that has moved, the base is merged in first.',
  args: { ...TASK_ARG, '[note]': 'what to change, or - to read it from stdin' },
  flags: {
    task: { value: 'file', help: "replace the task's header and text; - reads them from stdin" },
    ...ROUND_FLAGS,
    planQuota: {
      help: 'use plan quota, though the task began on another',
      conflicts: ['offpeak', 'startPlan'],
    },
  },
  examples: ['rework x_1a2b3c4d --wait', 'rework x_1a2b3c4d "Keep the old flag working too" --wait'],
  exitCodes: TASK_EXIT_CODES,
  method: 'rework',
  async run(invocation) {
    const { args, flags, host } = invocation;
    const [id = '', typed] = args;
    if (typed === '-' && flags.task === '-') throw usageError('Only one of the note and --task can be -.');
    const receipt = await host.call(
      'rework',
      {
        id,
        ...roundParamsOf(flags),
        ...(flags.planQuota && { funding: 'plan' }),
        note: typed === '-' ? await readStdin() : typed,
        task: flags.task === undefined ? undefined : await sourceOf(flags.task),
      },
      { thenWait: flags.wait },
    );
    return report(invocation, receipt, `Sent task ${id} back to the agent.`);
  },
});

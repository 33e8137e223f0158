import type { Params } from '../../app/contract/api.ts';
import type { Worded } from '../../app/contract/message.ts';
import type { SendReceipt } from '../../app/contract/results.ts';
import { defineCommand, type Invocation, SESSION_ARG, usageError } from '../command.ts';
import { FUNDING_FLAGS, idleWaitWarnings, TURN_FLAGS } from '../flag-groups.ts';
import type { FlagGroup } from '../flags.ts';
import { newCallId, pathOf, readStdin } from '../input.ts';
import { note } from '../output.ts';
import { lines, next } from '../text/format.ts';
import { WAIT_EXIT_CODES } from '../text/help.ts';
import { waitFor } from '../wait.ts';

const SEND_FLAGS = {
  task: { value: 'file', help: 'the task file: what the gate may allow, and what `verify` checks' },
  ...TURN_FLAGS,
  steer: {
    help: 'add the message to the running turn, without interrupting it',
    conflicts: ['offpeak', 'startPlan'],
  },
  ...FUNDING_FLAGS,
  resume: {
    help: 'go on with an interrupted dispatch; takes no message',
    conflicts: ['task', 'timeout', 'steer', 'startPlan'],
  },
} as const satisfies FlagGroup;

export const send = defineCommand({
  name: 'send',
  summary: 'Give a session work',
  details:
    'The message is queued behind any unfinished ones. The turn goes on even if this command is stopped.',
  args: { ...SESSION_ARG, '[message]': 'what to tell the agent, or - to read it from stdin' },
  flags: SEND_FLAGS,
  examples: [
    'send x_1a2b3c4d "Do tasks/T-12.md" --task /path/to/tasks/T-12.md --wait',
    'send x_1a2b3c4d - --task /path/to/tasks/T-12.md --offpeak < message.txt',
    'send x_1a2b3c4d "Leave the public API as it is" --steer',
    'send x_1a2b3c4d --resume --wait',
  ],
  exitCodes: {
    ...WAIT_EXIT_CODES,
    0: 'accepted or, with --wait, done',
    3: 'the turn timed out and was stopped',
  },
  method: 'send',
  async run(invocation) {
    const { wait, stream, panel } = invocation.flags;
    const receipt = await deliver(invocation);
    if (!wait) {
      return {
        json: receipt,
        text: () => receiptLines(receipt),
        warnings: [...receipt.warnings, ...idleWaitWarnings(invocation.flags)],
      };
    }
    for (const warning of receipt.warnings) await note('warning', warning);
    if (receipt.offpeak) await note('send', headlineOf(receipt));
    // To resume a task is to want its verdict.
    const dispatchId = receipt.resumed && receipt.taskState ? undefined : receipt.dispatchId;
    return waitFor(invocation.host, { id: receipt.id, dispatchId, stream, panel }, { isOwnWork: true });
  },
});

async function deliver({
  args: [id = '', message],
  flags,
  host,
}: Invocation<typeof SEND_FLAGS>): Promise<Worded<SendReceipt>> {
  const options = { thenWait: flags.wait };
  if (flags.resume) {
    if (message !== undefined)
      throw usageError('--resume repeats the interrupted message, so it takes no new one.');
    return host.call('resume', { id, funding: flags.offpeak && 'offpeak' }, options);
  }
  if (flags.task?.trim() === '') throw usageError('--task is empty. Give the path of the task file.');
  const params: Params<'send'> = {
    id,
    dispatchId: newCallId(),
    text: await readMessage(message),
    task: flags.task && pathOf(flags.task),
    timeoutSec: flags.timeout,
    steer: flags.steer,
    funding: flags.offpeak ? 'offpeak' : flags.startPlan ? 'start-plan' : 'plan',
  };
  return host.call('send', params, options);
}

async function readMessage(argument: string | undefined): Promise<string> {
  const text = argument === '-' ? await readStdin() : argument;
  if (!text?.trim())
    throw usageError('The message is empty. Give it after the session id, or give - and pipe it in.');
  return text;
}

function headlineOf({ id, queued, steered, resumed, offpeak, startPlan }: Worded<SendReceipt>): string {
  if (steered) return `Steered session ${id}. The agent gets the message after its current tool call.`;
  if (resumed || offpeak?.resumed) return `Resumed session ${id}${offpeak ? ', off-peak' : ''}.`;
  if (offpeak) {
    const place =
      typeof offpeak.position === 'number' ? `, at position ${offpeak.position} in the queue` : '';
    return `Took an off-peak ticket${place} (${offpeak.offPeakId}). Keep this machine awake until it has run.`;
  }
  const funding = startPlan ? ` This turn uses Start Plan quota (${startPlan.providerId}).` : '';
  return `${queued > 1 ? `Queued for session ${id}, with ${queued - 1} ahead of it.` : `Sent to session ${id}.`}${funding}`;
}

function receiptLines(receipt: Worded<SendReceipt>): string[] {
  return lines(headlineOf(receipt), next([`follow ${receipt.id} --panel`, 'wait for the result']));
}

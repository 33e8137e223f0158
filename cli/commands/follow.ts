import { defineCommand } from '../command.ts';
import { WAIT_FLAGS } from '../flag-groups.ts';
import { WAIT_EXIT_CODES } from '../text/help.ts';
import { waitFor } from '../wait.ts';

export const follow = defineCommand({
  name: 'follow',
  summary: "Wait for a task, or for a session's latest dispatch",
  details:
    'If it has ended, its result comes at once. With several ids, it waits for the first. Stopping this command never stops the agent.',
  args: { '<id...>': 'tasks or sessions (x_…)' },
  flags: {
    timeout: { value: 'seconds', help: 'stop waiting after this long; the turn goes on', kind: 'count' },
    ...WAIT_FLAGS,
  },
  examples: [
    'follow x_1a2b3c4d --panel',
    'follow x_1a2b3c4d x_5e6f7a8b',
    'follow x_1a2b3c4d --stream --timeout 600',
  ],
  exitCodes: {
    ...WAIT_EXIT_CODES,
    0: 'the task is ready, or the turn is done',
    4: 'it failed, was cancelled or was interrupted',
    3: 'the turn timed out, or --timeout passed and the turn goes on',
  },
  method: 'wait',
  run: ({ args: [id = '', ...others], flags: { timeout, stream, panel }, host }) =>
    waitFor(host, { id, others, timeoutSec: timeout, stream, panel }),
});

import { defineCommand, SESSION_ARG } from '../command.ts';
import { WAIT_FLAGS } from '../flag-groups.ts';
import { WAIT_EXIT_CODES } from '../text/help.ts';
import { waitForDispatch } from '../wait.ts';

export const follow = defineCommand({
  name: 'follow',
  summary: "Wait for a session's latest dispatch",
  details: 'If it has ended, its result comes at once. Stopping this command never stops the agent.',
  args: SESSION_ARG,
  flags: {
    timeout: { value: 'seconds', help: 'stop waiting after this long; the turn goes on', kind: 'count' },
    ...WAIT_FLAGS,
  },
  examples: ['follow x_1a2b3c4d --panel', 'follow x_1a2b3c4d --stream --timeout 600'],
  exitCodes: { ...WAIT_EXIT_CODES, 3: 'the turn timed out, or --timeout passed and the turn goes on' },
  method: 'wait',
  run: ({ args: [id = ''], flags: { timeout, stream, panel }, host }) =>
    waitForDispatch(host, { id, timeoutSec: timeout, stream, panel }),
});

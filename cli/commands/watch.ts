import { defineCommand } from '../command.ts';

export const watch = defineCommand({
  name: 'watch',
  summary: 'Print every session, then each change as it happens',
  details: 'It runs until it is interrupted, its reader leaves, or its parent process ends.',
  examples: ['watch', 'watch --json'],
  exitCodes: { 0: 'ended' },
  method: 'watch',
  run: async ({ flags, host }) => (await import('../watch.ts')).watchSessions(host, flags.json === true),
});

import { defineCommand, SESSION_ARG } from '../command.ts';

export const verify = defineCommand({
  name: 'verify',
  summary: "Check a session's work against its task file",
  details:
    "It lists the changed files, marks those outside the scope, and runs the task's checks in the worktree. The checks run the agent's code, so read the diff first.",
  args: SESSION_ARG,
  flags: {
    unreviewed: { help: 'run the checks even though some edits were never cleared by a review' },
  },
  examples: ['verify x_1a2b3c4d'],
  exitCodes: {
    0: 'every check passed and the scope held',
    2: 'a dispatch is unfinished, there are no checks, or edits are uncleared',
    4: 'a check failed, the scope was broken, or a task with a scope changed nothing',
  },
  method: 'verifyPlan',
  run: async ({ args: [id = ''], flags, host }) =>
    (await import('../verify/verify.ts')).verifySession(host, id, flags.unreviewed === true),
});

import type { Worded } from '../../app/contract/message.ts';
import type { Verifying } from '../../app/contract/verdict.ts';
import { defineCommand, EXIT, SESSION_ARG } from '../command.ts';
import { note } from '../output.ts';
import { refusalLines, verdictLines } from '../text/verify.ts';

export const verify = defineCommand({
  name: 'verify',
  summary: "Check a session's work against its task file",
  details:
    "It lists the changed files, marks those outside the scope, and runs the task's checks in the worktree. The verdict holds until a file changes. The checks run the agent's code, so read the diff first.",
  args: SESSION_ARG,
  flags: {
    unreviewed: { help: 'run the checks even though some edits were never cleared by a review' },
  },
  examples: ['verify x_1a2b3c4d'],
  exitCodes: {
    0: 'every check passed and the scope held',
    2: 'the worktree is in use, there are no checks, or edits are uncleared',
    4: 'it did not pass, and says why; or it was cancelled',
  },
  method: 'verify',
  async run({ args: [id = ''], flags: { unreviewed }, host }) {
    const onPush = ({ check }: Worded<Verifying>): Promise<void> | undefined =>
      check ? note('verify', `running ${check.command}`) : undefined;
    const report = await host.call('verify', { id, unreviewed }, { onPush });
    const { warnings } = report;
    if (report.outcome === 'judged')
      return {
        json: report,
        text: () => verdictLines(report),
        exitCode: report.ok ? EXIT.ok : EXIT.failed,
        warnings,
      };
    const { edits, refusal, ...json } = report;
    if (report.outcome === 'cancelled') return { json, text: () => [refusal], exitCode: EXIT.failed };
    return {
      json,
      text: () => refusalLines(report),
      warnings,
      error: { code: 'not-verifiable', message: refusal },
    };
  },
});

import { join } from 'node:path';
import { say } from '../../contract/say.ts';
import type { TaskFailure } from '../../contract/tasks.ts';
import type { CheckResult } from '../../contract/verdict.ts';
import { runCommand } from '../verify/run-command.ts';
import { gitInClone } from '../workspace/clone.ts';
import { COMMIT_HOOKS } from '../workspace/hooks.ts';
import type { Candidate, CleanCheckout } from './clean-checkout.ts';
import { failureOf, type Workshop } from './workshop.ts';

const MESSAGE_FILE = '.git/COMMIT_EDITMSG';
const PATCH_CHARS = 8000;

/** Runs `pre-commit` and `commit-msg` as `git commit` would. Gives the message, which the second may change. */
export async function runCommitHooks(
  shop: Workshop,
  { path, bench, outputFolder, failedSetup }: CleanCheckout,
  { tree, parent, message }: Candidate & { message: string },
): Promise<{ message: string } | { failure: TaskFailure }> {
  if (failedSetup) return { failure: failureOf('landing', say('hooks-not-set-up'), [failedSetup]) };
  const git = gitInClone(shop.project, shop.confinement, path).with({ signal: shop.signal });
  const runHook = async (name: string, ...args: string[]): Promise<CheckResult> => {
    const text = ['git hook run --ignore-missing', name, ...args].join(' ');
    const outputFile = join(outputFolder, `${name}.log`);
    const index = COMMIT_HOOKS.indexOf(name);
    shop.onCheck?.({ kind: 'hook', index, total: COMMIT_HOOKS.length, command: name });
    return {
      ...(await runCommand(bench, { kind: 'hook', text, outputFile, env: { GIT_EDITOR: ':' } })),
      command: name,
    };
  };
  // The files stay, so the whole change is staged.
  await git.text(['update-ref', 'HEAD', parent]);

  const preCommit = await runHook('pre-commit');
  if (preCommit.exitCode !== 0)
    return { failure: failureOf('landing', say('pre-commit-refused'), [preCommit]) };
  const patch = await git.text(['diff-index', '--cached', '--patch', '--no-ext-diff', '--no-textconv', tree]);
  if (patch !== '') {
    const output = shop.secrets.scrub(patch).slice(0, PATCH_CHARS);
    const commands = [{ command: 'pre-commit', exitCode: 0, output }];
    return { failure: { ...failureOf('landing', say('pre-commit-rewrites')), commands } };
  }

  // Through git, confined: the checkout's own code has run here, and may have left a link under that name.
  const asFile = git.with({ config: [`alias.put=!cat > ${MESSAGE_FILE}`, `alias.get=!cat ${MESSAGE_FILE}`] });
  await asFile.text(['put'], `${message.trim()}\n`);
  const commitMsg = await runHook('commit-msg', '--', MESSAGE_FILE);
  if (commitMsg.exitCode !== 0)
    return { failure: failureOf('message', say('commit-msg-refused'), [commitMsg]) };
  return { message: (await asFile.text(['get'])).trim() || message };
}

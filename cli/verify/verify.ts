import type { VerifyPlan, VerifyResult } from '../../app/contract/changes.ts';
import { changedFiles, changedPaths } from '../../app/runner/workspace/git-changes.ts';
import { scopeMatcher } from '../../app/runner/workspace/scope.ts';
import { EXIT, type Report } from '../command.ts';
import type { HostLink } from '../host/link.ts';
import { note } from '../output.ts';
import { plural } from '../text/format.ts';
import { fileLines, unclearedLines, verdictLines } from '../text/verify.ts';
import { type CheckResult, runCheck } from './run-check.ts';

async function filesAgainstScope({
  cwd,
  baseline,
  scopes,
  taskFiles,
}: VerifyPlan): Promise<VerifyResult['files']> {
  const matchers = scopes.map(scopeMatcher);
  return (await changedFiles(cwd, baseline, process.env))
    .filter(({ path }) => !taskFiles.includes(path))
    .map((file) => ({
      ...file,
      inScope: matchers.length === 0 || matchers.some((admits) => admits(file.path)),
    }));
}

/** What the checks leave behind would count as the agent's work next time. */
async function warnOfLeftovers(
  { cwd, baseline, taskFiles }: VerifyPlan,
  files: VerifyResult['files'],
): Promise<string[]> {
  const known = new Set([...taskFiles, ...files.map(({ path }) => path)]);
  const left = (await changedPaths(cwd, baseline, process.env)).filter((path) => !known.has(path));
  if (left.length === 0) return [];
  return [
    `The checks themselves changed ${plural(left.length, 'file')}, such as ${left[0]}. Remove or ignore what they made before you commit.`,
  ];
}

export async function verifySession(host: HostLink, id: string, unreviewed: boolean): Promise<Report> {
  const plan = await host.call('verifyPlan', { id });
  const files = await filesAgainstScope(plan);
  const unclearedEdits = [...new Set(plan.unclearedEdits.map(({ path }) => path))];
  const findings = { id: plan.id, sessionId: plan.sessionId, cwd: plan.cwd, unclearedEdits };
  const refuse = (message: string, text: () => string[]): Report => ({
    json: { ...findings, ok: false, files },
    text,
    error: { code: 'not-verifiable', message },
  });

  if (unclearedEdits.length > 0 && !unreviewed) {
    const cause = `No review has cleared the agent's edits to ${plural(unclearedEdits.length, 'file')}, so no check was run.`;
    return refuse(`${cause} Read them, then add --unreviewed.`, () => unclearedLines(plan, files));
  }
  const problems: VerifyResult['problems'] = [];
  if (files.some((file) => !file.inScope)) problems.push('outside-scope');
  if (files.length === 0 && plan.scopes.length > 0) problems.push('nothing-changed');
  if (plan.checks.length === 0 && problems.length === 0) {
    const advice =
      'Run the tests yourself, and next time list them under `checks` in the header of the --task file.';
    return refuse(`Session ${plan.id} was given no checks. ${advice}`, () => fileLines(files));
  }

  const checks: CheckResult[] = [];
  for (const command of plan.checks) {
    await note('verify', `running ${command}`);
    checks.push(await runCheck(command, plan.cwd));
  }
  if (checks.some((check) => check.exitCode !== 0)) problems.unshift('check-failed');

  const result: VerifyResult = {
    ok: problems.length === 0,
    at: new Date().toISOString(),
    files,
    checks,
    problems,
  };
  const warnings = await warnOfLeftovers(plan, files);
  await host.call('recordVerify', { id, result });
  return {
    json: { ...findings, ...result },
    text: () => verdictLines(plan, result),
    exitCode: result.ok ? EXIT.ok : EXIT.failed,
    warnings,
  };
}

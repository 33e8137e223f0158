import { join } from 'node:path';
import { say } from '../../contract/say.ts';
import { sayFinding } from '../../contract/say-finding.ts';
import type { TaskFailure } from '../../contract/tasks.ts';
import type { Snapshot } from '../../contract/trees.ts';
import type { CheckResult, Finding, Verdict } from '../../contract/verdict.ts';
import { findingOf, inspect, judge, type Submission } from '../verify/judge.ts';
import type { Bench } from '../verify/run-command.ts';
import { makeClone, showChangedFiles } from '../workspace/clone.ts';
import { Tracker } from '../workspace/trees/tracker.ts';
import { atBench, branchOf, failureOf, joined, runSetup, type Workshop } from './workshop.ts';

/** A tree, and the commit that it is to be seen against. */
export interface Candidate {
  tree: string;
  parent: string;
}

export interface CleanCheckout {
  path: string;
  bench: Bench;
  /** The set-up command that failed in it. */
  failedSetup: CheckResult | null;
  outputFolder: string;
  look(): Promise<Snapshot>;
}

/** Checks a tree out and sets it up as CI would, so that nothing ignored or stale can make a check pass. */
export async function inCleanCheckout<T>(
  shop: Workshop,
  { tree, parent }: Candidate,
  outputFolder: string,
  action: (checkout: CleanCheckout) => Promise<T>,
): Promise<T> {
  const { id, project, confinement, places, signal } = shop;
  const commit = await project.repository.keep(id, 'checked', tree, parent);
  const folder = places.passing(id);
  const path = join(folder, 'files');
  try {
    const refs = { branch: branchOf(id), commit, others: { [shop.task.base]: parent } };
    await makeClone(project, confinement, path, refs, signal);
    await showChangedFiles(project, confinement, path, { from: parent, to: tree });
    const place = {
      id,
      folder: join(folder, 'trees'),
      topLevel: path,
      origin: project.topLevel,
      confinement,
    };
    const tracker = await Tracker.open(place);
    const look = (): Promise<Snapshot> => tracker.snapshot({ base: commit, signal });
    return await atBench(shop, { checkout: path, cache: 'checks' }, async (bench) =>
      action({ path, bench, look, outputFolder, failedSetup: await runSetup(shop, bench, outputFolder) }),
    );
  } finally {
    places.deleteSoon(folder);
  }
}

/** A set-up that fails there stands in the verdict as its one check. `ofWorktree` is what only the worktree shows. */
export async function judgeIn(
  shop: Workshop,
  { path, bench, failedSetup, outputFolder, look }: CleanCheckout,
  { snapshot, parent, scopes }: { snapshot: Snapshot; parent: string; scopes: string[][] },
  ofWorktree: Finding[] = [],
): Promise<Verdict> {
  const submission: Submission = {
    repository: shop.project.repository,
    snapshot,
    trees: { from: parent, to: snapshot.tree },
    subfolder: '',
    scopes,
    mustLand: true,
  };
  const inspection = await inspect(submission);
  inspection.findings.push(...ofWorktree);
  if (failedSetup) inspection.findings.push(...findingOf('check-failed', [failedSetup.command]));
  const checks = failedSetup ? [] : shop.text.checks;
  const verdict = await judge(submission, inspection, {
    ...bench,
    checks,
    cwd: path,
    look,
    outputFolder,
    onCheck: shop.onCheck,
  });
  return failedSetup ? { ...verdict, checks: [failedSetup] } : verdict;
}

export function failureOfVerdict(
  cause: 'verdict' | 'landing',
  { findings, checks }: Verdict,
  base: string,
): TaskFailure {
  const [first = say('task-not-passed'), ...more] = findings.map(sayFinding);
  const reason = joined(
    cause === 'landing' ? [say('merge-fails', { base }), first, ...more] : [first, ...more],
  );
  return failureOf(cause, reason, checks);
}

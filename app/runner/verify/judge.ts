import { join } from 'node:path';
import type { ChangedFile } from '../../contract/changes.ts';
import { NAMED_SUBJECTS } from '../../contract/say-finding.ts';
import { GITLINK_MODE, type Snapshot, type TreePair } from '../../contract/trees.ts';
import {
  type CheckResult,
  type Finding,
  Problem,
  sizeOf,
  type Verdict,
  type Verifying,
  type WorkFile,
} from '../../contract/verdict.ts';
import type { Repository } from '../workspace/repository.ts';
import { fromSubfolder } from '../workspace/subfolder.ts';
import { compareTrees, filesWithConflictMarkers, pathsBetween } from '../workspace/trees/compare.ts';
import { type Bench, runCommand } from './run-command.ts';
import { admittedBy, type Bounds, isSubmodule, workFilesOf } from './work-files.ts';

const STORED_FILES = 200;

/** What is to be judged. */
export interface Submission extends Bounds {
  repository: Repository;
  /** The files. For a tree that no worktree holds, such as a merge, use `snapshotOfTree`. */
  snapshot: Snapshot;
  /** The work is what differs between these. */
  trees: TreePair;
  /** The worktree before the agent began. What no tree could hold even then is not the agent's fault. */
  before?: Snapshot;
  /** A task's: a change in a submodule cannot land. */
  mustLand?: boolean;
}

export interface Inspection {
  files: WorkFile[];
  findings: Finding[];
}

/** Where the checks run: a checkout that holds the submitted files. */
export interface Trial extends Bench {
  checks: string[];
  /** The session's folder in that checkout. */
  cwd: string;
  /** The checkout as it is now. */
  look(): Promise<Snapshot>;
  /** Each check's output goes into a file here. */
  outputFolder: string;
  onCheck?(check: NonNullable<Verifying['check']>): void;
}

export function snapshotOfTree(tree: string, head: string): Snapshot {
  return { tree, head, merging: null, branch: null, nested: [], stranded: [], overflow: [], submodules: {} };
}

/** None when there are no subjects. */
export function findingOf(problem: Problem, subjects: string[]): Finding[] {
  const distinct = [...new Set(subjects)];
  if (distinct.length === 0) return [];
  return [{ problem, subjects: distinct.slice(0, NAMED_SUBJECTS), count: distinct.length }];
}

/** Of what lies in the worktree and is in no tree. */
export function findingsBesideTree({
  snapshot,
  before,
  subfolder,
}: Pick<Submission, 'snapshot' | 'before' | 'subfolder'>): Finding[] {
  const shown = (paths: string[], known: string[] = []): string[] =>
    paths.filter((path) => !known.includes(path)).map((path) => fromSubfolder(subfolder, path));
  return [
    ...findingOf('nested-repository', shown(snapshot.nested, before?.nested)),
    ...findingOf('too-large', shown(snapshot.overflow.map(({ path }) => path))),
    ...findingOf('not-committable', shown(snapshot.stranded, before?.stranded)),
  ];
}

/** All that can be told without running anything. */
export async function inspect(submission: Submission): Promise<Inspection> {
  const { repository, snapshot, trees, subfolder, scopes, mustLand } = submission;
  const [changes, marked] = await Promise.all([
    compareTrees(repository, trees),
    filesWithConflictMarkers(repository, trees),
  ]);
  const files = workFilesOf(changes, submission);
  const isAdmitted = admittedBy(scopes);
  const found = (problem: Problem, paths: string[]): Finding[] =>
    findingOf(
      problem,
      paths.map((path) => fromSubfolder(subfolder, path)),
    );
  const submodules = [
    ...Object.keys(snapshot.submodules),
    ...changes.filter(isSubmodule).map(({ path }) => path),
  ];
  const findings = [
    ...findingOf(
      'outside-scope',
      files.flatMap(({ path, oldPath = path }) => [oldPath, path]).filter((path) => !isAdmitted(path)),
    ),
    ...findingsBesideTree(submission),
    ...found('nested-repository', undeclaredSubmodules(changes)),
    ...found('conflict-markers', marked),
    ...found('submodule-changed', mustLand ? submodules : []),
  ];
  if (files.length === 0 && scopes.length > 0 && findings.length === 0)
    findings.push({ problem: 'nothing-changed', subjects: [], count: 0 });
  return { files, findings };
}

function undeclaredSubmodules(changes: ChangedFile[]): string[] {
  if (changes.some(({ path }) => path === '.gitmodules')) return [];
  return changes
    .filter(({ oldMode, newMode }) => newMode === GITLINK_MODE && oldMode !== newMode)
    .map(({ path }) => path);
}

/** Runs every check, and gives the verdict. Add findings of your own to `inspection`. Rejects if it is cancelled. */
export async function judge(submission: Submission, inspection: Inspection, trial: Trial): Promise<Verdict> {
  const { repository, snapshot, subfolder } = submission;
  const checks: CheckResult[] = [];
  const changed: string[] = [];
  let allConfined = true;
  // Their results would be about files that the tree lacks.
  const commands = snapshot.overflow.length > 0 ? [] : trial.checks;
  for (const [index, text] of commands.entries()) {
    trial.onCheck?.({ index, total: commands.length, command: trial.secrets.scrub(text) });
    const outputFile = join(trial.outputFolder, `check-${index + 1}.log`);
    const { confined, ...check } = await runCommand(trial, {
      kind: 'check',
      text,
      cwd: trial.cwd,
      outputFile,
    });
    checks.push(check);
    allConfined &&= confined;
    // After each, since a later check could put back what this one changed.
    for (const path of await pathsBetween(repository, snapshot, await trial.look())) changed.push(path);
  }
  const findings = joined([
    ...findingOf(
      'check-failed',
      checks.filter(({ exitCode }) => exitCode !== 0).map(({ command }) => command),
    ),
    ...findingOf(
      'tree-changed',
      changed.map((path) => fromSubfolder(subfolder, path)),
    ),
    ...inspection.findings,
  ]);
  return trial.secrets.scrubData({
    ok: findings.length === 0,
    at: new Date().toISOString(),
    tree: snapshot.tree,
    problems: findings.map(({ problem }) => problem),
    findings,
    files: inspection.files,
    size: sizeOf(inspection.files),
    checks,
    confined: allConfined && checks.length > 0,
  });
}

/** One for each problem, in a fixed order. */
function joined(findings: Finding[]): Finding[] {
  return Problem.options.flatMap((problem) => {
    const same = findings.filter((finding) => finding.problem === problem);
    const named = same.flatMap(({ subjects }) => subjects);
    const unnamed = same.reduce((sum, { count }) => sum + count, 0) - named.length;
    const subjects = [...new Set(named)];
    return same.length === 0
      ? []
      : { problem, subjects: subjects.slice(0, NAMED_SUBJECTS), count: subjects.length + unnamed };
  });
}

/** A verdict as it is stored. Its trees still give every file. */
export function abridged(verdict: Verdict): Verdict {
  const files = verdict.files.toSorted((a, b) => Number(a.inScope) - Number(b.inScope));
  return { ...verdict, files: files.slice(0, STORED_FILES) };
}

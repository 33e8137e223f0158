import { join } from 'node:path';
import type { ChangedFile } from '../../contract/changes.ts';
import { GITLINK_MODE, type Snapshot, type TreePair } from '../../contract/trees.ts';
import {
  type CheckResult,
  type Finding,
  Problem,
  type Verdict,
  type Verifying,
  type WorkFile,
} from '../../contract/verdict.ts';
import type { Repository } from '../workspace/repository.ts';
import { compareTrees, filesWithConflictMarkers, pathsBetween } from '../workspace/trees/compare.ts';
import { type Bench, runCommand } from './run-command.ts';
import { type Bounds, fromSubfolder, isSubmodule, sizeOf, workFilesOf } from './work-files.ts';

const NAMED_SUBJECTS = 5;
const STORED_FILES = 200;

/** What is to be judged. */
export interface Submission extends Bounds {
  repository: Repository;
  /** The files. For a tree that no worktree holds, such as a merge, use `snapshotOfTree`. */
  snapshot: Snapshot;
  /** The work is what differs between these. */
  trees: TreePair;
  /** Repositories that lay in the worktree before the agent began. */
  nestedBefore?: string[];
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
  return { tree, head, branch: null, nested: [], stranded: [], overflow: [], submodules: {} };
}

/** None when there are no subjects. */
export function findingOf(problem: Problem, subjects: string[]): Finding[] {
  const distinct = [...new Set(subjects)];
  if (distinct.length === 0) return [];
  return [{ problem, subjects: distinct.slice(0, NAMED_SUBJECTS), count: distinct.length }];
}

/** All that can be told without running anything. */
export async function inspect(submission: Submission): Promise<Inspection> {
  const { repository, snapshot, trees, subfolder, scopes, nestedBefore = [], mustLand } = submission;
  const [changes, marked] = await Promise.all([
    compareTrees(repository, trees),
    filesWithConflictMarkers(repository, trees),
  ]);
  const files = workFilesOf(changes, submission);
  const found = (problem: Problem, paths: string[]): Finding[] =>
    findingOf(
      problem,
      paths.map((path) => fromSubfolder(subfolder, path) + (subfolder && path.endsWith('/') ? '/' : '')),
    );
  const findings = [
    ...findingOf(
      'outside-scope',
      files.filter((file) => !file.inScope).map(({ path }) => path),
    ),
    ...found(
      'nested-repository',
      [...snapshot.nested, ...undeclaredSubmodules(changes)].filter((path) => !nestedBefore.includes(path)),
    ),
    ...found('conflict-markers', marked),
    ...found(
      'too-large',
      snapshot.overflow.map(({ path }) => path),
    ),
    ...found('not-committable', snapshot.stranded),
    ...found(
      'submodule-changed',
      mustLand
        ? [...Object.keys(snapshot.submodules), ...changes.filter(isSubmodule).map(({ path }) => path)]
        : [],
    ),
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
  const findings = [
    ...findingOf(
      'check-failed',
      checks.filter(({ exitCode }) => exitCode !== 0).map(({ command }) => command),
    ),
    ...findingOf(
      'tree-changed',
      changed.map((path) => fromSubfolder(subfolder, path)),
    ),
    ...inspection.findings,
  ].sort((a, b) => Problem.options.indexOf(a.problem) - Problem.options.indexOf(b.problem));
  return trial.secrets.scrubData({
    ok: findings.length === 0,
    at: new Date().toISOString(),
    tree: snapshot.tree,
    problems: [...new Set(findings.map(({ problem }) => problem))],
    findings,
    files: inspection.files,
    size: sizeOf(inspection.files),
    checks,
    confined: allConfined && checks.length > 0,
  });
}

/** A verdict as it is stored. Its trees still give every file. */
export function abridged(verdict: Verdict): Verdict {
  const files = verdict.files.toSorted((a, b) => Number(a.inScope) - Number(b.inScope));
  return { ...verdict, files: files.slice(0, STORED_FILES) };
}

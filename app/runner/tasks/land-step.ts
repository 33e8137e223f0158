import { existsSync } from 'node:fs';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { Landing, TaskFailure } from '../../contract/tasks.ts';
import type { StepOf } from '../journal/task-record.ts';
import { snapshotOfTree } from '../verify/judge.ts';
import {
  createBranch,
  holdsCommit,
  moveBranch,
  nameSome,
  requireMovable,
  tipOf,
} from '../workspace/base-branch.ts';
import { commitAsUser } from '../workspace/commit.ts';
import { hasCommitHooks } from '../workspace/hooks.ts';
import { mergeTrees } from '../workspace/merge.ts';
import type { Project } from '../workspace/project.ts';
import { changedEntries, pathsBetween } from '../workspace/trees/compare.ts';
import { readable } from '../workspace/trees/raw-paths.ts';
import { type Candidate, failureOfVerdict, inCleanCheckout, judgeIn } from './clean-checkout.ts';
import { runCommitHooks } from './commit-hooks.ts';
import { setupAgainAfter } from './setup-again.ts';
import { failureOf, type Workshop } from './workshop.ts';

/** A base that others keep moving would otherwise be checked for ever. */
const MOST_TRIES = 5;

type Ending = StepOf<'landed' | 'failed'>;

export async function requireTip(project: Project, base: string): Promise<string> {
  const tip = await tipOf(project, base);
  if (tip === null) throw new ExecutorError('cannot-land', say('base-gone', { base }));
  return tip;
}

/** The worktree is about to be deleted, so it may hold nothing but the tree that passed. Returns that tree. */
async function requireVerified({ id, task, look, project, worktree }: Workshop): Promise<string> {
  if (!task.judged?.ok) throw new ExecutorError('cannot-land', say('not-verified', { id }));
  // Someone has deleted it, and the tree is safe in the repository.
  if (!existsSync(worktree)) return task.judged.tree;
  const now = (await look()).work.snapshot;
  const changed = [
    ...(await pathsBetween(project.repository, snapshotOfTree(task.judged.tree, task.ancestor), now)),
    ...now.nested,
    ...now.stranded,
    ...now.overflow.map(({ path }) => path),
  ];
  if (changed.length === 0) return task.judged.tree;
  throw new ExecutorError('cannot-land', say('changed-since-verdict', { id, files: nameSome(changed) }));
}

/** The checks, unless this very tree has passed them, then the hooks. */
function prove(
  shop: Workshop,
  candidate: Candidate & { message: string },
  { checks, hooks }: { checks: boolean; hooks: boolean },
): Promise<{ message: string } | { failure: TaskFailure }> {
  const { tree, parent } = candidate;
  return inCleanCheckout(shop, candidate, shop.outputFolder('landing'), async (checkout) => {
    // The scope has held, and the base may have moved a file out of it since.
    const merged = { snapshot: snapshotOfTree(tree, parent), parent, scopes: [] };
    const verdict = checks && (await judgeIn(shop, checkout, merged));
    if (verdict && !verdict.ok) return { failure: failureOfVerdict('landing', verdict, shop.task.base) };
    return hooks ? runCommitHooks(shop, checkout, candidate) : candidate;
  });
}

/** Null if the base has moved again meanwhile. */
async function tryLanding(
  shop: Workshop,
  { message, newBranch }: StepOf<'land'>,
  offer: (landing: Landing) => void,
): Promise<Ending | null> {
  const { id, project, task } = shop;
  const { base, ancestor, offered } = task;
  const [work, parent] = await Promise.all([requireVerified(shop), requireTip(project, base)]);
  // An interrupted `land` got this far.
  if (offered && (await holdsCommit(project, offered.branch, offered.commit)))
    return { name: 'landed', ...offered };
  const { tree, conflicts } =
    parent === ancestor
      ? { tree: work, conflicts: [] }
      : await mergeTrees(project, id, { ancestor, work, base: parent });
  if (conflicts.length > 0) {
    const reason = say('merge-conflicts', { base, files: nameSome(conflicts.map(({ path }) => path)) });
    return { name: 'failed', failure: { ...failureOf('conflict', reason), conflicts } };
  }
  const changes = [...(await changedEntries(project.repository, { from: parent, to: tree }))];
  // The base already has it all, as when the same change was made by hand.
  if (changes.length === 0 && newBranch === null)
    return { name: 'landed', commit: parent, branch: base, setupAgain: [], alreadyThere: true };

  const needs = { checks: tree !== work, hooks: task.installsHooks || hasCommitHooks(project) };
  let draft = { tree, parent, message };
  if (needs.checks || needs.hooks) {
    // A refusal should not come only after minutes of checks.
    if (newBranch === null) await requireMovable(project, { branch: base, from: parent, to: tree });
    const proof = await prove(shop, draft, needs);
    if ('failure' in proof) return { name: 'failed', failure: proof.failure };
    await requireVerified(shop);
    draft = { ...draft, message: proof.message };
  }

  const commit = await commitAsUser(project, draft);
  const changed = changes.map(([path, { after }]) => ({ path: readable(path), mode: after.slice(0, 6) }));
  const landing = {
    commit,
    branch: newBranch ?? base,
    setupAgain: setupAgainAfter(changed, shop.text.setup),
  };
  shop.signal.throwIfAborted();
  offer(landing);
  if (newBranch !== null) await createBranch(project, newBranch, commit);
  else if (!(await moveBranch(project, { branch: base, from: parent, to: commit }))) return null;
  return { name: 'landed', ...landing };
}

/** `offer` records the commit before any branch can have it. A refusal is thrown. */
export async function land(
  shop: Workshop,
  step: StepOf<'land'>,
  offer: (landing: Landing) => void,
): Promise<Ending> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const ending = await tryLanding(shop, step, offer);
    if (ending) return ending;
  }
  throw new ExecutorError('cannot-land', say('base-keeps-moving', { base: shop.task.base }));
}

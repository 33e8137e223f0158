import { say } from '../../contract/say.ts';
import type { StepOf } from '../journal/task-record.ts';
import { removeFolder } from '../store/folders.ts';
import { nameSome } from '../workspace/base-branch.ts';
import { bringBaseIn, makeClone } from '../workspace/clone.ts';
import { hasCommitHooks } from '../workspace/hooks.ts';
import { openProject } from '../workspace/project.ts';
import { scopeMatcher } from '../workspace/scope.ts';
import { pathsBetween } from '../workspace/trees/compare.ts';
import { failed, type Move, nextRound } from './life.ts';
import { atBench, branchOf, failureOf, runSetup, type Workshop } from './workshop.ts';

async function cloneAt(
  { id, task, project, confinement, worktree, signal }: Workshop,
  commit: string,
): Promise<void> {
  // An interrupted try may have left half of one. No agent has been in it.
  await removeFolder(worktree);
  const refs = { branch: branchOf(id), commit, others: { [task.base]: commit } };
  await makeClone(project, confinement, worktree, refs, signal);
}

export async function clone(shop: Workshop, pinFolder: string): Promise<Move> {
  const { id, task, project, tracker } = shop;
  const { ancestor } = task;
  // The user may rewrite the base and prune what it was.
  await project.repository.keep(id, 'start', `${ancestor}^{tree}`, ancestor);
  await removeFolder(pinFolder);
  await cloneAt(shop, ancestor);
  await tracker();
  return { step: { name: 'set-up' } };
}

export async function merge(shop: Workshop, { from, to, commit }: StepOf<'merge'>): Promise<Move> {
  const { id, task, project, confinement, worktree } = shop;
  if (from === null) await cloneAt(shop, commit);
  await bringBaseIn(project, confinement, worktree, {
    from: from ?? commit,
    to,
    commit,
    branch: branchOf(id),
    base: task.base,
  });
  return { step: { name: 'set-up' }, ancestor: commit };
}

export async function setUp(shop: Workshop): Promise<Move> {
  const { task, text, project, worktree, signal } = shop;
  const start = { ...nextRound(task), unfinished: null };
  if (text.setup.length === 0) return start;
  const failure = await atBench(shop, { checkout: worktree, cache: 'agent' }, (bench) =>
    runSetup(shop, bench, shop.outputFolder('setup')),
  );
  const reason = failure && say('setup-failed', { command: failure.command });
  // What a merge has broken is the agent's to mend, such as a conflict in a manifest.
  if (reason && task.briefing.conflicts)
    return { ...start, briefing: { ...task.briefing, failure: failureOf('setup', reason, [failure]) } };
  if (reason) return failed(task, failureOf('setup', reason, [failure]));
  if (task.round > 0) return start;

  const now = await (await shop.tracker()).snapshot({ base: task.ancestor, signal });
  const changed = await pathsBetween(project.repository, { ...now, tree: task.ancestor }, now);
  const admits = scopeMatcher(text.scope);
  const strays = [...changed.filter((path) => !admits(path)), ...now.overflow.map(({ path }) => path)];
  // Every verdict would fail on them, whatever the agent did.
  if (strays.length > 0)
    return failed(task, failureOf('setup', say('setup-left-files', { files: nameSome(strays) })));
  return { ...start, installsHooks: hasCommitHooks(await openProject(worktree, shop.confinement.env)) };
}

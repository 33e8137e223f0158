import { ExecutorError, messageOf, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import type { PruneReport } from '../../contract/tasks.ts';
import { type Env, ownDirsOf } from '../../shared/paths.ts';
import { isClosed } from '../journal/task-record.ts';
import { cachesBesides } from '../sandbox/caches.ts';
import { releaserOfTrees } from '../sessions/kept-trees.ts';
import { repoOf } from '../sessions/snapshot.ts';
import { bytesIn, realFolder, removeFolder } from '../store/folders.ts';
import { RunFolder } from '../store/run-folder.ts';
import { forgetGoneWorktrees } from '../workspace/trees/leftovers.ts';
import type { ApiContext, Handler } from './context.ts';
import { holdsOpenWork, lastActive } from './list.ts';

const DEFAULT_AGE_SEC = 30 * 86_400;

function requireEnded({ sessions }: ApiContext, { id, task }: SessionEntry): void {
  // The log has the last word, since a crash may have kept it from the registry.
  const open = task && !task.closed ? sessions.get(id).view.task : null;
  if (open && !isClosed(open)) throw new ExecutorError('wrong-state', say('task-not-landed', { id }));
  if (sessions.unfinished.some((session) => session.entry.id === id))
    throw new ExecutorError('busy', say('session-unfinished', { id }));
}

/** It deletes before it writes, so that it works on a full disk. */
function forget(context: ApiContext, entry: SessionEntry, envOf: () => Promise<Env>): Promise<void> {
  const { id } = entry;
  return context.worktrees.hold(entry, async () => {
    requireEnded(context, context.registry.get(id));
    try {
      await context.sessions.get(id).funding.settleLeftovers(envOf);
    } catch {
      // A session whose files are damaged can still be removed.
    }
    const releaseTrees = releaserOfTrees(context.dataDir, entry, await envOf());
    if (entry.task) await removeFolder(entry.cwd);
    new RunFolder(context.dataDir, id).delete();
    await releaseTrees().catch((error) =>
      context.report(`${id}: could not delete its refs: ${messageOf(error)}`),
    );
    context.registry.remove(id);
    context.unfinished.remove(id);
    context.envs.forget(id);
    context.bareAnswerTargets.delete(id);
    context.sessions.forget(id);
  });
}

/** Once, after any number of `forget`. A crash before it leaves entries with no files, which can be removed again. */
function finishForgetting({ dataDir, registry }: ApiContext): void {
  forgetGoneWorktrees(dataDir);
  registry.saveRemovals();
}

export const remove: Handler<'remove'> = async (context, { id }, caller) => {
  const entry = context.registry.get(id);
  await forget(context, entry, () => context.envs.of(caller, id));
  finishForgetting(context);
  return { id, sessionId: entry.sessionId, removed: true, cwd: entry.cwd, wasTask: entry.task !== undefined };
};

/** A project's package caches go with its last session. Returns their size. */
async function pruneCaches(
  { dataDir, registry }: ApiContext,
  pruned: string[],
  remove: boolean,
): Promise<number> {
  const gone = new Set(pruned);
  const unused = (): string[] => {
    const kept = registry.all().entries.filter(({ id }) => !gone.has(id));
    const projects = [...new Set(kept.map(repoOf))].map((project) => realFolder(project) ?? project);
    return cachesBesides(dataDir, projects);
  };
  let bytes = 0;
  for (const folder of unused()) {
    bytes += await bytesIn(folder);
    // A task may have begun there meanwhile.
    if (remove && unused().includes(folder)) await removeFolder(folder);
  }
  return bytes;
}

export const prune: Handler<'prune'> = async (
  context,
  { olderThanSec = DEFAULT_AGE_SEC, remove = false, only },
  caller,
) => {
  const { dataDir, registry, driver } = context;
  const limit = Date.now() - olderThanSec * 1000;
  const isOld = (entry: SessionEntry): boolean => Date.parse(lastActive(entry)) <= limit;
  await driver.places.deleted();
  let totalBytes = 0;
  for (const folder of ownDirsOf(dataDir)) totalBytes += await bytesIn(folder);
  const sessions: PruneReport['sessions'] = [];
  const warnings: Message[] = [];
  for (const entry of registry.all().entries.filter(isOld)) {
    if (only?.includes(entry.id) === false || (await holdsOpenWork(context, entry))) continue;
    const { id, title, task } = entry;
    const bytes = await bytesIn(new RunFolder(dataDir, id).path);
    try {
      // It may have been given new work meanwhile.
      if (!isOld(registry.get(id))) continue;
      if (remove) await forget(context, entry, () => context.envs.of(caller, id));
      sessions.push({ id, title, taskState: task?.closed?.state ?? null, endedAt: lastActive(entry), bytes });
    } catch (error) {
      warnings.push(say('not-pruned', { id, cause: saidOf(error) }));
    }
  }
  const cacheBytes = await pruneCaches(
    context,
    sessions.map(({ id }) => id),
    remove,
  );
  if (remove) finishForgetting(context);
  const bytes = sessions.reduce((sum, session) => sum + session.bytes, cacheBytes);
  return { sessions, cacheBytes, bytes, totalBytes, removed: remove, warnings };
};

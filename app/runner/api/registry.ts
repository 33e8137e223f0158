import { realpathSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { SessionEntry, SessionRow, SessionSnapshot } from '../../contract/sessions.ts';
import { findCheckout } from '../../shared/git-folder.ts';
import { homeOf, isInside } from '../../shared/paths.ts';
import { repoOf, snapshotOf } from '../sessions/snapshot.ts';
import { releaseTrees } from '../sessions/work.ts';
import { configPathOf, loadConfig } from '../store/config.ts';
import { RunFolder } from '../store/run-folder.ts';
import { chooseModel } from '../zcode/providers/choose.ts';
import type { ApiContext, Handler } from './context.ts';

function realFolder(path: string): string | null {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : null;
  } catch {
    return null;
  }
}

export const create: Handler<'create'> = async (context, params, caller) => {
  const cwd = isAbsolute(params.cwd) ? realFolder(params.cwd) : null;
  if (!cwd) throw new ExecutorError('usage', say('cwd-not-a-folder', { cwd: params.cwd }));
  const env = await context.envs.of(caller);
  const config = loadConfig(context.dataDir, homeOf(env));
  if (!config.allowedRoots.some((root) => isInside(realFolder(root) ?? root, cwd))) {
    const places = { cwd, roots: config.allowedRoots.join(', '), config: configPathOf(context.dataDir) };
    throw new ExecutorError('outside-roots', say('cwd-outside-roots', places));
  }
  const { topLevel = null, repoRoot = null } = findCheckout(cwd, env) ?? {};
  const model = await chooseModel(env, config, params);
  context.stopping.throwIfAborted();
  const entry: SessionEntry = {
    id: context.registry.newId(),
    sessionId: null,
    title: params.title ?? '',
    cwd,
    isWorktree: repoRoot !== null,
    repoRoot,
    worktreeRoot: topLevel,
    tier: model.tier,
    provider: model.providerId,
    modelId: model.modelId,
    thoughtLevel: model.thoughtLevel,
    toolDenylist: params.deny?.length ? params.deny : null,
    createdAt: new Date().toISOString(),
    lastOutcome: null,
    lastEndedAt: null,
  };
  context.registry.put(entry);
  context.sessions.announce(entry.id);
  const notIsolated = say('cwd-not-isolated', { cwd });
  return { entry, warnings: [...(entry.isWorktree ? [] : [notIsolated]), ...model.warnings] };
};

export const remove: Handler<'remove'> = (context, { id }, caller) => {
  const entry = context.registry.get(id);
  return context.worktrees.hold(entry, async () => {
    if (context.sessions.unfinished.some((session) => session.entry.id === id)) {
      throw new ExecutorError('busy', say('session-unfinished', { id }));
    }
    try {
      await context.sessions.get(id).funding.settleLeftovers(() => context.envs.of(caller, id));
    } catch {
      // A session whose files are damaged can still be removed.
    }
    await releaseTrees(context.dataDir, id, await context.envs.of(caller, id));
    new RunFolder(context.dataDir, id).delete();
    context.registry.remove(id);
    context.unfinished.remove(id);
    context.envs.forget(id);
    context.bareAnswerTargets.delete(id);
    context.sessions.forget(id);
    return { id, sessionId: entry.sessionId, removed: true, cwd: entry.cwd };
  });
};

/** Reads no run folder: only a session that is in memory anyway can be in any phase but the two quiet ones. */
export const list: Handler<'list'> = ({ registry, sessions }, { project = '' }) => {
  const unfinished = new Map(sessions.unfinished.map((session) => [session.entry.id, session]));
  const { entries, damaged } = registry.all();
  const toRow = (entry: SessionEntry): SessionRow => {
    const { id, sessionId, title, cwd, lastOutcome, tier } = entry;
    const session = unfinished.get(id);
    const request = session?.requests.all[0]?.request;
    const pendingTool = request ? (request.kind === 'question' ? 'question' : request.toolName) : null;
    const phase = session?.phase ?? (lastOutcome ? 'exited' : 'idle');
    return { id, sessionId, phase, title, cwd, repo: repoOf(entry), lastOutcome, tier, pendingTool };
  };
  return {
    sessions: entries.filter(({ cwd, title }) => cwd.includes(project) || title.includes(project)).map(toRow),
    warnings: damaged.map((id) => say('entry-left-out', { id })),
  };
};

/** Null for a session that was removed, or whose files cannot be read: that must not cost the others. */
export function trySnapshot(context: ApiContext, id: string): SessionSnapshot | null {
  try {
    return snapshotOf(context.sessions.get(id));
  } catch {
    return null;
  }
}

export const recent: Handler<'recent'> = (context, { query = '', limit }) => {
  const wanted = query.trim().toLowerCase();
  const lastActive = (entry: SessionEntry): string => entry.lastEndedAt ?? entry.createdAt;
  const entries = context.registry
    .all()
    .entries.filter((entry) =>
      [entry.title, entry.id, entry.cwd, repoOf(entry)].some((text) => text.toLowerCase().includes(wanted)),
    )
    .sort((a, b) => Number(lastActive(a) < lastActive(b)) - Number(lastActive(a) > lastActive(b)));
  return {
    sessions: entries.slice(0, limit).flatMap(({ id }) => trySnapshot(context, id) ?? []),
    total: entries.length,
  };
};

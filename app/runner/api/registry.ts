import { isAbsolute } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { findCheckout } from '../../shared/git-folder.ts';
import { homeOf, isInside } from '../../shared/paths.ts';
import { newEntry } from '../sessions/new-entry.ts';
import { snapshotOf } from '../sessions/snapshot.ts';
import { configPathOf, loadConfig } from '../store/config.ts';
import { realFolder } from '../store/folders.ts';
import { chooseModel } from '../zcode/providers/choose.ts';
import type { ApiContext, Handler } from './context.ts';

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
  const place = { cwd, isWorktree: repoRoot !== null, repoRoot, worktreeRoot: topLevel };
  const entry = newEntry(context.registry.newId(), place, model, params);
  context.registry.put(entry);
  context.sessions.announce(entry.id);
  const notIsolated = say('cwd-not-isolated', { cwd });
  return { entry, warnings: [...(entry.isWorktree ? [] : [notIsolated]), ...model.warnings] };
};

/** Null for a session that was removed, or whose files cannot be read: that must not cost the others. */
export function trySnapshot(context: ApiContext, id: string): SessionSnapshot | null {
  try {
    return snapshotOf(context.sessions.get(id));
  } catch {
    return null;
  }
}

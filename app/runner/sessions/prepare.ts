import { statSync } from 'node:fs';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import { findCheckout } from '../../shared/git-folder.ts';
import { type Env, homeOf } from '../../shared/paths.ts';
import { type AgentEnv, agentEnv } from '../base/agent-env.ts';
import { refuseUngatedProject } from '../gate/project-config.ts';
import { type Config, loadConfig } from '../store/config.ts';
import { accessFor, type ModelAccess } from '../zcode/providers/choose.ts';
import type { Runtime } from './runtime.ts';

export interface Prepared {
  env: Env;
  agent: AgentEnv;
  config: Config;
  access: ModelAccess;
}

export function requireWorktree({ id, cwd, task }: SessionEntry): void {
  if (statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new ExecutorError('worktree-gone', say(task ? 'task-worktree-gone' : 'worktree-gone', { cwd, id }));
}

/** git's top level, also for a session in a subfolder, and the user's main checkout. */
export function foldersOf(entry: SessionEntry, env: Env): { checkout: string; project: string } {
  const checkout = entry.worktreeRoot ?? findCheckout(entry.cwd, env)?.topLevel ?? entry.cwd;
  return { checkout, project: entry.repoRoot ?? checkout };
}

/** Reads config and credentials afresh, and throws if a turn could not, or must not, start. */
export async function prepare(
  { dataDir, secrets, sandbox }: Runtime,
  entry: SessionEntry,
  env: Env,
): Promise<Prepared> {
  requireWorktree(entry);
  const config = loadConfig(dataDir, homeOf(env));
  const access = await accessFor(env, config, entry);
  const agent = agentEnv(env, { cwd: entry.cwd, passEnv: config.passEnv });
  secrets.add(...access.secrets, config.review.jev.apiKey, ...agent.secrets);
  refuseUngatedProject(entry, config.trustedProjects);
  sandbox.require({ project: foldersOf(entry, env).project, env, config });
  return { env, agent, config, access };
}

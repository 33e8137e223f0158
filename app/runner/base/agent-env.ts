import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, resolve } from 'node:path';
import { findCheckout } from '../../shared/git-folder.ts';
import { type Env, homeOf, isInside } from '../../shared/paths.ts';
import { secretsOfVariable } from './env-credentials.ts';

/** They hold no secret, but lead to a program that hands one out. */
const CREDENTIAL_AGENT =
  /^(SSH_AUTH_SOCK|SSH_AGENT_PID|GPG_AGENT_INFO|(GIT|SSH|SUDO)_ASKPASS|VSCODE_GIT_\w+)$/i;
/** What git sets for an alias or a hook. With it, the agent's commit would land on the sender's branch. */
const SENDERS_GIT =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|CONFIG|CONFIG_PARAMETERS|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|REFLOG_ACTION|AUTHOR_DATE)$/i;
/** git refuses to run when one of these is missing, so they stay or go together. */
const GIT_SETTING = /^GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+)$/i;
const NEVER_PASSED = /^(ELECTRON_RUN_AS_NODE|ZCODE_EXECUTOR_NODE_OPTIONS|ZCODE_MODEL|OLDPWD)$/i;
/** These name no code, so a path into the sender's checkout is as good for the agent. */
const SAME_EVERYWHERE = /^ZCODE_|CERT|CA_?(BUNDLE|FILE|INFO)/i;

export interface Workplace {
  /** Where the process will run. */
  cwd: string;
  /** From `config.json`. */
  passEnv: readonly string[];
  /** The user's own checkout, if `cwd` is a copy and not one of its linked worktrees. */
  repoRoot?: string | null;
}

export interface AgentEnv {
  env: Env;
  /** The names of the credentials that were left out. */
  withheld: string[];
  /** To be scrubbed from all that is stored or shown. It includes those of `passEnv`. */
  secrets: string[];
}

function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** Tells whether a path leads to the sender's code, which would then be tested in place of the agent's. */
function strayTest(sender: Env, { cwd, repoRoot }: Workplace): (path: string) => boolean {
  const checkoutOf = (folder: string | undefined) =>
    folder && isAbsolute(folder) && existsSync(folder) ? findCheckout(folder, sender) : null;
  const here = checkoutOf(cwd);
  const own = here?.topLevel ?? real(cwd);
  const home = real(homeOf(sender));
  // A repository of dotfiles in the home folder holds the user's tools, not their project.
  const others = [checkoutOf(sender.PWD)?.topLevel, here?.repoRoot, repoRoot]
    .flatMap((folder) => (folder ? real(folder) : []))
    .filter((folder) => folder !== own && !isInside(folder, home));
  return (path) => {
    if (others.length === 0 || !isAbsolute(path)) return false;
    const target = real(path);
    // One checkout may lie inside another; the innermost owns the path.
    const [owner = own] = [own, ...others]
      .filter((folder) => isInside(folder, target))
      .sort((a, b) => b.length - a.length);
    return owner !== own;
  };
}

/** The environment for anything that runs the agent's code: ZCode, its commands, set-up and checks. */
export function agentEnv(sender: Env, workplace: Workplace): AgentEnv {
  const passed = new Set(workplace.passEnv.map((name) => name.toUpperCase()));
  const isStray = strayTest(sender, workplace);
  // The packaged CLI's script sets NODE_OPTIONS aside, since Electron rejects some that a project may need.
  const NODE_OPTIONS = sender.NODE_OPTIONS ?? (sender.ZCODE_EXECUTOR_NODE_OPTIONS || undefined);
  const kept = new Map<string, string>();
  const withheld: string[] = [];
  const secrets: string[] = [];
  for (const [name, value] of Object.entries({ ...sender, NODE_OPTIONS })) {
    if (value === undefined || NEVER_PASSED.test(name)) continue;
    const found = secretsOfVariable(name, value);
    secrets.push(...(found ?? []));
    if (passed.has(name.toUpperCase())) kept.set(name, value);
    else if (found || CREDENTIAL_AGENT.test(name)) withheld.push(name);
    else if (SAME_EVERYWHERE.test(name)) kept.set(name, value);
    else if (!SENDERS_GIT.test(name)) {
      const entries = value.split(delimiter).filter((entry) => !isStray(entry));
      if (entries.length > 0) kept.set(name, entries.join(delimiter));
    }
  }
  const gitSettings = Object.keys(sender).filter((name) => GIT_SETTING.test(name));
  if (gitSettings.some((name) => !kept.has(name))) for (const name of gitSettings) kept.delete(name);
  const env = { ...Object.fromEntries(kept), PWD: workplace.cwd, ZCODE_EXECUTOR_INSIDE: '1' };
  return { env, withheld, secrets };
}

import type { Env } from '../../shared/paths.ts';

/** The planning agent's own credentials. ZCode's shell inherits its environment, where `env` would show them. */
export const HOST_CREDENTIAL_ENV: readonly string[] = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'OPENAI_API_KEY',
  'CODEX_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'XAI_API_KEY',
  'MOONSHOT_API_KEY',
  'KIMI_API_KEY',
  'GITHUB_TOKEN',
  'GH_TOKEN',
  'COPILOT_GITHUB_TOKEN',
];

const WITHHELD = new Set([...HOST_CREDENTIAL_ENV, 'ZCODE_MODEL', 'ELECTRON_RUN_AS_NODE']);

/** The environment for anything that runs the agent's code: ZCode itself, and `verify`'s checks. */
export function agentEnv(env: Env): Env {
  const kept = Object.entries(env).filter(([name]) => !WITHHELD.has(name.toUpperCase()));
  return { ...Object.fromEntries(kept), NO_COLOR: '1', ZCODE_EXECUTOR_INSIDE: '1' };
}

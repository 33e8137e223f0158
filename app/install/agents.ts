import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { type Env, expandHome, homeOf } from '../shared/paths.ts';
import { PROGRAM } from './origin.ts';

/** Codex, Gemini CLI and pi all read ~/.agents/skills. */
const SHARING_AGENTS = ['.agents', '.codex', '.gemini', '.pi'];

const ClaudeSettings = z.object({ enabledPlugins: z.record(z.string(), z.unknown()) });

function hasOurPlugin(claudeFolder: string): boolean {
  try {
    const text = new TextDecoder().decode(readFileSync(join(claudeFolder, 'settings.json')));
    const plugins = Object.entries(ClaudeSettings.parse(JSON.parse(text)).enabledPlugins);
    return plugins.some(([name, enabled]) => name.startsWith(`${PROGRAM}@`) && enabled);
  } catch {
    return false;
  }
}

/** Where the skill belongs, for the agents on this machine. A link beside the plugin would list the skill twice. */
export function skillPlaces(env: Env): { path: string; pluginFolder: string | null }[] {
  const home = homeOf(env);
  const claude = resolve(expandHome(env.CLAUDE_CONFIG_DIR?.trim() || join(home, '.claude'), home));
  const places = [];
  if (existsSync(claude)) {
    const pluginFolder = hasOurPlugin(claude) ? join(claude, 'plugins') : null;
    places.push({ path: join(claude, 'skills', PROGRAM), pluginFolder });
  }
  if (SHARING_AGENTS.some((folder) => existsSync(join(home, folder))))
    places.push({ path: join(home, '.agents', 'skills', PROGRAM), pluginFolder: null });
  return places;
}

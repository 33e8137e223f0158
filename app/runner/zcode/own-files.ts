import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { type Env, homeOf } from '../../shared/paths.ts';
import type { Wishes } from '../sandbox/policy/layout.ts';
import type { ZcodeInstall } from './install.ts';
import { cliSettingsPath } from './providers/zcode-files.ts';

/** The whole App, if the file lies in one. Otherwise its folder, unless that holds other things. */
function bundleAround(path: string, home: string): string {
  const real = realpathSync.native(path);
  const app = /^.*?\.app(?=\/Contents\/)|^.*(?=\/resources\/glm\/)/.exec(real)?.[0] ?? dirname(real);
  return app === realpathSync.native(home) || basename(app) === '' ? real : app;
}

/** What ZCode's own process needs inside its fence. Its login, in `~/.zcode/v2`, is not among it. */
export function ownFilesOf(install: ZcodeInstall, env: Env, keyFolder: string): Wishes {
  const home = homeOf(env);
  const given = (...paths: (string | undefined)[]): string[] =>
    paths.flatMap((path) => (path && isAbsolute(path) ? path : []));
  const programs = [install.script, install.runtime];
  const extensions = ['.zcode/skills', '.zcode/agents', '.zcode/AGENTS.md', '.agents/skills'];
  return {
    read: [
      ...programs,
      ...programs.map((path) => bundleAround(path, home)),
      ...extensions.map((name) => join(home, name)),
      ...given(install.builtinConfigPath, env.ZCODE_AGENT_CA_CERT),
    ],
    write: [
      keyFolder,
      dirname(cliSettingsPath(home)),
      ...given(env.ZCODE_STORAGE_DIR, env.ZCODE_LOG_DIR),
      ...given(env.ZCODE_SESSION_DB_PATH).map(dirname),
    ],
    // It can pre-approve tools and start programs.
    lock: [cliSettingsPath(home)],
  };
}

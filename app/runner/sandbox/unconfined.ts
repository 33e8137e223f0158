import type { Env } from '../../shared/paths.ts';
import type { Confinement, Script, ScriptEnd } from '../base/confinement.ts';
import { runGuarded } from './guarded.ts';
import { strictShell } from './strict-shell.ts';
import type { Trees } from './trees.ts';

export async function runUnconfined(
  trees: Trees,
  checkout: string,
  env: Env,
  script: Script,
): Promise<ScriptEnd> {
  const tree = trees.open();
  tree.watch();
  try {
    const exitCode = await runGuarded(strictShell(script), {
      ...script,
      cwd: script.cwd ?? checkout,
      env: { ...env, ...script.env, ...tree.mark },
    });
    return { exitCode, confined: false, refusals: [] };
  } finally {
    await tree.end();
  }
}

/** What `sandbox.enabled: false` gives. `env` is already the agent's. */
export function unconfined(trees: Trees, env: Env): Confinement {
  return {
    enabled: false,
    env,
    offline: (argv) => argv,
    scripts: async ({ checkout }) => ({
      run: (script) => runUnconfined(trees, checkout, env, script),
      close: async () => {},
    }),
  };
}

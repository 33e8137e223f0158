import { basename, join, resolve } from 'node:path';
import * as z from 'zod';
import { type Env, expandHome, homeOf } from '../../shared/paths.ts';
import { listFolder } from '../store/files.ts';
import { pathSetting } from '../zcode/install.ts';
import { readZcodeJson, readZcodeSettings } from '../zcode/providers/zcode-files.ts';

export const Switchable = z.object({ enabled: z.boolean().optional() });
export const HooksByEvent = z.record(
  z.string(),
  z.array(z.object({ matcher: z.string().optional(), hooks: z.array(Switchable) })),
);
export type HooksByEvent = z.infer<typeof HooksByEvent>;

/** The part of ZCode's `cli/config.json` that says which plugins it loads. */
export const PluginSettings = z.object({
  storage: z.object({ dir: z.string().optional() }).prefault({}),
  plugins: Switchable.extend({
    dirs: z.array(z.string()).default([]),
    enabledPlugins: z.record(z.string(), z.boolean()).default({}),
  }).prefault({}),
});

const Install = z.object({ id: z.string().optional(), installPath: z.string() });
/** A list, or the map by id that Claude Code writes. */
const Installed = z.object({
  plugins: z.union([
    z.array(Install),
    z
      .record(z.string(), z.union([z.array(Install), Install]))
      .transform((byId) =>
        Object.entries(byId).flatMap(([id, installs]) =>
          [installs].flat().map((install) => ({ ...install, id })),
        ),
      ),
  ]),
});

const HookSource = z.union([z.string(), HooksByEvent]);
const Manifest = z.object({
  name: z.string(),
  hooks: z.union([z.array(HookSource), HookSource]).default([]),
});
const HookFile = z.object({ hooks: HooksByEvent });
const MANIFEST_FOLDERS = ['.zcode-plugin', '.claude-plugin', '.codex-plugin'];

export interface Plugin {
  id: string;
  root: string;
}

function manifestOf(root: string): z.infer<typeof Manifest> | null {
  const manifests = MANIFEST_FOLDERS.map((folder) =>
    readZcodeJson(join(root, folder, 'plugin.json'), Manifest),
  );
  return manifests.find((manifest) => manifest !== null) ?? null;
}

/** Those that the user has switched on. The few that ZCode itself turns on by default are not among them. */
export function enabledPlugins(env: Env, { storage, plugins }: z.infer<typeof PluginSettings>): Plugin[] {
  if (plugins.enabled === false) return [];
  const home = homeOf(env);
  const base = pathSetting(env, 'ZCODE_STORAGE_DIR') ?? expandHome(storage.dir ?? '~/.zcode', home);
  const store = join(base, basename(base) === 'cli' ? '' : 'cli', 'plugins');
  const installed = readZcodeSettings(join(store, 'installed_plugins.json'), Installed)?.plugins ?? [];
  const fromStore = Object.keys(plugins.enabledPlugins).flatMap((id) => {
    const recorded = installed.filter((install) => install.id === id).map(({ installPath }) => installPath);
    // A bundled plugin has no record, only a folder for each version.
    const cache = join(store, 'cache', ...id.split('@').reverse());
    const roots =
      recorded.length > 0 ? recorded : (listFolder(cache) ?? []).filter((name) => !name.startsWith('.'));
    return roots.map((root) => ({ id, root: resolve(cache, root) }));
  });
  const fromFolders = plugins.dirs.map((folder) => {
    const root = resolve(expandHome(folder, home));
    return { id: `${manifestOf(root)?.name ?? basename(root)}@inline`, root };
  });
  return [...fromStore, ...fromFolders].filter(({ id }) => plugins.enabledPlugins[id] !== false);
}

export function hooksOf({ root }: Plugin): HooksByEvent[] {
  return [join('hooks', 'hooks.json'), manifestOf(root)?.hooks ?? []]
    .flat()
    .flatMap((source): HooksByEvent | HooksByEvent[] =>
      typeof source === 'string' ? (readZcodeJson(resolve(root, source), HookFile)?.hooks ?? []) : source,
    );
}

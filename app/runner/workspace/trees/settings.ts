import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { GitFolders } from '../../../shared/git-folder.ts';
import { type Env, expandHome, homeOf } from '../../../shared/paths.ts';
import { configEntry, isOn, readConfig } from '../git-config.ts';
import { Git } from '../run-git.ts';

/** All of git's config that decides what a file is committed as. No other key is kept, so no token is. */
const SHAPES_A_COMMIT =
  /^(filter\..+\.(clean|smudge|process|required)|extensions\.objectformat|core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths))$/s;

/** Names the git folder that a filter is shown. */
export const FILTER_GIT_DIR = 'ZCODE_EXECUTOR_GIT_DIR';
// Filters keep keys and settings in the user's git folder, as git-crypt does.
const BEFORE_A_FILTER = `unset GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM; export GIT_DIR="$${FILTER_GIT_DIR}"; `;

/** How the user's git turned files into commits, at one moment. */
export const Settings = z.object({
  config: z.record(z.string(), z.string()),
  /** What the files of these names in `.git/info` held. */
  exclude: z.string(),
  attributes: z.string(),
  /** What the user's own ignore and attribute files held. */
  userExclude: z.string(),
  userAttributes: z.string(),
  lfsFolder: z.string(),
  isSparse: z.boolean(),
  /** It lacks objects that it can fetch. */
  isPartial: z.boolean(),
});
export type Settings = z.infer<typeof Settings>;

export async function readSettings(topLevel: string, folders: GitFolders, env: Env): Promise<Settings> {
  const git = new Git({ cwd: topLevel, env, variables: { GIT_DIR: folders.own } });
  const config = await readConfig(git);
  const home = homeOf(env);
  const userFile = (key: string, name: string): string => {
    const path = config.get(key) ?? join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', name);
    return path === '' ? '' : contentOf(resolve(topLevel, expandHome(path, home)));
  };
  const kept = [...config].filter(([key]) => SHAPES_A_COMMIT.test(key));
  return {
    config: Object.fromEntries(kept),
    exclude: readExclude(folders),
    attributes: contentOf(join(folders.common, 'info', 'attributes')),
    userExclude: userFile('core.excludesfile', 'ignore'),
    userAttributes: userFile('core.attributesfile', 'attributes'),
    lfsFolder: resolve(folders.common, config.get('lfs.storage') ?? 'lfs'),
    isSparse: isOn(config, 'core.sparsecheckout'),
    isPartial: [...config.keys()].some((key) =>
      /^(extensions\.partialclone|remote\..+\.promisor)$/.test(key),
    ),
  };
}

/** `now`, without running a filter that was set up since `pinned`: such a one empties the file, so that it shows. */
export function withPinnedFilters(now: Settings, pinned: Settings): Settings {
  const entries = Object.entries(now.config).map(([key, command]): [string, string] => {
    const isNew = /^filter\..+\.(clean|process)$/s.test(key) && command !== pinned.config[key];
    return isNew ? [key.replace(/process$/, 'clean'), 'true'] : [key, command];
  });
  return { ...now, config: Object.fromEntries(entries) };
}

export function configFileOf({ config }: Settings): string {
  const version = 'extensions.objectformat' in config ? '1' : '0';
  return Object.entries({ 'core.repositoryformatversion': version, ...config })
    .map(pinnedEntry)
    .join('');
}

export function readExclude({ common }: GitFolders): string {
  return contentOf(join(common, 'info', 'exclude'));
}

function contentOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'latin1') : '';
}

function pinnedEntry([key, value]: [string, string]): string {
  const isCommand = key.startsWith('filter.') && !key.endsWith('.required') && value !== '';
  return configEntry([key, isCommand ? BEFORE_A_FILTER + value : value]);
}

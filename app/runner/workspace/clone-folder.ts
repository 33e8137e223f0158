import { existsSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { isInside } from '../../shared/paths.ts';
import { configEntry } from './git-config.ts';
import { hooksFolderOf, type Project } from './project.ts';

/** What decides how files are checked out and stored. No remote and no credential is among it. */
const CARRIED_SETTINGS = new RegExp(
  [
    'filter\\..+',
    'diff\\.git-crypt.*',
    'core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths)',
    'core\\.(attributesfile|excludesfile|sparsecheckout|sparsecheckoutcone)',
    'extensions\\.objectformat',
    'user\\.(name|email)',
    'submodule\\..*active',
  ]
    .map((pattern) => `^${pattern}$`)
    .join('|'),
);

const OWN_SETTINGS: [string, string][] = [
  ['core.repositoryformatversion', '1'],
  // The user's keys are out of the agent's reach, and its commits never land.
  ['commit.gpgsign', 'false'],
  ['tag.gpgsign', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  // A file that the user has not fetched stays a pointer, as it is in their checkout.
  ['lfs.skipdownloaderrors', 'true'],
];

const CARRIED_FILES = ['shallow', 'info/exclude', 'info/attributes', 'info/sparse-checkout', 'git-crypt'];

export interface CloneRefs {
  /** Null detaches HEAD at the commit. */
  branch: string | null;
  commit: string;
  /** More branches, by name. */
  others: Record<string, string>;
}

export async function copyIfThere(from: string, to: string): Promise<void> {
  if (existsSync(from)) await cp(from, to, { recursive: true, verbatimSymlinks: true });
}

/** A hooks folder inside the checkout belongs to the tree. Any other is copied, so that set-up can install into it. */
export function hooksPathIn(project: Project): string | null {
  const path = project.config.get('core.hookspath');
  if (!path || isAbsolute(path) || path.startsWith('~')) return null;
  const folder = hooksFolderOf(project);
  return isInside(project.topLevel, folder) && !isInside(project.folders.own, folder) ? path : null;
}

/**
 * Writes the git folder that `git clone --shared --no-checkout` would. That command copies a shallow
 * repository instead of borrowing from it, and leaves behind the settings that the files depend on.
 */
export async function writeCloneFolder(
  project: Project,
  path: string,
  { branch, commit, others }: CloneRefs,
  moreObjects: string[],
): Promise<void> {
  const gitDir = join(path, '.git');
  const hooksPath = hooksPathIn(project);
  const carried = [...project.config].filter(([key]) => CARRIED_SETTINGS.test(key));
  const hooks: [string, string][] = project.config.has('core.hookspath')
    ? [['core.hookspath', hooksPath ?? '.git/hooks']]
    : [];
  const branches = Object.entries({ ...others, ...(branch && { [branch]: commit }) });
  const files = {
    HEAD: branch ? `ref: refs/heads/${branch}\n` : `${commit}\n`,
    config: [...carried, ...hooks, ...OWN_SETTINGS].map(configEntry).join(''),
    'objects/info/alternates': `${[join(project.folders.common, 'objects'), ...moreObjects].join('\n')}\n`,
    // Builds take their version from tags, and a monorepo's tools find what has changed from `origin/main`.
    'packed-refs': await project.git.bytes([
      'for-each-ref',
      '--format=%(objectname) %(refname)',
      'refs/tags',
      ...Object.keys(others).map((name) => `refs/remotes/*/${name}`),
    ]),
    ...Object.fromEntries(branches.map(([name, id]) => [`refs/heads/${name}`, `${id}\n`])),
  };
  for (const folder of ['refs/heads', 'hooks', 'info'])
    await mkdir(join(gitDir, folder), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(gitDir, name)), { recursive: true });
    await writeFile(join(gitDir, name), text);
  }
  // A linked worktree's own file wins over the shared one.
  for (const from of new Set([project.folders.common, project.folders.own]))
    for (const name of CARRIED_FILES) await copyIfThere(join(from, name), join(gitDir, name));
  if (!hooksPath && existsSync(hooksFolderOf(project))) {
    const filter = (source: string): boolean => !source.endsWith('.sample') && existsSync(source);
    await cp(hooksFolderOf(project), join(gitDir, 'hooks'), { recursive: true, dereference: true, filter });
  }
}

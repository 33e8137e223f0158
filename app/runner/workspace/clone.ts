import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ExecutorError, saidOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { checkoutAt } from '../../shared/git-folder.ts';
import type { Confinement } from '../base/confinement.ts';
import { type CloneRefs, copyIfThere, hooksPathIn, writeCloneFolder } from './clone-folder.ts';
import { isOn } from './git-config.ts';
import { openProject, type Project } from './project.ts';
import { Git, recordsOf } from './run-git.ts';
import { changedEntries } from './trees/compare.ts';
import { rawInput, rawRecords } from './trees/raw-paths.ts';

const INCLUDE_LIST = '.worktreeinclude';

/** A repository of the user's, and where its copy goes. */
interface Part {
  project: Project;
  path: string;
  commit: string;
}

/** The clone's files and settings may be the agent's, so git runs confined there. */
export function gitInClone({ folders }: Project, confinement: Confinement, path: string): Git {
  return new Git({
    cwd: path,
    env: confinement.env,
    // Git must never go looking for a repository further up.
    variables: { GIT_DIR: join(path, '.git'), GIT_WORK_TREE: path },
    confine: (argv) => confinement.offline(argv, { read: [folders.common], write: [path] }),
  });
}

/** The submodules of a commit that are filled in the user's checkout, outermost first. */
async function submodulesOf({ project, path, commit }: Part): Promise<Part[]> {
  if (!existsSync(join(project.topLevel, '.gitmodules'))) return [];
  const listed = await project.git.text(['ls-tree', '-r', '-d', '-z', commit]);
  const parts: Part[] = [];
  for (const [, wanted = '', name = ''] of listed.matchAll(/(?:^|\0)160000 commit (\w+)\t([^\0]+)/g)) {
    const folder = join(project.topLevel, name);
    if (!checkoutAt(folder)) continue;
    const part = { project: await openProject(folder, project.env), path: join(path, name), commit: wanted };
    await part.project.git.text(['cat-file', '-e', wanted]).catch(() => {
      throw new ExecutorError('git', say('submodule-behind', { folder, commit: wanted.slice(0, 12) }));
    });
    parts.push(part, ...(await submodulesOf(part)));
  }
  return parts;
}

/** Ignored files that a checkout needs: those that `.worktreeinclude` lists, and hooks that a tool has generated. */
export async function ignoredFilesToCopy(project: Project): Promise<string[]> {
  const hooksPath = hooksPathIn(project);
  const patterns = [
    ...(existsSync(join(project.topLevel, INCLUDE_LIST)) ? [`--exclude-from=${INCLUDE_LIST}`] : []),
    ...(hooksPath ? [`--exclude=/${hooksPath.replace(/^\.\//, '')}`] : []),
  ];
  if (patterns.length === 0) return [];
  const input = await project.git.text(['ls-files', '-z', '--others', '--ignored', ...patterns]);
  const ignored = await project.git.lookUp(['check-ignore', '-z', '--stdin'], input);
  return recordsOf(ignored ?? '');
}

/**
 * Makes a checkout at `path`, which must not exist, with a git folder of its own that borrows the user's objects.
 * A ref in the user's repository must hold the commit, or their `gc` could take it away.
 */
export async function makeClone(
  project: Project,
  confinement: Confinement,
  path: string,
  refs: CloneRefs,
  signal?: AbortSignal,
): Promise<void> {
  const top = { project, path, commit: refs.commit };
  const [submodules, ignored] = await Promise.all([submodulesOf(top), ignoredFilesToCopy(project)]);
  // All that the host writes comes first: once the commit's files are there, a link among them could redirect it.
  const objects = submodules.map((part) => join(part.project.folders.common, 'objects'));
  await writeCloneFolder(project, path, refs, objects);
  for (const part of submodules)
    await writeCloneFolder(part.project, part.path, { branch: null, commit: part.commit, others: {} }, []);
  for (const file of ignored) await copyIfThere(join(project.topLevel, file), join(path, file));
  for (const part of [top, ...submodules]) {
    const git = gitInClone(part.project, confinement, part.path).with({ signal });
    await git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', part.commit]).catch((error) => {
      throw new ExecutorError('git', say('checkout-failed', { cause: saidOf(error) }));
    });
  }
}

/** In a sparse clone, also checks out what the work changed outside the patterns, so that the checks see it. */
export async function showChangedFiles(
  project: Project,
  confinement: Confinement,
  path: string,
  { from, to }: { from: string; to: string },
): Promise<void> {
  if (!isOn(project.config, 'core.sparsecheckout')) return;
  const changes = [...(await changedEntries(project.repository, { from, to }))];
  const input = rawInput(changes.filter(([, { after }]) => /^1[02]/.test(after)).map(([file]) => file));
  const args = ['checkout-index', '--force', '-u', '--ignore-skip-worktree-bits', '-z', '--stdin'];
  await gitInClone(project, confinement, path).text(args, input);
}

export interface BaseUpdate {
  /** The worktree's tree now, and what it is to be. */
  from: string;
  to: string;
  /** The clone's branch and its copy of the base both go to `commit`, so that git shows the work as uncommitted. */
  branch: string;
  base: string;
  commit: string;
}

/** Puts a merge with the base into the worktree. Ignored files stay. After a crash it can be done again. */
export async function bringBaseIn(
  project: Project,
  confinement: Confinement,
  path: string,
  { from, to, branch, base, commit }: BaseUpdate,
): Promise<void> {
  const git = gitInClone(project, confinement, path);
  // A git that was killed here, ours or the agent's, has left its locks.
  await git.with({ config: ["alias.unlock=!find .git -name '*.lock' -type f -delete"] }).text(['unlock']);
  // The agent may have left anything in the index.
  await git.text(['read-tree', from]);
  await git.attempt(['update-index', '-q', '--refresh']);
  await git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', to]);
  for (const name of [branch, base]) await git.text(['update-ref', `refs/heads/${name}`, commit]);
  await git.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  await showChangedFiles(project, confinement, path, { from: commit, to });
  const ignored = await rawRecords(git, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']);
  await git.text(['reset', '-q']);
  // A file that was added by force counts only while the index has it.
  const changes = await changedEntries(project.repository, { from: commit, to });
  const forced = ignored.flatMap((file) => {
    const change = changes.get(file);
    return change ? `${change.after}\t${file}` : [];
  });
  if (forced.length > 0) await git.text(['update-index', '-z', '--index-info'], rawInput(forced));
  for (const part of await submodulesOf({ project, path, commit: to })) {
    if (!checkoutAt(part.path)) continue;
    await gitInClone(part.project, confinement, part.path).text(['checkout', '-q', '--detach', part.commit]);
  }
}

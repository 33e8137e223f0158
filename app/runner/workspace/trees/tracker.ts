import { existsSync } from 'node:fs';
import { ExecutorError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { Snapshot } from '../../../contract/trees.ts';
import { type GitFolders, gitFoldersOf } from '../../../shared/git-folder.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Confinement } from '../../base/confinement.ts';
import { Repository } from '../repository.ts';
import { type Git, recordsOf } from '../run-git.ts';
import { lookInside } from './inner-repositories.ts';
import { differencesOfNextCommit, newlyStaged, readHead, readMergeHead } from './own-git.ts';
import { makePin, type Pin, readPin } from './pin.ts';
import { readSettings, withPinnedFilters } from './settings.ts';
import { SideFolder, type SidePlace } from './side-folder.ts';
import { type Staged, stage } from './stage.ts';

export interface TrackerPlace {
  /** The session's. Its trees are kept under `refs/zcode-executor/<id>/`. */
  id: string;
  /** A private folder of the host's. */
  folder: string;
  topLevel: string;
  /** For a task's clone: the top level of the user's checkout, whose settings and objects are used. */
  origin?: string;
  confinement: Confinement;
}

export interface LookOptions {
  /** For a task's clone, whose own HEAD is never read: the commit, in the user's repository, that it builds on. */
  base?: string;
  signal?: AbortSignal;
  /** Its tree is kept only until the next such look. */
  passing?: boolean;
}

/** Where a tracker with this folder has put its trees. Null if there was none, or the repository is gone. */
export function repositoryOf(folder: string, env: Env): Repository | null {
  const common = readPin(folder)?.folders.common;
  return common && existsSync(common) ? new Repository(common, env) : null;
}

function requireFolders(topLevel: string): GitFolders {
  const folders = gitFoldersOf(topLevel);
  if (!folders) throw new ExecutorError('git', say('not-a-checkout', { folder: topLevel }));
  return folders;
}

/** Makes trees of one checkout, with the host's own index and the settings that were pinned. */
export class Tracker {
  readonly repository: Repository;
  readonly #place: TrackerPlace & Pin;

  private constructor(place: TrackerPlace & Pin) {
    this.#place = place;
    this.repository = new Repository(place.folders.common, place.confinement.env);
  }

  get topLevel(): string {
    return this.#place.topLevel;
  }

  /** The first call for a `folder` pins the index and the settings, so make it before the agent first runs. */
  static async open(place: TrackerPlace): Promise<Tracker> {
    const { folder, topLevel, origin = topLevel, confinement } = place;
    if (!existsSync(topLevel))
      throw new ExecutorError('worktree-gone', say('folder-gone', { folder: topLevel }));
    const pinned = readPin(folder);
    if (pinned) return new Tracker({ ...place, ...pinned });
    const folders = requireFolders(origin);
    const settings = await readSettings(origin, folders, confinement.env);
    const pin = await makePin(folder, { ...place, folders, settings }, requireFolders(topLevel).own);
    return new Tracker({ ...place, ...pin });
  }

  /** The files as `git add -A --sparse` would commit them. The tree is in the user's repository, to stay. */
  snapshot({ base, signal, passing }: LookOptions = {}): Promise<Snapshot> {
    const { repository } = this;
    const { id, folder, folders, origin } = this.#place;
    return this.#inSideFolder({ signal }, async (side) => {
      const { tree, head, branch, nested, overflow, touched, submodules, unreadable } = await this.#stage(
        side,
        base,
      );
      if (!(await repository.keeps(id, tree))) {
        await side.exportTo(repository, head ? [tree, `^${head}^{tree}`] : [tree], touched);
        await repository.keep(id, passing ? 'passing' : tree, tree, head);
      }
      await side.saveIndex(folder);
      const inside = await lookInside({ ...this.#place, signal, repository }, [...submodules, ...nested]);
      const merging = origin ? null : await readMergeHead(side.checkoutGit, folders);
      return {
        tree,
        head,
        merging,
        branch,
        nested,
        overflow,
        ...inside,
        stranded: [...unreadable, ...inside.stranded],
      };
    });
  }

  /** Whether anything is uncommitted. It stores nothing. */
  isDirty({ base, signal }: LookOptions = {}): Promise<boolean> {
    return this.#inSideFolder({ signal }, async (side) => {
      const { tree, head, nested, overflow } = await this.#stage(side, base);
      const committed = await (head
        ? side.git.text(['rev-parse', `${head}^{tree}`])
        : this.repository.emptyTree());
      return tree !== committed || nested.length + overflow.length > 0;
    });
  }

  /** A folder that is ignored whole is one path, with a slash at its end. */
  ignoredPaths(signal?: AbortSignal): Promise<string[]> {
    const flags = ['-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    return this.#inSideFolder({ signal }, async ({ git }) =>
      recordsOf(await git.text(['ls-files', ...flags])),
    );
  }

  /** The raw paths at which the user's own `git add -A` and commit would not give `tree`. */
  async differencesOfNextCommit(tree: string, signal?: AbortSignal): Promise<string[]> {
    const { topLevel, folders, confinement } = this.#place;
    const settings = withPinnedFilters(
      await readSettings(topLevel, folders, confinement.env),
      this.#place.settings,
    );
    return this.#inSideFolder({ settings, signal }, (side) =>
      differencesOfNextCommit(side, this.#place, tree),
    );
  }

  /** Confined git that may write the files, with the user's filters, on a copy of the latest snapshot's index. */
  changeFiles<T>(action: (git: Git) => Promise<T>): Promise<T> {
    return this.#inSideFolder({ access: { write: [this.#place.topLevel] } }, (side) => action(side.git));
  }

  async #stage(
    side: SideFolder,
    base: string | undefined,
  ): Promise<Staged & Pick<Snapshot, 'head' | 'branch'>> {
    const { origin } = this.#place;
    const [head, branch] = origin ? [base ?? null, null] : await readHead(side.checkoutGit);
    // A task's files are judged whatever has become of its git folder.
    const forced = newlyStaged(side.checkoutGit, head).catch((error) =>
      origin ? [] : Promise.reject(error),
    );
    return { head, branch, ...(await stage(side, { ...this.#place, head, forced })) };
  }

  #inSideFolder<T>(more: Partial<SidePlace>, action: (side: SideFolder) => Promise<T>): Promise<T> {
    return SideFolder.use(this.#place.folder, { ...this.#place, ...more }, action);
  }
}

import { existsSync } from 'node:fs';
import { ExecutorError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { Snapshot } from '../../../contract/trees.ts';
import { Repository } from '../repository.ts';
import type { Git } from '../run-git.ts';
import { makePin, type Pin, type PinPlace, readPin } from './pin.ts';
import { rawRecords } from './raw-paths.ts';
import { SideFolder, type SidePlace } from './side-folder.ts';
import { stage } from './stage.ts';

export interface TrackerPlace extends PinPlace {
  /** The session's. Its trees are kept under `refs/zcode-executor/<id>/`. */
  id: string;
}

export interface LookOptions {
  /** For a task's clone, whose own HEAD is never read: the commit, in the user's repository, that it builds on. */
  base?: string;
  signal?: AbortSignal;
}

/** Makes trees of one checkout, with the host's own index and the settings that were pinned. */
export class Tracker {
  readonly repository: Repository;
  readonly #place: TrackerPlace;
  readonly #pin: Pin;

  private constructor(place: TrackerPlace, pin: Pin) {
    this.#place = place;
    this.#pin = pin;
    this.repository = new Repository(pin.folders.common, place.confinement.env);
  }

  /** The first call for a `folder` pins the index and the settings, so make it before the agent first runs. */
  static async open(place: TrackerPlace): Promise<Tracker> {
    if (!existsSync(place.topLevel))
      throw new ExecutorError('worktree-gone', say('folder-gone', { folder: place.topLevel }));
    return new Tracker(place, readPin(place.folder) ?? (await makePin(place)));
  }

  /** The files as `git add -A --sparse` would commit them. The tree is in the user's repository, to stay. */
  snapshot({ base, signal }: LookOptions = {}): Promise<Snapshot> {
    const { id, folder, topLevel, origin } = this.#place;
    return this.#inSideFolder({ signal }, async (side) => {
      const own = side.git.with({ variables: { GIT_DIR: this.#pin.folders.own, GIT_OPTIONAL_LOCKS: '0' } });
      const [head, branch] = origin ? [base ?? null, null] : await readHead(own);
      side.setHead(head);
      const { tree, nested, overflow, touched } = await stage({
        git: side.git,
        topLevel,
        head,
        forced: origin ? Promise.resolve([]) : newlyStaged(own, head),
        present: this.#pin.present && new Set(this.#pin.present),
      });
      if (!(await this.repository.commitOf(`refs/zcode-executor/${id}/${tree}`))) {
        await side.exportTo(this.repository, head ? [tree, `^${head}^{tree}`] : [tree], touched);
        await this.repository.keep(id, tree, tree, head);
      }
      await side.saveIndex(folder);
      return { tree, head, branch, nested, overflow, submodules: {} };
    });
  }

  /** Confined git that may write the files, with the user's filters, on a copy of the latest snapshot's index. */
  changeFiles<T>(action: (git: Git) => Promise<T>): Promise<T> {
    return this.#inSideFolder({ access: { write: [this.#place.topLevel] } }, (side) => action(side.git));
  }

  async #inSideFolder<T>(more: Partial<SidePlace>, action: (side: SideFolder) => Promise<T>): Promise<T> {
    const side = new SideFolder(this.#place.folder, { ...this.#place, ...this.#pin, ...more });
    try {
      await side.borrowIndex(this.#place.folder);
      return await action(side);
    } finally {
      await side.remove();
    }
  }
}

function readHead(git: Git): Promise<[commit: string | null, branch: string | null]> {
  return Promise.all([
    git.lookUp(['rev-parse', '-q', '--verify', 'HEAD^{commit}']),
    git.lookUp(['symbolic-ref', '-q', 'HEAD']),
  ]);
}

/** `git add -f` makes an ignored file part of the next commit. */
function newlyStaged(git: Git, head: string | null): Promise<string[]> {
  const flags = ['--cached', '-z', '--name-only', '--diff-filter=A', '--ignore-submodules=all'];
  return rawRecords(git, head ? ['diff-index', ...flags, head] : ['ls-files', '-z']);
}

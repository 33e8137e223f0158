import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SessionEntry } from '../../contract/sessions.ts';
import type { Baseline, Snapshot, TreeBaseline, Work } from '../../contract/trees.ts';
import { findCheckout } from '../../shared/git-folder.ts';
import type { Env } from '../../shared/paths.ts';
import type { Journal } from '../journal/journal.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Repository } from '../workspace/repository.ts';
import { fromSubfolder, fromTopLevel } from '../workspace/subfolder.ts';
import { isBranchMerged, isMergedInto } from '../workspace/trees/base.ts';
import {
  baselineOf,
  groundOf,
  lessLeftovers,
  lessUsersFiles,
  treeBaselineOf,
  workSince,
} from '../workspace/trees/baseline.ts';
import { changedEntries, compareTrees } from '../workspace/trees/compare.ts';
import { adoptUsersIgnores, noteAgentComes, noteAgentLeft } from '../workspace/trees/later-ignores.ts';
import { Leftovers } from '../workspace/trees/leftovers.ts';
import { readable } from '../workspace/trees/raw-paths.ts';
import { Tracker } from '../workspace/trees/tracker.ts';
import { TREES } from './kept-trees.ts';
import type { Runtime } from './runtime.ts';
import { originOf } from './task-origin.ts';

interface WorkPort extends Pick<Runtime, 'dataDir' | 'sandbox'> {
  entry(): SessionEntry;
  folder: RunFolder;
  journal: Pick<Journal, 'view' | 'record'>;
  /** For a task: the commit that it builds on, and whether it has landed or been discarded. */
  task(): { ancestor: string; isOver: boolean } | null;
}

export interface Look {
  work: Work;
  tracker: Tracker;
  /** The session's first. */
  baseline: TreeBaseline;
}

/** A session's changes to its worktree, as trees in the user's repository. */
export class SessionWork {
  readonly #port: WorkPort;
  /** Looks take turns, so that an older one is never recorded last. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(port: WorkPort) {
    this.#port = port;
  }

  /** Null outside a repository. */
  get topLevel(): string | null {
    const { worktreeRoot, cwd } = this.#port.entry();
    return worktreeRoot ?? (existsSync(cwd) ? (findCheckout(cwd, process.env)?.topLevel ?? null) : null);
  }

  /** The session's folder from the top level, with forward slashes. */
  get subfolder(): string {
    const { cwd } = this.#port.entry();
    return relative(this.topLevel ?? cwd, cwd).replaceAll(sep, '/');
  }

  /** From the top level. The session's folder is a real path, while a task file may have been named through a link. */
  get taskFiles(): string[] {
    return this.#port.journal.view.taskFiles.map((path) => {
      const real = existsSync(dirname(path))
        ? join(realpathSync.native(dirname(path)), basename(path))
        : path;
      return fromTopLevel(this.subfolder, relative(this.#port.entry().cwd, real).replaceAll(sep, '/'));
    });
  }

  /** Whether there is a worktree to look at. What is left of one that git has removed does not count. */
  get isLive(): boolean {
    const { topLevel } = this;
    const task = this.#port.task();
    return topLevel !== null && !task?.isOver && existsSync(task ? topLevel : join(topLevel, '.git'));
  }

  /** Takes a dispatch's baseline, before its agent runs. */
  begin(env: Env, signal: AbortSignal): Promise<void> {
    const { journal } = this.#port;
    return this.#inTurn(async () => {
      if (journal.view.dispatch.baseline || this.topLevel === null) return;
      noteAgentComes(this.#port.folder.file(TREES));
      const tracker = await this.#open(env);
      const { repository } = tracker;
      const snapshot = await this.#snapshot(tracker, signal);
      const first = journal.view.firstBaseline;
      const isTask = this.#port.task() !== null;
      let baseline = await baselineOf(
        repository,
        snapshot,
        isTask ? [] : first?.kind === 'tree' ? first.bases : undefined,
      );
      const left = isTask ? null : await this.#leftovers(repository).begin(snapshot);
      if (left && !first)
        baseline = await lessLeftovers(repository, baseline, left, this.#port.entry().isWorktree);
      await this.#keep(repository, snapshot, [baseline.from]);
      signal.throwIfAborted();
      journal.record({ type: 'executor.baseline', baseline });
    });
  }

  /** Records the work as a dispatch leaves it. Returns the paths that it changed, from the session's folder. */
  async end(env: Env): Promise<string[]> {
    const { journal, folder } = this.#port;
    noteAgentLeft(folder.file(TREES));
    const { work, tracker } = await this.look(env);
    const before = journal.view.dispatch.baseline;
    const newIn = (list: 'nested' | 'stranded'): string[] =>
      work.snapshot[list].filter((path) => before?.kind === 'tree' && !before[list].includes(path));
    const nested = newIn('nested');
    const written = journal.view.writtenFiles.map((path) => fromTopLevel(this.subfolder, path));
    if (!this.#port.task())
      await this.#leftovers(tracker.repository).end(work, [...nested, ...newIn('stranded'), ...written]);
    const paths = [...(await changedEntries(tracker.repository, work.latest)).keys()].map(readable);
    return [...paths, ...nested].map((path) => fromSubfolder(this.subfolder, path)).sort();
  }

  /** All that the session has changed, from the top level. */
  async pathsSoFar(env: Env): Promise<string[]> {
    const { work, tracker } = await this.look(env);
    return [...(await changedEntries(tracker.repository, work.all)).keys()].map(readable).sort();
  }

  /** The work as it is now, for a session with a baseline. It is recorded, unless the look is only `passing`. */
  look(
    env: Env,
    { signal, passing = false }: { signal?: AbortSignal; passing?: boolean } = {},
  ): Promise<Look> {
    const { journal } = this.#port;
    return this.#inTurn(async () => {
      adoptUsersIgnores(this.#port.folder.file(TREES));
      const tracker = await this.#open(env);
      const { repository } = tracker;
      const snapshot = await this.#snapshot(tracker, signal, passing);
      const { firstBaseline, latestBaseline, work: known } = journal.view;
      const asTree = (stored: Baseline | null): Promise<TreeBaseline> | TreeBaseline => {
        if (stored?.kind === 'hashes') return treeBaselineOf(repository, stored, snapshot, tracker.topLevel);
        return stored ?? baselineOf(repository, snapshot);
      };
      const baseline = await asTree(firstBaseline);
      let work = await this.#workAt(repository, snapshot, baseline, await asTree(latestBaseline));
      // Once the base has the work, nothing differs from the base, and what was done would vanish.
      const isEmpty = async (): Promise<boolean> => (await changedEntries(repository, work.all)).size === 0;
      if (
        known &&
        journal.view.hasLatestWork &&
        snapshot.head !== baseline.head &&
        (await isEmpty()) &&
        (await this.noteIfMerged(env))
      )
        work = { ...known, snapshot };
      if (
        !passing &&
        (journal.view.isUnseen || !journal.view.hasLatestWork || !isDeepStrictEqual(work, known))
      ) {
        await this.#keep(
          repository,
          snapshot,
          [work.all, work.latest, work.beforehand].flatMap(Object.values),
        );
        const files = (await compareTrees(repository, work.all)).length;
        journal.record({ type: 'executor.work', work, files });
      }
      return { work, tracker, baseline };
    });
  }

  /** Whether the base has the work that was last recorded. In the user's own checkout, committing what passed is enough. */
  async noteIfMerged(env: Env): Promise<boolean> {
    const { journal } = this.#port;
    const { work, firstBaseline: first, mergedTree, verify } = journal.view;
    if (!work || !first || work.all.from === work.all.to || this.#port.task()) return false;
    if (mergedTree === work.all.to) return true;
    const repository = new Repository(work.repository, env);
    const { bases, fork, branch } =
      first.kind === 'tree' ? first : await baselineOf(repository, { ...work.snapshot, head: first.head });
    const { isWorktree } = this.#port.entry();
    const own = !isWorktree && branch && verify?.ok ? [branch] : [];
    const whole = await isMergedInto(
      repository,
      work.all,
      [...bases, ...own],
      isWorktree ? fork : first.head,
    );
    const edited =
      !whole &&
      isWorktree &&
      branch !== null &&
      (await isBranchMerged(repository, work.all, branch, bases, first.head));
    if (!whole && !edited) return false;
    journal.record({ type: 'executor.merged', tree: work.all.to, edited });
    return true;
  }

  /** Null outside a repository. */
  async isDirty(env: Env): Promise<boolean | null> {
    if (this.topLevel === null) return null;
    return this.#inTurn(async () => (await this.#open(env)).isDirty({ base: this.#port.task()?.ancestor }));
  }

  async #workAt(
    repository: Repository,
    snapshot: Snapshot,
    first: TreeBaseline,
    latest: TreeBaseline,
  ): Promise<Work> {
    const ancestor = this.#port.task()?.ancestor;
    const start = ancestor ? { ...first, from: ancestor, submodules: {} } : first;
    const all = await workSince(repository, start, snapshot);
    const users = { topLevel: this.topLevel ?? '', head: first.head, taskFiles: this.taskFiles };
    const ground = ancestor ?? (await groundOf(repository, first, this.#port.entry().isWorktree));
    return {
      repository: repository.folder,
      snapshot,
      all: ancestor ? all : await lessUsersFiles(repository, all, users),
      latest: await workSince(repository, { ...latest, from: latest.tree }, snapshot),
      beforehand: { from: ground, to: start.from },
    };
  }

  #open(env: Env): Promise<Tracker> {
    const { id, cwd, repoRoot } = this.#port.entry();
    const topLevel = this.topLevel ?? cwd;
    const project = repoRoot ?? topLevel;
    return Tracker.open({
      id,
      folder: this.#port.folder.file(TREES),
      topLevel,
      origin: this.#port.task() ? originOf(this.#port.entry()) : undefined,
      confinement: this.#port.sandbox.confinementFor(project, env),
    });
  }

  #snapshot(tracker: Tracker, signal?: AbortSignal, passing = false): Promise<Snapshot> {
    return tracker.snapshot({ base: this.#port.task()?.ancestor, signal, passing });
  }

  /** Trees that were worked out from a snapshot need refs of their own. */
  async #keep(repository: Repository, { tree, head }: Snapshot, trees: string[]): Promise<void> {
    const { id } = this.#port.entry();
    const first = this.#port.journal.view.firstBaseline;
    const kept = [tree, head, ...(first?.kind === 'tree' ? [first.from, first.head, first.fork] : [])];
    for (const other of new Set(trees)) {
      if (!kept.includes(other) && !(await repository.keeps(id, other)))
        await repository.keep(id, other, `${other}^{tree}`);
    }
  }

  #leftovers(repository: Repository): Leftovers {
    return new Leftovers(this.#port.dataDir, this.topLevel ?? '', repository);
  }

  #inTurn<T>(action: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(action);
    this.#turn = result.catch(() => {});
    return result;
  }
}

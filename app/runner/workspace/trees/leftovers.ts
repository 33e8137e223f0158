import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { ObjectId, type Snapshot, type TreePair, type Work } from '../../../contract/trees.ts';
import { listFolder, makePrivateFolder, readJson, writeJson } from '../../store/files.ts';
import type { Repository } from '../repository.ts';
import { changedEntries } from './compare.ts';
import { toRaw } from './raw-paths.ts';

const Stored = z.object({
  topLevel: z.string(),
  /** Raw paths, each with the mode and object that an agent left there. */
  files: z.array(z.tuple([z.string(), z.string()])),
  /** Paths that an agent made and that no tree holds. */
  untracked: z.array(z.string()),
  /** The branch that an agent started on, until it is seen to have ended on a branch. */
  detachedFrom: z.string().nullable(),
  /** The tree from which a dispatch started that has not been seen to end. */
  open: ObjectId.nullable(),
});
type Stored = z.infer<typeof Stored>;

export interface Left {
  files: Map<string, string>;
  untracked: string[];
  detachedFrom: string | null;
}

const folderOf = (dataDir: string): string => join(dataDir, 'leftovers');

/** What agents have left in one worktree. It outlives their sessions, so that no later one takes it for the user's. */
export class Leftovers {
  readonly #file: string;
  readonly #topLevel: string;
  readonly #repository: Repository;

  constructor(dataDir: string, topLevel: string, repository: Repository) {
    this.#file = join(
      folderOf(dataDir),
      `${createHash('sha256').update(topLevel).digest('hex').slice(0, 32)}.json`,
    );
    this.#topLevel = topLevel;
    this.#repository = repository;
  }

  /** An agent is about to start from there. Returns what earlier ones left. */
  async begin({ tree, branch }: Snapshot): Promise<Left> {
    const {
      files = [],
      untracked = [],
      detachedFrom = null,
      open = null,
    } = readJson(this.#file, Stored) ?? {};
    // The trees of a session that has been removed may be gone.
    const cutShort = open ? await this.#changes({ from: open, to: tree }).catch(() => []) : [];
    const stillThere = untracked.filter((path) => existsSync(join(this.#topLevel, path)));
    const left = {
      files: new Map([...files, ...cutShort]),
      untracked: stillThere,
      detachedFrom: branch ? null : detachedFrom,
    };
    this.#save({ ...left, files: [...left.files], detachedFrom: branch ?? detachedFrom, open: tree });
    return left;
  }

  async end({ latest, snapshot }: Work, made: string[]): Promise<void> {
    const { files = [], untracked = [], detachedFrom = null } = readJson(this.#file, Stored) ?? {};
    const all = new Map([...files, ...(await this.#changes(latest))]);
    const rest = [...new Set([...untracked, ...made])].filter((path) => !all.has(toRaw(path)));
    this.#save({
      files: [...all],
      untracked: rest,
      detachedFrom: snapshot.branch ? null : detachedFrom,
      open: null,
    });
  }

  async #changes(trees: TreePair): Promise<Stored['files']> {
    return [...(await changedEntries(this.#repository, trees))].map(([path, { after }]) => [path, after]);
  }

  #save(state: Omit<Stored, 'topLevel'>): void {
    makePrivateFolder(dirname(this.#file));
    writeJson(this.#file, { topLevel: this.#topLevel, ...state });
  }
}

export function forgetGoneWorktrees(dataDir: string): void {
  for (const name of listFolder(folderOf(dataDir)) ?? []) {
    const file = join(folderOf(dataDir), name);
    if (!existsSync(readJson(file, Stored)?.topLevel ?? '')) rmSync(file, { force: true });
  }
}

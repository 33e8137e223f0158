import { createHash, randomUUID } from 'node:crypto';
import {
  constants,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  writeFileSync,
} from 'node:fs';
import * as fs from 'node:fs/promises';
import { devNull } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { GitFolders } from '../../../shared/git-folder.ts';
import type { Access, Confinement } from '../../base/confinement.ts';
import { PRIVATE_FILE } from '../../store/files.ts';
import type { Repository } from '../repository.ts';
import { Git, type GitSetup } from '../run-git.ts';
import { configFileOf, FILTER_GIT_DIR, type Settings } from './settings.ts';

// As in a fetch: a few objects are stored loose, so that packs do not pile up.
const FEW_FILES = 50;

export interface SidePlace {
  topLevel: string;
  /** Where objects are borrowed from, and what filters are shown. */
  folders: GitFolders;
  /** Set for a task's clone, whose git folder is not among `folders`. */
  origin?: string;
  settings: Settings;
  confinement: Confinement;
  /** More than the worktree and those folders, which are readable. */
  access?: Access;
  signal?: AbortSignal;
}

/**
 * A throwaway git folder for one look at the agent's files. It has the pinned settings and none of the
 * checkout's. Git runs in it confined, so what it holds afterwards is checked before it is taken.
 */
export class SideFolder {
  readonly path: string;
  readonly index: string;
  readonly git: Git;
  /** As confined, but with the checkout's own HEAD, index and config. Only for commands that read no file. */
  readonly checkoutGit: Git;
  readonly #settings: Settings;

  private constructor(
    parent: string,
    { topLevel, folders, origin, settings, confinement, access, signal }: SidePlace,
  ) {
    const path = join(parent, `side-${randomUUID()}`);
    this.path = path;
    this.index = join(path, 'index');
    this.#settings = settings;
    for (const name of ['objects', 'refs', 'info']) mkdirSync(join(path, name), { recursive: true });
    writeFileSync(join(path, 'config'), configFileOf(settings));
    for (const name of ['exclude', 'attributes', 'userExclude', 'userAttributes'] as const)
      writeFileSync(join(path, 'info', name), settings[name], 'latin1');
    this.setHead(null);
    const borrowed = join(folders.common, 'objects');
    const read = [topLevel, folders.own, folders.common, ...(access?.read ?? [])];
    const confined: GitSetup = {
      cwd: topLevel,
      env: confinement.env,
      signal,
      confine: (argv) => confinement.offline(argv, { read, write: [path, ...(access?.write ?? [])] }),
    };
    const own = origin ? join(topLevel, '.git') : folders.own;
    this.checkoutGit = new Git({ ...confined, variables: { GIT_DIR: own, GIT_WORK_TREE: topLevel } });
    this.git = new Git({
      ...confined,
      variables: {
        GIT_DIR: path,
        GIT_WORK_TREE: topLevel,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.includes(delimiter) ? JSON.stringify(borrowed) : borrowed,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: devNull,
        GIT_CONFIG_COUNT: undefined,
        GIT_CONFIG_PARAMETERS: undefined,
        // Its index is its own to refresh.
        GIT_OPTIONAL_LOCKS: '1',
        [FILTER_GIT_DIR]: folders.own,
      },
      config: [
        `core.excludesFile=${join(path, 'info', 'userExclude')}`,
        `core.attributesFile=${join(path, 'info', 'userAttributes')}`,
        `core.sparseCheckout=${settings.isSparse}`,
        `lfs.storage=${join(path, 'lfs')}`,
        'core.safecrlf=false',
        'core.splitIndex=false',
        'core.untrackedCache=false',
        // What is written here lives for a moment. The threshold sends files into one pack, not a file each.
        'core.fsync=none',
        'core.bigFileThreshold=1',
        'core.looseCompression=0',
      ],
    });
  }

  /** Before a filter has run here: afterwards, a file may have become a link. */
  setHead(commit: string | null): void {
    writeFileSync(join(this.path, 'HEAD'), commit ?? 'ref: refs/heads/unborn');
  }

  /** Runs `action` in a new one under `pinFolder`, with a copy of the index that lies there. */
  static async use<T>(
    pinFolder: string,
    place: SidePlace,
    action: (side: SideFolder) => Promise<T>,
  ): Promise<T> {
    const side = new SideFolder(pinFolder, place);
    try {
      await side.borrowIndex(pinFolder);
      return await action(side);
    } finally {
      await fs.rm(side.path, { recursive: true, force: true });
    }
  }

  /** Copies in a git folder's index, if it has one. */
  async borrowIndex(folder: string): Promise<void> {
    const names = (await fs.readdir(folder)).filter((name) => /^(index$|sharedindex\.)/.test(name));
    for (const name of names) await copyIndex(join(folder, name), join(this.path, name));
  }

  async saveIndex(folder: string): Promise<void> {
    const copy = join(folder, `${basename(this.path)}.index`);
    if (await copyIndex(this.index, copy)) await fs.rename(copy, join(folder, 'index'));
  }

  /** Gives the repository what `revisions` reach and it lacks. Its own git works out each object's name. */
  async exportTo(
    repository: Repository,
    revisions: string[],
    files: number,
    { borrowed = false } = {},
  ): Promise<void> {
    const pack = this.git.stream(
      [
        'pack-objects',
        '--revs',
        '--stdout',
        '--window=0',
        '--compression=1',
        '-q',
        ...(borrowed ? [] : ['--local']),
      ],
      `${revisions.join('\n')}\n`,
    );
    const receiver = files < FEW_FILES ? ['unpack-objects', '-q'] : ['index-pack', '--stdin'];
    await repository.git.text([...receiver, ...(this.#settings.isPartial ? [] : ['--strict'])], pack);
    await this.#exportLfs();
  }

  async #exportLfs(): Promise<void> {
    const source = join(this.path, 'lfs', 'objects');
    if (!existsSync(source)) return;
    for (const name of await fs.readdir(source, { recursive: true })) {
      const id = basename(name);
      const target = join(this.#settings.lfsFolder, 'objects', id.slice(0, 2), id.slice(2, 4), id);
      if (!/^[0-9a-f]{64}$/.test(id) || existsSync(target)) continue;
      if ((await fs.lstat(join(source, name))).isFile())
        await copyIfItHashesTo(id, join(source, name), target);
    }
  }
}

/** Git distrusts entries as young as their index, so the copy keeps its time. False unless it is a plain file. */
async function copyIndex(source: string, target: string): Promise<boolean> {
  const stats = await fs.lstat(source).catch(() => null);
  if (!stats?.isFile()) return false;
  await fs.copyFile(source, target, constants.COPYFILE_FICLONE);
  await fs.chmod(target, PRIVATE_FILE);
  const seconds = Math.floor(stats.mtimeMs / 1000);
  await fs.utimes(target, seconds, seconds);
  return true;
}

async function copyIfItHashesTo(sha256: string, source: string, target: string): Promise<void> {
  const copy = `${target}.${randomUUID()}`;
  const hash = createHash('sha256');
  await fs.mkdir(dirname(target), { recursive: true });
  try {
    await pipeline(
      createReadStream(source).on('data', (chunk) => hash.update(chunk)),
      createWriteStream(copy),
    );
    if (hash.digest('hex') === sha256) await fs.rename(copy, target);
  } finally {
    await fs.rm(copy, { force: true });
  }
}

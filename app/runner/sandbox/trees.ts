import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import type { Argv } from '../base/confinement.ts';
import { listFolder, makePrivateFolder, PRIVATE_FILE, readText } from '../store/files.ts';
import { removeFolder } from '../store/folders.ts';
import { Descendants } from './descendants.ts';
import { realOf } from './policy/links.ts';
import { digestOf } from './policy/user-settings.ts';
import { killMarked, TREE_MARKER } from './process-tree.ts';

/** Processes that carry one mark, and a private folder for them. */
export interface Tree {
  mark: { [TREE_MARKER]: string };
  folder: string;
  /** Its note in the data folder. */
  record: string;
  /** From now on, also finds descendants that clear their environment. */
  watch(): void;
  /** Records its descendants, while they can still be told by their parent. */
  look(): Promise<void>;
  kill(): Promise<void>;
  /** Kills them and deletes the folder, once. Never rejects: the record then stays, for the next host. */
  end(): Promise<void>;
}

function folderName(token: string): string {
  return `zcode-executor-${token}`;
}

/** Notes each tree in `processes/`, so that a host which follows a crash can end it. */
export class Trees {
  readonly #records: string;
  /** The same for every host of this data folder, so it needs no record. */
  readonly #looseToken: string;
  readonly #descendants: Descendants;
  readonly #report: (problem: string) => void;

  constructor(dataDir: string, report: (problem: string) => void) {
    this.#records = join(dataDir, 'processes');
    this.#looseToken = `loose-${digestOf(realOf(dataDir))}`;
    this.#descendants = new Descendants(this.#records);
    this.#report = report;
  }

  /** Ends what an earlier host left running, and deletes its key files. */
  async endLeftovers(): Promise<void> {
    makePrivateFolder(this.#records);
    const tokens = (listFolder(this.#records) ?? []).filter((name) => /^[0-9a-f]{32}$/.test(name));
    const loose = process.platform === 'linux' && killMarked(this.#looseToken);
    await Promise.all([loose, ...tokens.map((token) => this.#clear(token))]);
  }

  /** For a sandbox that is in no tree. Bubblewrap dies with the host, unless that is just as it starts. */
  markLoose(argv: Argv): Argv {
    return process.platform === 'linux'
      ? ['/usr/bin/env', `${TREE_MARKER}=${this.#looseToken}`, ...argv]
      : argv;
  }

  open(parent: string = tmpdir()): Tree {
    const token = randomBytes(16).toString('hex');
    const record = join(this.#records, token);
    const folder = join(realpathSync.native(parent), folderName(token));
    mkdirSync(this.#records, { recursive: true, mode: 0o700 });
    writeFileSync(record, folder, { mode: PRIVATE_FILE });
    mkdirSync(folder, { mode: 0o700 });
    let ended: Promise<void> | undefined;
    return {
      mark: { [TREE_MARKER]: token },
      folder,
      record,
      watch: () => this.#descendants.watch(token),
      look: () => this.#descendants.look(),
      kill: () => this.#descendants.kill(token),
      end: () => (ended ??= this.#clear(token, folder)),
    };
  }

  async #clear(token: string, knownFolder?: string): Promise<void> {
    const record = join(this.#records, token);
    try {
      await this.#descendants.kill(token).finally(async () => {
        const folder = knownFolder ?? readText(record) ?? '';
        if (basename(folder) === folderName(token)) await removeFolder(folder);
      });
      rmSync(record, { force: true });
    } catch (error) {
      this.#report(`could not clear up after the processes of ${record}: ${messageOf(error)}`);
    }
  }
}

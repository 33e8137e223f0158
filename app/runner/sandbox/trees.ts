import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../store/files.ts';
import { killMarked, TREE_MARKER } from './process-tree.ts';

/** Processes that carry one mark, and a private folder for them. */
export interface Tree {
  mark: { [TREE_MARKER]: string };
  folder: string;
  kill(): Promise<void>;
  /** Kills them and deletes the folder. Never rejects: the record then stays, for the next host. */
  end(): Promise<void>;
}

/** Notes each tree in `processes/`, so that a host which follows a crash can end it. */
export class Trees {
  readonly #records: string;
  readonly #report: (problem: string) => void;

  constructor(dataDir: string, report: (problem: string) => void) {
    this.#records = join(dataDir, 'processes');
    this.#report = report;
  }

  open(): Tree {
    const token = randomBytes(16).toString('hex');
    const record = join(this.#records, token);
    const folder = join(tmpdir(), `zcode-executor-${token}`);
    makePrivateFolder(this.#records);
    writeFileSync(record, folder, { mode: PRIVATE_FILE });
    mkdirSync(folder, { mode: 0o700 });
    const kill = (): Promise<void> => killMarked(token);
    const end = async (): Promise<void> => {
      try {
        await kill().finally(() => rmSync(folder, { recursive: true, force: true }));
        rmSync(record, { force: true });
      } catch (error) {
        this.#report(`could not clear up after ${record}: ${messageOf(error)}`);
      }
    };
    return { mark: { [TREE_MARKER]: token }, folder, kill, end };
  }
}

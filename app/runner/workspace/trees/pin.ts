import { join } from 'node:path';
import * as z from 'zod';
import { ExecutorError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import { GITLINK_MODE } from '../../../contract/trees.ts';
import { type GitFolders, gitFoldersOf } from '../../../shared/git-folder.ts';
import type { Confinement } from '../../base/confinement.ts';
import { makePrivateFolder, readJson, writeJson } from '../../store/files.ts';
import { rawInput, rawRecords, readable, statRaw } from './raw-paths.ts';
import { readSettings, Settings } from './settings.ts';
import { SideFolder } from './side-folder.ts';

/** What the host knew of a checkout before the agent could change it. Its copy of the index lies beside it. */
const Pin = z.object({
  /** The user's, also for a task's clone. */
  folders: z.object({ own: z.string(), common: z.string() }),
  settings: Settings,
  /** In a sparse checkout, the raw paths that were on disk. */
  present: z.array(z.string()).nullable(),
  submodules: z.array(z.string()),
});
export type Pin = z.infer<typeof Pin>;

export interface PinPlace {
  /** A private folder of the host's. */
  folder: string;
  topLevel: string;
  /** For a task's clone: the top level of the user's checkout, whose settings and objects are used. */
  origin?: string;
  confinement: Confinement;
}

export function readPin(folder: string): Pin | null {
  return readJson(join(folder, 'pin.json'), Pin);
}

function requireFolders(topLevel: string): GitFolders {
  const folders = gitFoldersOf(topLevel);
  if (!folders) throw new ExecutorError('git', say('not-a-checkout', { folder: topLevel }));
  return folders;
}

export async function makePin({ folder, topLevel, origin = topLevel, confinement }: PinPlace): Promise<Pin> {
  const folders = requireFolders(origin);
  const settings = await readSettings(origin, folders, confinement.env);
  makePrivateFolder(folder);
  const side = new SideFolder(folder, { topLevel, folders, settings, confinement });
  try {
    await side.borrowIndex(requireFolders(topLevel).own);
    const entries = (await rawRecords(side.git, ['ls-files', '-z', '-v', '--stage'])).map((record) => ({
      tag: record.charAt(0),
      isSubmodule: record.startsWith(GITLINK_MODE, 2),
      path: record.slice(record.indexOf('\t') + 1),
    }));
    const isLeftOut = ({ tag, path }: (typeof entries)[number]): boolean =>
      settings.isSparse && /s/i.test(tag) && !statRaw(topLevel, path);
    const present = entries.filter((entry) => !isLeftOut(entry));
    // An earlier agent may have set these, and so may the user on a file that this one will edit.
    for (const [flag, tags] of [
      ['--no-assume-unchanged', /[hs]/],
      ['--no-skip-worktree', /s/i],
    ] as const) {
      const paths = present.filter(({ tag }) => tags.test(tag)).map(({ path }) => path);
      if (paths.length > 0) await side.git.text(['update-index', flag, '-z', '--stdin'], rawInput(paths));
    }
    await side.git.text(['update-index', '--no-split-index']);
    await side.saveIndex(folder);
    const pin: Pin = {
      folders,
      settings,
      present: present.length < entries.length ? present.map(({ path }) => path) : null,
      submodules: present.filter((entry) => entry.isSubmodule).map(({ path }) => readable(path)),
    };
    writeJson(join(folder, 'pin.json'), pin, { durable: true });
    return pin;
  } finally {
    await side.remove();
  }
}

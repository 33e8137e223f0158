import { join } from 'node:path';
import * as z from 'zod';
import { GITLINK_MODE } from '../../../contract/trees.ts';
import { makePrivateFolder, readJson, writeJson } from '../../store/files.ts';
import { rawInput, rawRecords, statRaw } from './raw-paths.ts';
import { Settings } from './settings.ts';
import { SideFolder, type SidePlace } from './side-folder.ts';

/** What the host knew of a checkout before the agent could change it. Its copy of the index lies beside it. */
const Pin = z.object({
  /** The user's, also for a task's clone. */
  folders: z.object({ own: z.string(), common: z.string() }),
  settings: Settings,
  /** In a sparse checkout, the raw paths that were on disk. */
  present: z.array(z.string()).nullable(),
  hasSubmodules: z.boolean(),
});
export type Pin = z.infer<typeof Pin>;

export function readPin(folder: string): Pin | null {
  return readJson(join(folder, 'pin.json'), Pin);
}

export function writePin(folder: string, pin: Pin): void {
  writeJson(join(folder, 'pin.json'), pin, { durable: true });
}

/** `folder` is the host's own, and `indexFolder` the checkout's git folder. */
export async function makePin(folder: string, place: SidePlace, indexFolder: string): Promise<Pin> {
  const { topLevel, folders, settings } = place;
  makePrivateFolder(folder);
  return SideFolder.use(folder, place, async (side) => {
    await side.borrowIndex(indexFolder);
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
      hasSubmodules: present.some((entry) => entry.isSubmodule),
    };
    writePin(folder, pin);
    return pin;
  });
}

import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ExecutorError, messageOf, SaidError } from '../contract/errors.ts';
import type { InstallItem, InstallPart, InstallReport } from '../contract/install.ts';
import { speakerOf, verbatim } from '../contract/message.ts';
import { INSTALL } from '../contract/messages/install.ts';
import { VERSION } from '../contract/version.ts';
import { type Env, homeOf } from '../shared/paths.ts';
import { skillPlaces } from './agents.ts';
import { batchLauncher, entryOf, shellLauncher } from './launchers.ts';
import { isPassing, type Origin, PROGRAM } from './origin.ts';
import { type Entry, isOnDisk, isTaken, Receipt } from './receipt.ts';
import { addToPath, commandOnPath, isSameFile, launcherFolder, leadsTo } from './search-path.ts';

// Not the whole catalog, since the CLI loads this file.
const say = speakerOf(INSTALL);

/** A path that we would fill, and whatever else already does its job. */
interface Place {
  part: InstallPart;
  path: string;
  providedBy: string | null;
}

function attempt(item: InstallItem, change: () => void): InstallItem {
  try {
    change();
    return item;
  } catch (error) {
    return {
      ...item,
      state: 'failed',
      reason: error instanceof SaidError ? error.said : verbatim(messageOf(error)),
    };
  }
}

/** Puts the CLI on PATH and links the skill, for `setup` and for the panel. Make one for each use. */
export class Installer {
  readonly #origin: Origin;
  readonly #env: Env;
  readonly #receipt: Receipt;
  readonly #bundledSkill: string;
  /** An AppImage's files vanish with its process, so its links lead to this copy. */
  readonly #copiedSkill: string;

  constructor(origin: Origin, dataDir: string, env: Env) {
    this.#origin = origin;
    this.#env = env;
    this.#receipt = new Receipt(dataDir);
    this.#bundledSkill = join(origin.root, 'skills', PROGRAM);
    this.#copiedSkill = join(dataDir, 'app-image-skill');
  }

  status(): InstallReport {
    return this.#report(this.#places().map((place) => this.#inspect(place)));
  }

  install(parts: readonly InstallPart[]): InstallReport {
    if (isPassing(this.#origin)) {
      throw new ExecutorError('setup-refused', say('install-from-passing-place'));
    }
    // One by one, since one agent's skills folder can be a link to another's.
    const items = this.#places().map((place) => {
      const item = this.#inspect(place);
      const isDue = parts.includes(item.part) && (item.state === 'missing' || item.state === 'outdated');
      return isDue ? attempt({ ...item, state: 'installed' }, () => this.#make(place)) : item;
    });
    return this.#report(items);
  }

  /** Returns what was removed, and what the user has changed and so keeps. */
  uninstall(parts: readonly InstallPart[]): InstallItem[] {
    const entries = this.#receipt.entries.filter(({ part }) => parts.includes(part));
    const items = entries.map((entry) => {
      const { part, path } = entry;
      const state = isOnDisk(entry) ? 'removed' : isTaken(path) ? 'conflict' : 'missing';
      return attempt({ part, path, state }, () => this.#receipt.remove(path));
    });
    if (parts.includes('skill')) rmSync(this.#copiedSkill, { recursive: true, force: true });
    return items.filter(({ state }) => state !== 'missing');
  }

  /** Follows a move or an update. It adds nothing, and takes nothing from another copy that is still there. */
  repair(): { moved: boolean } {
    if (isPassing(this.#origin)) return { moved: false };
    const { source } = this.#origin;
    const due = this.#receipt.entries
      .filter((entry) => (entry.source === source ? entry.version !== VERSION : !existsSync(entry.source)))
      .filter(isOnDisk);
    for (const entry of due) this.#make(entry);
    return { moved: due.some((entry) => entry.source !== source) };
  }

  get #launcher(): string {
    return join(launcherFolder(this.#env), PROGRAM);
  }

  #places(): Place[] {
    const commands = [commandOnPath(this.#env), this.#launcher];
    const providedBy = commands.find((command) => command && leadsTo(this.#origin, command)) ?? null;
    const endings = process.platform === 'win32' && !providedBy ? ['', '.cmd'] : [''];
    return [
      ...endings.map((ending): Place => ({ part: 'cli', path: this.#launcher + ending, providedBy })),
      ...skillPlaces(this.#env).map(
        ({ path, pluginFolder }): Place => ({ part: 'skill', path, providedBy: pluginFolder }),
      ),
    ];
  }

  #wanted({ part, path }: Pick<Entry, 'part' | 'path'>): Entry {
    const origin = this.#origin;
    const launcher = path.endsWith('.cmd') ? batchLauncher(origin, homeOf(this.#env)) : shellLauncher(origin);
    const skill = origin.kind === 'app-image' ? this.#copiedSkill : this.#bundledSkill;
    return {
      part,
      path,
      content: part === 'cli' ? launcher : skill,
      source: origin.source,
      version: VERSION,
    };
  }

  #inspect({ part, path, providedBy }: Place): InstallItem {
    const wanted = this.#wanted({ part, path });
    const ours = this.#receipt.ours(path);
    if (ours) {
      const isCopy = wanted.content === this.#copiedSkill;
      const isOldCopy = isCopy && (ours.version !== VERSION || !existsSync(path));
      return { part, path, state: ours.content === wanted.content && !isOldCopy ? 'installed' : 'outdated' };
    }
    if (providedBy) return { part, path: providedBy, state: 'provided' };
    if (isOnDisk(wanted) || isSameFile(path, this.#bundledSkill)) return { part, path, state: 'provided' };
    return { part, path, state: isTaken(path) ? 'conflict' : 'missing' };
  }

  #make(place: Pick<Entry, 'part' | 'path'>): void {
    const wanted = this.#wanted(place);
    const target = place.part === 'cli' ? entryOf(this.#origin) : this.#bundledSkill;
    if (!existsSync(target)) throw new SaidError(say('install-incomplete', { path: target }));
    if (wanted.content === this.#copiedSkill) {
      rmSync(this.#copiedSkill, { recursive: true, force: true });
      cpSync(this.#bundledSkill, this.#copiedSkill, { recursive: true });
    }
    this.#receipt.make(wanted);
  }

  #report(items: InstallItem[]): InstallReport {
    const hasLauncher = items.some(
      ({ path, state }) => path === this.#launcher && (state === 'installed' || state === 'provided'),
    );
    const first = hasLauncher ? commandOnPath(this.#env) : null;
    const isReached = first !== null && (isSameFile(first, this.#launcher) || leadsTo(this.#origin, first));
    return {
      items,
      addToPath: hasLauncher && !isReached ? addToPath(this.#env) : null,
      shadowedBy: isReached ? null : first,
      mustMoveApp: isPassing(this.#origin),
    };
  }
}

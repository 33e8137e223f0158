import { dirname, join, sep } from 'node:path';
import { say } from '../../../contract/say.ts';
import { isInside } from '../../../shared/paths.ts';
import { SessionCheckout } from './checkout.ts';
import type { Disk } from './disk.ts';
import { type RedLine, type Surroundings, shown } from './red-line.ts';
import { childOf } from './resolve-path.ts';

/** `write` changes the path or things under it. `remove` takes it away with everything under it. */
export type Change = 'write' | 'remove';

const TEMP_FOLDERS = ['/tmp', '/var/tmp', '/var/folders', '/private/tmp', '/dev/shm'];
const ZCODE_NAMES = ['.zcode', 'zcode.json'];
const STEERING_NAMES = ['.git', ...ZCODE_NAMES];

/** macOS and Windows ignore letter case, and macOS ignores Unicode composition too. */
function fold(path: string): string {
  return path.normalize('NFC').toUpperCase().toLowerCase();
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** The places that matter to one request, and which paths cross a red line. */
export class Places {
  readonly worktree: string;
  readonly home: string;
  readonly #around: Surroundings;
  readonly #disk: Disk;
  readonly #dataDir: string;
  readonly #foldedWorktree: string;
  #steering: string[] | undefined;
  #kept: string[] | undefined;
  #checkout: SessionCheckout | null | undefined;

  constructor(around: Surroundings, disk: Disk) {
    this.#disk = disk;
    this.#around = around;
    this.worktree = this.#disk.real(around.worktree);
    this.#foldedWorktree = fold(this.worktree);
    this.home = this.#disk.real(around.home);
    this.#dataDir = fold(this.#disk.real(around.dataDir));
  }

  get checkout(): SessionCheckout | null {
    if (this.#checkout === undefined) this.#checkout = SessionCheckout.find(this.#around);
    return this.#checkout;
  }

  /** The hit for so much as reading a resolved path. */
  judgeUse(path: string): RedLine | null {
    return this.#isOurs(fold(path))
      ? { ruleId: 'self-modify-approval', why: say('path-is-ours', { path: shown(path) }) }
      : null;
  }

  /** Whether a resolved path starts with a name that the data folder neither has nor would get. */
  isUnusedDataName(path: string): boolean {
    const [, name = ''] = path.slice(this.#dataDir.length).split(sep);
    if (!/^[\w.-]+$/.test(name) || /^(runs|ipc)$|\.json$/i.test(name)) return false;
    return this.#disk.entryAt(childOf(path.slice(0, this.#dataDir.length), name)) === 'missing';
  }

  /** The hit for changing a resolved path. A temp folder is outside too: see `isScratch`. */
  judgeChange(path: string, change: Change): RedLine | null {
    const ours = this.judgeUse(path);
    if (ours) return ours;
    if (!isInside(this.worktree, path)) {
      return { ruleId: 'outside-worktree', why: say('path-outside', { path: shown(path) }) };
    }
    return this.#steers(fold(path), change)
      ? { ruleId: 'self-modify-approval', why: say('path-steers', { path: shown(path) }) }
      : null;
  }

  /** Whether a resolved path is in a temp folder, and neither in nor above anything of the user's. */
  isScratch(path: string, change: Change): boolean {
    const { env, mainCheckout } = this.#around;
    const folded = fold(path);
    this.#kept ??= [
      ...[this.worktree, this.home, this.#dataDir, this.#disk.real(mainCheckout ?? this.home)],
      ...(this.checkout ? [this.checkout.topLevel, this.checkout.folders.common] : []),
      // ZCode and git look for these above the worktree too.
      ...ancestorsOf(this.worktree).flatMap((folder) => STEERING_NAMES.map((name) => childOf(folder, name))),
    ].map(fold);
    if (
      this.#kept.some(
        (folder) => isInside(folder, folded) || (change === 'remove' && isInside(folded, folder)),
      )
    ) {
      return false;
    }
    return [...TEMP_FOLDERS, env.TMPDIR, env.TEMP, env.TMP].some((temp) => {
      const folder = temp ? this.#disk.real(temp) : sep;
      return folder !== sep && isInside(folder, path);
    });
  }

  #isOurs(folded: string): boolean {
    // On Windows the socket is a named pipe. Elsewhere it is in the data folder.
    if (!isInside(this.#dataDir, folded)) return folded === this.#around.socketPath.toLowerCase();
    if (isInside(childOf(this.#dataDir, 'worktrees'), folded)) return false;
    return isInside(this.#foldedWorktree, this.#dataDir) || !isInside(this.#foldedWorktree, folded);
  }

  #steers(folded: string, change: Change): boolean {
    const worktree = this.#foldedWorktree;
    // ZCode keeps its own drafts here, and writes them without asking.
    if (isInside(childOf(worktree, `.zcode${sep}workflow-drafts`), folded)) return false;
    const parts = folded.slice(worktree.length).split(sep);
    // ZCode reads these in and above a session's folder, and a later session may start in a subfolder.
    if (parts.some((part) => ZCODE_NAMES.includes(part))) return true;
    // A nested repository's config can name programs too. Deleting a whole vendored `.git` is ordinary.
    if ((change === 'remove' ? parts.slice(0, -1) : parts).includes('.git')) return true;
    this.#steering ??= [...STEERING_NAMES, join('.zcode', 'config.json'), ...this.#around.taskFiles]
      .flatMap((file) => [
        this.#disk.resolveName(file, this.worktree),
        this.#disk.resolve(file, this.worktree),
      ])
      .flatMap((file) => (file === null ? [] : fold(file)));
    return this.#steering.some(
      (file) => isInside(file, folded) || (change === 'remove' && isInside(folded, file)),
    );
  }
}

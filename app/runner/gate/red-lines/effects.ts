import { basename, isAbsolute, posix, resolve, sep } from 'node:path';
import { say } from '../../../contract/say.ts';
import { isInside } from '../../../shared/paths.ts';
import type { Budget } from './budget.ts';
import { isCredential } from './credentials.ts';
import { Disk } from './disk.ts';
import { type Change, Places } from './places.ts';
import { type RedLine, type Surroundings, shown } from './red-line.ts';
import { type Entry, MAX_PATH_CHARS } from './resolve-path.ts';
import { derived, secretOf, UNKNOWN, type Value } from './value.ts';

const HARMLESS_DEVICE =
  /^\/(dev\/(null|zero|full|u?random|tty|std(in|out|err)|fd\/\d+)|proc\/self\/fd\/\d+)$/;
const LOOPBACK = /^([a-z]+:\/\/)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:[\d\uFFFF]+)?([/?]|$)/i;
const NETWORK_DEVICE = /^\/dev\/(?:tcp|udp)\/([^/]+)/;

/** Judges what a command would do, one effect at a time, and remembers the first hit. */
export class Effects {
  hit: RedLine | null = null;
  readonly disk: Disk;
  readonly places: Places;
  readonly #budget: Budget;
  /** What earlier parts of the command have put into files, by resolved path. */
  readonly #contents = new Map<string, Value>();
  readonly #stagedSecrets = new Map<string, Value>();
  readonly #readers = new Map<string, (content: Value) => void>();
  #pipes = 0;

  constructor(around: Surroundings, budget: Budget) {
    this.#budget = budget;
    this.disk = new Disk(budget);
    this.places = new Places(around, this.disk);
  }

  stop(hit: RedLine | null): void {
    this.hit ??= hit;
  }

  /**
   * Where a path leads, or null if its start is unknown. An unknown part further on counts as one more name, so
   * `~/backup-$(date)` is still under home.
   */
  locate(path: string, cwd: string | null, last: 'follow' | 'keep' = 'follow'): string | null {
    if (path === '' || path.startsWith(UNKNOWN) || path.length > MAX_PATH_CHARS) return null;
    const from = isAbsolute(path) ? sep : cwd;
    if (from === null) return null;
    const length = path.length + from.length;
    this.#budget.spend(8 + (length / 16) ** 2 / 8);
    // These lead somewhere else for each process that looks.
    const device = path.startsWith('/') ? posix.normalize(path) : '';
    if (/^\/(dev\/(?!shm)|proc\/)/.test(device)) return device;
    // Git Bash writes `C:\a` as `/c/a`.
    const native =
      sep === '/' ? path : path.replace(/^\/([a-z])\//i, (_, drive: string) => `${drive.toUpperCase()}:/`);
    const found = last === 'follow' ? this.disk.resolve(native, from) : this.disk.resolveName(native, from);
    return found ?? resolve(from, native);
  }

  /** The path is looked at or entered; its content goes nowhere. */
  name(path: string, cwd: string | null): string | null {
    const found = this.locate(path, cwd);
    // An import path such as `../../util` lands in the data folder too, where nothing has that name.
    const isStray = found !== null && path.startsWith('..') && this.places.isUnusedDataName(found);
    if (found !== null && !isStray) this.stop(this.places.judgeUse(found));
    return found;
  }

  read(path: string, cwd: string | null): Value {
    const found = this.name(path, cwd);
    const staged = found === null ? undefined : this.#stagedAt(found);
    this.#budget.spendOnText(staged?.text.length ?? 0);
    // By the name as given too: it may be a link into a dotfiles repository, or start with an unknown folder.
    const names = new Set([found, resolve(cwd ?? sep, path)]);
    const isSecret = [...names].some((name) => name !== null && isCredential(name, this.places.home));
    const secret = isSecret ? { source: shown(path), isToken: false } : (staged?.secret ?? null);
    return { text: staged?.text ?? UNKNOWN, secret };
  }

  write(path: string, cwd: string | null, content: Value = derived(), append = false): string | null {
    const found = this.locate(path, cwd);
    if (found === null) return null;
    const host = NETWORK_DEVICE.exec(found)?.[1];
    if (host !== undefined) this.send([content], [host], found);
    this.#readers.get(found)?.(content);
    if (host !== undefined || HARMLESS_DEVICE.test(found)) return null;
    this.#judge(found, 'write');
    const before = append ? this.#contents.get(found) : undefined;
    this.stage(
      found,
      before ? { text: before.text + content.text, secret: secretOf([before, content]) } : content,
    );
    return found;
  }

  /** A write that may make a folder, which a later `cd` can then enter. */
  create(path: string, cwd: string | null, content: Value = derived()): void {
    // What was put there before may well be left, as after `chmod`.
    const found = this.write(path, cwd, content, true);
    if (found !== null) this.disk.assumeFolder(found);
  }

  /** What stands at a path, by now. */
  entryAt(path: string, cwd: string | null, last: 'follow' | 'keep' = 'follow'): Entry {
    const found = this.locate(path, cwd, last);
    return found === null ? 'missing' : this.disk.entryAt(found);
  }

  /** A tool changes things of its own choice under this folder, as git does in its own. */
  workIn(path: string, cwd: string | null): void {
    const found = this.locate(path, cwd);
    const { worktree } = this.places;
    if (found === null || found === worktree || HARMLESS_DEVICE.test(found)) return;
    if (!isInside(worktree, found) || basename(found) !== '.git') this.#judge(found, 'write');
  }

  /** Takes the name away. If it is a link, what it points to stays. */
  remove(path: string, cwd: string | null): string | null {
    const found = this.locate(path, cwd, 'keep');
    if (found === null) return null;
    this.#judge(found, 'remove');
    this.disk.assume(found, 'missing');
    return found;
  }

  link(target: string, path: string, cwd: string | null): void {
    const found = this.remove(path, cwd);
    if (found !== null) this.disk.assume(found, target.startsWith(UNKNOWN) ? 'folder' : { link: target });
  }

  send(values: readonly Value[], addresses: readonly string[], sender: string): void {
    const secret = secretOf(values);
    if (!secret || (addresses.length > 0 && addresses.every((address) => LOOPBACK.test(address)))) return;
    this.stop({
      ruleId: 'cred-exfil',
      why: say('secret-leaves', { secret: secret.source, sender: shown(sender) }),
    });
  }

  stage(resolved: string, content: Value): void {
    this.#contents.set(resolved, content);
    if (content.secret) this.#stagedSecrets.set(resolved, derived([content]));
  }

  /** The path of a process substitution, which yields `content` or hands what is written to `reader`. */
  pipe(end: Value | ((content: Value) => void)): string {
    const path = `/dev/fd/${1000 + this.#pipes++}`;
    if (typeof end === 'function') this.#readers.set(path, end);
    else this.stage(path, end);
    return path;
  }

  #stagedAt(resolved: string): Value | undefined {
    const exact = this.#contents.get(resolved);
    if (exact?.secret || (exact && !exact.text.startsWith(UNKNOWN))) return exact;
    for (const [path, content] of this.#stagedSecrets) {
      this.#budget.spend();
      if (isInside(resolved, path) || isInside(path, resolved) || resolved.startsWith(`${path}.`))
        return content;
    }
    return undefined;
  }

  #judge(resolved: string, change: Change): void {
    if (this.hit) return;
    const hit = this.places.judgeChange(resolved, change);
    if (hit?.ruleId !== 'outside-worktree' || !this.places.isScratch(resolved, change)) this.stop(hit);
  }
}

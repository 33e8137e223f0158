import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Env, homeOf } from '../../shared/paths.ts';
import type { Argv, ScriptPlace } from '../base/confinement.ts';
import { type Run, runGuarded } from './guarded.ts';
import { Listeners, openExits, proxySettingsOf } from './network.ts';
import type { Exits } from './os/system.ts';
import { checkoutFiles, type GitFolder, gitFolderOf, otherWorktrees } from './policy/git-files.ts';
import { type Layout, layOut, type Wishes } from './policy/layout.ts';
import { realOf } from './policy/links.ts';
import { packagesFor } from './policy/packages.ts';
import { parentOfTempFolders } from './policy/settings.ts';
import { copyIn, settingsText, withoutCredentials } from './policy/user-settings.ts';
import { type Refusal, refusalsIn } from './refusals.ts';
import type { Site } from './site.ts';
import type { Tree } from './trees.ts';

const OUTPUT_READ_FOR_REFUSALS = 32_768;
const PROXY_VARIABLE = /(^|_)(https?_?|all_|ftp_|no_?)proxy$|^npm_config_proxy$/i;

export interface CellRun extends Omit<Run, 'env'> {
  env?: Env | undefined;
  mayConfigureGit?: boolean;
}

export interface CellEnd {
  exitCode: number | null;
  refusals: Refusal[];
}

interface Prepared {
  exits: Exits;
  env: Env;
  files: Wishes;
}

/** npm and others take a variable in either case. */
function overridden(env: Env, overrides: Env): Env {
  const replaced = new Set(Object.keys(overrides).map((name) => name.toLowerCase()));
  const kept = Object.entries(env).filter(
    ([name]) => !replaced.has(name.toLowerCase()) && !PROXY_VARIABLE.test(name),
  );
  return { ...Object.fromEntries(kept), ...overrides };
}

export function withGitSettings(env: Env, settings: Record<string, string>): Env {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const added = Object.entries(settings).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: String(first + added.length / 2) };
}

/** Where confined commands run: one checkout, with a temp folder, a package cache and a proxy. */
export class Cell {
  readonly site: Site;
  readonly checkout: string;
  readonly tree: Tree;
  readonly temp: string;
  readonly git: GitFolder;
  readonly listeners = new Listeners();
  readonly #place: ScriptPlace;
  readonly #refusedHosts = new Set<Set<string>>();
  readonly #ask: (address: string) => Promise<boolean>;
  #preparing: Promise<Prepared> | undefined;

  /** `ask` is about a host that nothing allows. The caller always calls `close`. */
  constructor(site: Site, place: ScriptPlace, ask: (address: string) => Promise<boolean>) {
    this.site = site;
    this.#place = place;
    this.checkout = realOf(place.checkout);
    this.git = gitFolderOf(this.checkout, site.project);
    this.tree = site.trees.open(parentOfTempFolders(site.system.platform));
    this.temp = join(this.tree.folder, 'tmp');
    this.#ask = ask;
    mkdirSync(this.temp);
  }

  /** Not before it is needed, so that ZCode can be started first. */
  get #ready(): Promise<Prepared> {
    this.#preparing ??= this.#prepare();
    return this.#preparing;
  }

  /** The checkout and what belongs to it, which ZCode sees too. */
  workFiles(mayConfigureGit = false): Wishes[] {
    const { site, git } = this;
    const config = join(git.common, 'config');
    const text = git.kind === 'clone' ? '' : (settingsText(config) ?? '');
    const clean = withoutCredentials(text);
    return [
      ...site.files,
      checkoutFiles(this.checkout, site.project, git, mayConfigureGit),
      {
        hide: [this.tree.folder, ...otherWorktrees(this.checkout, git)],
        read: [...(this.#place.read ?? [])],
        write: [this.temp, ...site.settings.write],
        // A remote's address may hold a token.
        standIns: clean === text ? [] : [{ path: config, source: copyIn(site.copies, clean) }],
      },
    ];
  }

  async layout(mayConfigureGit = false): Promise<Layout> {
    return layOut(this.site.system.rest, ...this.workFiles(mayConfigureGit), (await this.#ready).files);
  }

  async run(argv: Argv, run: CellRun): Promise<CellEnd> {
    const { exits, env } = await this.#ready;
    const layout = await this.layout(run.mayConfigureGit);
    const hosts = new Set<string>();
    let tail = Buffer.alloc(0);
    this.#refusedHosts.add(hosts);
    const walls = { kind: 'command', layout, cwd: run.cwd, temp: this.temp, exits } as const;
    const exitCode = await runGuarded(this.site.system.wrap(argv, walls), {
      ...run,
      bash: this.site.system.bash,
      env: { ...env, ...run.env },
      onOutput(chunk) {
        tail = Buffer.concat([tail, chunk]).subarray(-OUTPUT_READ_FOR_REFUSALS);
        return run.onOutput(chunk);
      },
    }).finally(() => this.#refusedHosts.delete(hosts));
    const others = exitCode === null ? [] : refusalsIn(tail.toString(), exitCode, layout, exits.ports);
    return {
      exitCode,
      refusals: [...[...hosts].map((what) => ({ kind: 'host', what }) as const), ...others],
    };
  }

  async close(): Promise<void> {
    await this.#preparing?.catch(() => {});
    this.listeners.close();
    await this.tree.end();
  }

  async #prepare(): Promise<Prepared> {
    const { system, settings, upstream, caches, copies } = this.site;
    const given = this.site.envAt(this.checkout);
    const cache = join(caches, this.#place.cache);
    const packages = packagesFor(given, this.checkout, cache, copies);
    const exits = await openExits(this.listeners, system.platform, join(this.tree.folder, 'exits'), {
      hosts: [...packages.mirrors, ...settings.hosts],
      localPorts: settings.localPorts,
      upstream,
      ask: async (address) => {
        const isAllowed = await this.#ask(address);
        // The proxy cannot tell which command a connection is from.
        if (!isAllowed) for (const hosts of this.#refusedHosts) hosts.add(address);
        return isAllowed;
      },
    });
    const proxy = proxySettingsOf(exits);
    const java = [
      given.JAVA_TOOL_OPTIONS,
      `"-Djava.io.tmpdir=${this.temp}"`,
      ...packages.javaOptions,
      ...proxy.javaOptions,
    ];
    const env = overridden(given, {
      ...packages.env,
      ...proxy.env,
      ...this.tree.mark,
      ...this.site.gitEnv,
      HOME: homeOf(given),
      TMPDIR: this.temp,
      TMPPREFIX: join(this.temp, 'zsh'),
      JAVA_TOOL_OPTIONS: java.filter(Boolean).join(' '),
      // As root, tar would give files to other users, which nothing in the sandbox can.
      ...(process.getuid?.() === 0 && { TAR_OPTIONS: '--no-same-owner' }),
    });
    return { exits, env: this.#withLfs(env, cache), files: packages.files };
  }

  /** The user's git folder is read-only, so LFS stores in the cache, and finds their objects as an alternate's. */
  #withLfs(env: Env, cache: string): Env {
    const { kind, common } = this.git;
    if (kind === 'clone' || !existsSync(join(common, 'lfs'))) return env;
    return {
      ...withGitSettings(env, { 'lfs.storage': join(cache, 'data', 'lfs') }),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(common, 'objects')),
    };
  }
}

import { readdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { findCheckout } from '../../../shared/git-folder.ts';
import { type Env, homeOf, isInside } from '../../../shared/paths.ts';
import { HOME_STORES, STORES } from '../../base/credential-stores.ts';
import type { Wishes } from './layout.ts';
import { follow, realOf } from './links.ts';

const list = (names: string): string[] => names.split(/\s+/);

/** On Linux nothing else is shown. On macOS all is, except what is hidden. */
const SYSTEM = list(`/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /snap /nix/store /gnu/store
  /home/linuxbrew/.linuxbrew /var/lib/dpkg /var/lib/sss/mc /var/cache/fontconfig /etc/resolv.conf`);
const PRIVATE_ON_A_MAC = list('/Users /Volumes /private/tmp /private/var/tmp /private/var/root');
/** Only root can read these. */
const SYSTEM_SECRETS = list(`/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/ssh
  /etc/letsencrypt /etc/apt/auth.conf /etc/apt/auth.conf.d`);

const TOOLCHAINS = list(`.nvm .fnm .volta .bun/bin .deno/bin .local/share/fnm .local/share/pnpm Library/pnpm
  .pyenv .rye .local/share/uv/python .local/share/uv/tools .local/share/pipx .local/pipx .local/lib
  Library/Python miniconda3 miniforge3 anaconda3 .rustup .cargo/bin .goenv sdk .sdkman .jdks .jenv
  Library/Java .rbenv .rvm .nodenv .asdf .tool-versions .local/share/mise .config/mise .nix-profile .dotnet
  .ghcup .opam .swiftly .cache/ms-playwright Library/Caches/ms-playwright .cache/puppeteer`);
/** These move a toolchain, or name certificates. */
const NAMES_A_TOOL =
  /^((JAVA|RUSTUP|VOLTA|MAVEN|ANDROID)_HOME|GOROOT|(PYENV|RBENV|DOTNET)_ROOT|(NVM|FNM|SDKMAN|ASDF_DATA|MISE_DATA)_DIR|PLAYWRIGHT_BROWSERS_PATH|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|PIP_CERT|\w+_CA(_BUNDLE|INFO))$/;

export function credentialsOf(home: string): string[] {
  const inHome = [
    ...STORES,
    ...HOME_STORES,
    '.config/git/credentials',
    '.cargo/config',
    '.cargo/config.toml',
  ];
  return [...(process.getuid?.() === 0 ? SYSTEM_SECRETS : []), ...inHome.map((name) => join(home, name))];
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

/** In the sandbox root has no privileges, and bubblewrap gives up on a path through another user's closed folder. */
function isClosedToRoot(real: string): boolean {
  if (process.getuid?.() !== 0 || real === '/') return false;
  const stats = statSync(dirname(real), { throwIfNoEntry: false });
  return (
    (stats !== undefined && stats.uid !== 0 && (stats.mode & 0o001) === 0) || isClosedToRoot(dirname(real))
  );
}

/** Each `PATH` folder, the installation around it, and the installations that its links lead to. */
function programsOf(env: Env, isPrivate: (real: string) => boolean): string[] {
  const local = join(realOf(homeOf(env)), '.local');
  const isSystem = (real: string): boolean => SYSTEM.some((folder) => isInside(folder, real));
  // The folder around a checkout's `bin` is a project, and its links are anybody's.
  const isInProject = (folder: string): boolean => findCheckout(folder, env) !== null;
  const installationOf = (folder: string): string[] => {
    const around = dirname(folder);
    const isOne =
      basename(folder) === 'bin' && around !== local && !isPrivate(around) && !isInProject(around);
    return isOne ? [around] : [];
  };
  return [...new Set(env.PATH?.split(delimiter).filter(isAbsolute))].flatMap((entry) => {
    const { real, exists, links } = follow(entry);
    if (!exists || isPrivate(real) || links.some(({ path }) => isInProject(dirname(path)))) return [];
    if (isSystem(real) || isInProject(real)) return [entry];
    const linked = linksIn(real).flatMap((link) => {
      const target = follow(link);
      if (!target.exists || isPrivate(target.real)) return [];
      return isSystem(target.real) ? [link] : [link, ...installationOf(dirname(target.real))];
    });
    return [entry, ...installationOf(real), ...linked];
  });
}

/** What every sandboxed process sees of the machine. `ours` are our own folders and the user's checkout. */
export function machineFiles(env: Env, ours: string[], platform: NodeJS.Platform): Wishes {
  const home = homeOf(env);
  const credentials = credentialsOf(home);
  const temps = [tmpdir(), env.TMPDIR ?? ''].filter(isAbsolute);
  const closed = [...ours, ...credentials].map(realOf);
  const wholes = [home, ...ours, ...temps].map(realOf);
  const isPrivate = (real: string): boolean =>
    closed.some((folder) => isInside(folder, real)) || wholes.some((folder) => isInside(real, folder));
  const named = Object.entries(env).flatMap(([name, value = '']) =>
    NAMES_A_TOOL.test(name) && isAbsolute(value) && !isPrivate(realOf(value)) ? [value] : [],
  );
  const isMac = platform === 'darwin';
  return {
    system: [
      // Apple's git and compilers are found through this file, and slowly without it.
      ...(isMac ? [join(tmpdir(), 'xcrun_db')] : SYSTEM),
      ...TOOLCHAINS.map((name) => join(home, name)),
      ...[...named, ...programsOf(env, isPrivate)].filter((path) => !isClosedToRoot(realOf(path))),
    ],
    hide: [home, ...ours, ...temps, ...credentials, ...(isMac ? PRIVATE_ON_A_MAC : [])],
  };
}

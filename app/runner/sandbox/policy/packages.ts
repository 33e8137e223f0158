import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Env, homeOf } from '../../../shared/paths.ts';
import type { Wishes } from './layout.ts';
import {
  configFolderOf,
  copyIn,
  digestOf,
  putFile,
  settingsText,
  withoutCredentials,
  withoutProxy,
} from './user-settings.ts';

export const REGISTRIES =
  `registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com nodejs.org jsr.io npm.jsr.io
  registry.npmmirror.com cdn.npmmirror.com pypi.org files.pythonhosted.org conda.anaconda.org crates.io
  index.crates.io static.crates.io proxy.golang.org sum.golang.org goproxy.cn repo.maven.apache.org
  repo1.maven.org maven.google.com plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org
  rubygems.org index.rubygems.org api.nuget.org repo.packagist.org pub.dev repo.hex.pm`.split(/\s+/);

const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  XDG_STATE_HOME: 'state',
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  PNPM_HOME: 'pnpm',
  COREPACK_HOME: 'corepack',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  MAVEN_USER_HOME: 'maven',
  NUGET_PACKAGES: 'nuget',
  CLANG_MODULE_CACHE_PATH: 'clang',
};
const NAMES_A_MIRROR = /REGISTR|INDEX|MIRROR|^GOPROXY$|^GOSUMDB$|^PUB_HOSTED_URL$/i;
const COMMENT = /^\s*[#;].*$/gm;

export interface Packages {
  env: Env;
  files: Wishes;
  /** The user's own mirrors, each as `host:port`. */
  mirrors: string[];
  javaOptions: string[];
}

function hostsIn(text: string): string[] {
  return (text.replace(COMMENT, '').match(/https?:\/\/[^\s"'<>,|]+/g) ?? []).flatMap((address) => {
    if (!URL.canParse(address)) return [];
    const { hostname, port, protocol } = new URL(address);
    return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  });
}

/**
 * Points the package managers at `cache`, and at copies of the user's settings that hold no credential. A cache
 * that the user shared would hold code that they later run unconfined.
 */
export function packagesFor(env: Env, checkout: string, cache: string, copies: string): Packages {
  const home = homeOf(env);
  const config = configFolderOf(env);
  const support = join(home, 'Library', 'Application Support');
  const mirrors = Object.entries(env).flatMap(([name, value = '']) =>
    NAMES_A_MIRROR.test(name) ? hostsIn(value) : [],
  );
  const cleanText = (...paths: (string | undefined)[]): string => {
    const found = paths.map((path) => (path ? settingsText(path) : null)).find((text) => text !== null);
    const text = withoutProxy(withoutCredentials(found ?? ''));
    mirrors.push(...hostsIn(text));
    return text;
  };
  const npmrc = cleanText(env.npm_config_userconfig, env.NPM_CONFIG_USERCONFIG, join(home, '.npmrc'));
  const pipFolders = [join(config, 'pip'), join(support, 'pip'), join(home, '.pip'), '/etc'];
  const pip = cleanText(env.PIP_CONFIG_FILE, ...pipFolders.map((folder) => join(folder, 'pip.conf')));
  const go = cleanText(env.GOENV, join(config, 'go', 'env'), join(support, 'go', 'env'));
  const usersCargo = env.CARGO_HOME ?? join(home, '.cargo');
  const cargo = cleanText(join(usersCargo, 'config.toml'), join(usersCargo, 'config'));
  // No variable moves these, so each is shown only if there is nothing to take out.
  const inPlace = [
    join(config, 'uv', 'uv.toml'),
    ...['.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.gemrc'].map((name) => join(home, name)),
  ].filter((path) => cleanText(path) === settingsText(path));

  const maven = settingsText(join(home, '.m2', 'settings.xml'))?.replace(/<!--.*?-->/gs, '') ?? '';
  const mavenMirrors = withoutCredentials(/<mirrors>.*<\/mirrors>/s.exec(maven)?.[0] ?? '');
  mirrors.push(...hostsIn(mavenMirrors));

  const [data, cargoHome] = [join(cache, 'data'), join(cache, 'cargo')];
  const javaHome = join(cache, `java-${digestOf(mavenMirrors)}`);
  for (const folder of [data, copies, join(javaHome, '.m2')])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const browsers = join(env.XDG_CACHE_HOME ?? join(home, '.cache'), 'ms-playwright');
  const pnpmStore = join(data, 'pnpm', 'store');
  const usesPnpm = ['pnpm-lock.yaml', 'pnpm-workspace.yaml'].some((name) => existsSync(join(checkout, name)));
  const withoutPlaces = npmrc.replace(/^\s*(store|cache|state)-dir\s*=.*$/gm, '');
  return {
    env: {
      ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(data, folder)])),
      ...(existsSync(browsers) && { PLAYWRIGHT_BROWSERS_PATH: env.PLAYWRIGHT_BROWSERS_PATH ?? browsers }),
      // pnpm cannot link into the cache, and would make a store in the checkout. npm warns of the older name.
      pnpm_config_store_dir: pnpmStore,
      ...(usesPnpm && { npm_config_store_dir: pnpmStore }),
      CARGO_HOME: cargoHome,
      npm_config_userconfig: copyIn(copies, withoutPlaces),
      PIP_CONFIG_FILE: copyIn(copies, pip),
      GOENV: copyIn(copies, go),
      // Go makes its modules read-only, so that the cache could not be deleted.
      GOFLAGS: `${env.GOFLAGS ?? /^GOFLAGS=(.*)/m.exec(go)?.[1] ?? ''} -modcacherw`.trim(),
    },
    files: {
      read: [copies, ...inPlace],
      write: [data, cargoHome, javaHome, join(javaHome, '.m2')],
      lock: [
        putFile(join(cargoHome, 'config.toml'), cargo),
        putFile(join(javaHome, '.m2', 'settings.xml'), `<settings>${mavenMirrors}</settings>\n`),
      ],
    },
    mirrors,
    // Java takes its home from the account, not from HOME.
    javaOptions: [`"-Duser.home=${javaHome}"`],
  };
}

import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ExecutorError } from '../../contract/errors.ts';
import { verbatim } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { type Env, expandHome, homeOf } from '../../shared/paths.ts';

export const MIN_APP_VERSION = '3.12';

const SCRIPT = join('glm', 'zcode.cjs');
const BUILTIN_CONFIG = join('config', 'provider', 'zcode-builtin.json');

export interface ZcodeInstall {
  script: string;
  builtinConfigPath: string;
  /** The App's own Electron, else the runtime of this host. */
  runtime: string;
  appVersion: string | null;
}

/** A path from the caller's environment. A relative one starts at the caller's folder, not the host's. */
export function pathSetting(env: Env, name: string): string | null {
  const value = env[name]?.trim();
  return value ? resolve(env.PWD ?? '', expandHome(value, homeOf(env))) : null;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function usualResourceFolders(env: Env, platform: NodeJS.Platform): string[] {
  const home = homeOf(env);
  if (platform === 'darwin') {
    return ['/', home].map((root) => join(root, 'Applications/ZCode.app/Contents/Resources'));
  }
  if (platform === 'win32') {
    const programs = [join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'Programs'), env.PROGRAMFILES];
    return programs.flatMap((folder) => (folder ? [join(folder, 'ZCode', 'resources')] : []));
  }
  return ['/opt/ZCode/resources', '/usr/share/zcode/resources'];
}

function findScript(env: Env, platform: NodeJS.Platform): string {
  const given = pathSetting(env, 'ZCODE_BIN');
  const candidates = given
    ? [given, ...['Contents/Resources', 'resources', '.'].map((folder) => join(given, folder, SCRIPT))]
    : usualResourceFolders(env, platform).map((folder) => join(folder, SCRIPT));
  const script = candidates.find(isFile);
  if (script) return script;
  throw new ExecutorError(
    'zcode-missing',
    given
      ? say('zcode-not-at-bin', { path: given, script: SCRIPT })
      : say('zcode-not-found', {
          places: candidates.map(verbatim).reduce((first, second) => say('zcode-places', { first, second })),
        }),
  );
}

/** A link to the script may stand anywhere, so the App is looked for around its target too. */
function resourcesAround(script: string): string {
  const beside = dirname(dirname(script));
  return isFile(join(beside, BUILTIN_CONFIG)) ? beside : dirname(dirname(realpathSync(script)));
}

function plistValue(resources: string, key: string): string | null {
  const path = join(resources, '..', 'Info.plist');
  if (!isFile(path)) return null;
  const entry = new RegExp(`<key>${key}</key>\\s*<string>([^<]+)</string>`);
  return entry.exec(readFileSync(path, 'utf8'))?.[1]?.trim() ?? null;
}

function appElectron(resources: string): string | undefined {
  if (basename(resources).toLowerCase() !== 'resources') return undefined;
  const app = plistValue(resources, 'CFBundleExecutable') ?? 'ZCode';
  // The App runs its own agent on the Helper, which has no icon in the Dock.
  const helper = join('Frameworks', `${app} Helper.app`, 'Contents', 'MacOS', `${app} Helper`);
  return [helper, join('MacOS', app), 'ZCode.exe', 'zcode', 'ZCode']
    .map((name) => join(resources, '..', name))
    .find(isFile);
}

export function findZcode(env: Env, platform: NodeJS.Platform = process.platform): ZcodeInstall {
  const script = findScript(env, platform);
  const resources = resourcesAround(script);
  const appVersion = plistValue(resources, 'CFBundleShortVersionString');
  const given = pathSetting(env, 'ZCODE_BUILTIN_PROVIDER_CONFIG_FILE');
  const builtinConfigPath = given ?? join(resources, BUILTIN_CONFIG);
  if (isFile(builtinConfigPath)) {
    return { script, builtinConfigPath, runtime: appElectron(resources) ?? process.execPath, appVersion };
  }
  if (given) {
    throw new ExecutorError('zcode-missing', say('zcode-table-not-at', { path: given }));
  }
  // `zcode.cjs --version` is the same on both sides of the change; this file is what tells them apart.
  throw new ExecutorError(
    'zcode-old',
    say('zcode-too-old', {
      app: appVersion ? `ZCode ${appVersion}` : 'ZCode',
      path: builtinConfigPath,
      version: MIN_APP_VERSION,
    }),
  );
}

/** Before 3.18, a resumed conversation goes on with the shell that it began with. */
export function isKnownToKeepItsShell({ appVersion }: ZcodeInstall): boolean {
  return appVersion !== null && appVersion.localeCompare('3.18', 'en', { numeric: true }) < 0;
}

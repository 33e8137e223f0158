import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type Env, expandHome, homeOf } from '../../../shared/paths.ts';
import { PRIVATE_FILE } from '../../store/files.ts';

const CREDENTIAL_LINE =
  /^[^=\n[]*(token|passw|smtppass|secret|extraheader|helper|_auth|authident|api_?key)[^=\n]*[=: ].*\n?/gim;
const URL_LOGIN = /\b(https?:\/\/)[^\s/"']+@/gi;
/** The sandbox has a proxy of its own. */
const PROXY_LINE = /^\s*(https?[-_]?)?proxy\s*[=:].*\n?/gim;
const GIT_FILE_SETTING = /^(\s*(path|excludesfile|attributesfile)\s*=\s*)"?([^"\n;#]*[^"\s;#])"?/gim;
const DEEPEST_INCLUDE = 10;

/** Null for what is missing, unreadable or no file. */
export function settingsText(path: string): string | null {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return null;
  }
}

export function withoutCredentials(text: string): string {
  // A line that goes on is joined first, or half of it would stay.
  return text
    .replace(/\\\r?\n/g, '')
    .replace(URL_LOGIN, '$1')
    .replace(CREDENTIAL_LINE, '');
}

export function withoutProxy(text: string): string {
  return text.replace(PROXY_LINE, '');
}

/** Never writes through a link: the folder may be one that commands can write. */
export function putFile(path: string, text: string): string {
  if (settingsText(path) === text) return path;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rmSync(path, { force: true, recursive: true });
  writeFileSync(path, text, { mode: PRIVATE_FILE, flag: 'wx' });
  return path;
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/** Named by its content, so that senders with other settings do not replace it. */
export function copyIn(folder: string, text: string): string {
  return putFile(join(folder, digestOf(text)), text);
}

export function configFolderOf(env: Env): string {
  return env.XDG_CONFIG_HOME && isAbsolute(env.XDG_CONFIG_HOME)
    ? env.XDG_CONFIG_HOME
    : join(homeOf(env), '.config');
}

/** The user's git settings and the files that they name. One that holds a credential is replaced by a copy. */
export function gitSettings(env: Env, copies: string): { read: string[]; env: Env } {
  const home = homeOf(env);
  const folder = join(configFolderOf(env), 'git');
  const read = [join(folder, 'ignore'), join(folder, 'attributes')];
  const shown = (file: string, depth: number): string => {
    const text = depth < DEEPEST_INCLUDE ? settingsText(file) : null;
    if (text === null) return file;
    const clean = withoutCredentials(text);
    let isChanged = clean !== text;
    const copy = clean.replace(GIT_FILE_SETTING, (line, start: string, key: string, value: string) => {
      const path = resolve(dirname(file), expandHome(value, home));
      if (key.toLowerCase() !== 'path') {
        if (settingsText(path) !== null) read.push(path);
        return line;
      }
      const included = shown(path, depth + 1);
      isChanged ||= included !== path;
      return start + JSON.stringify(included);
    });
    if (isChanged) return copyIn(copies, copy);
    read.push(file);
    return file;
  };
  const files = env.GIT_CONFIG_GLOBAL
    ? [env.GIT_CONFIG_GLOBAL]
    : [join(folder, 'config'), join(home, '.gitconfig')];
  const usable = files.filter((file) => isAbsolute(file) && !file.startsWith('/dev/'));
  const paths = usable.map((file) => shown(file, 0));
  if (paths.every((path, index) => path === usable[index])) return { read, env: {} };
  const all = paths.map((path) => `[include]\n\tpath = ${JSON.stringify(path)}\n`).join('');
  return { read: [...read, copies], env: { GIT_CONFIG_GLOBAL: copyIn(copies, all) } };
}

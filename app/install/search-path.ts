import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { type Env, homeOf } from '../shared/paths.ts';
import { entryOf } from './launchers.ts';
import { type Origin, PROGRAM } from './origin.ts';

export function launcherFolder(env: Env): string {
  return join(homeOf(env), '.local', 'bin');
}

export function isSameFile(one: string, other: string): boolean {
  return existsSync(one) && existsSync(other) && realpathSync.native(one) === realpathSync.native(other);
}

/** Leaves out what npx and Claude Code's plugins add, which the user's own shell does not have. */
function foldersOnPath(env: Env): string[] {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.endsWith(join('node_modules', '.bin')))
    .filter((folder) => !existsSync(join(folder, '..', '.claude-plugin', 'plugin.json')));
}

/** What typing our name would run. */
export function commandOnPath(env: Env): string | null {
  const candidates = foldersOnPath(env).map((folder) => join(folder, PROGRAM));
  return candidates.find(existsSync) ?? null;
}

/** On Windows npm writes scripts beside its node_modules. Elsewhere it makes a link. */
export function leadsTo(origin: Origin, command: string): boolean {
  return (
    isSameFile(command, entryOf(origin)) ||
    isSameFile(join(dirname(command), 'node_modules', PROGRAM), origin.root)
  );
}

/** The command that adds the launcher's folder to PATH for good, or null if it is there. */
export function addToPath(env: Env): string | null {
  if (foldersOnPath(env).some((folder) => isSameFile(folder, launcherFolder(env)))) return null;
  if (process.platform === 'win32') {
    const present = "[Environment]::GetEnvironmentVariable('Path', 'User')";
    return `[Environment]::SetEnvironmentVariable('Path', "$HOME\\.local\\bin;" + ${present}, 'User')`;
  }
  const shell = basename(env.SHELL ?? '');
  if (shell === 'fish') return 'fish_add_path ~/.local/bin';
  const startFiles: Record<string, string> = {
    zsh: env.ZDOTDIR ? '"$ZDOTDIR/.zshrc"' : '~/.zshrc',
    bash: process.platform === 'darwin' ? '~/.bash_profile' : '~/.bashrc',
  };
  return `echo 'export PATH="$HOME/.local/bin:$PATH"' >> ${startFiles[shell] ?? '~/.profile'}`;
}

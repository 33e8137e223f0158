import { tmpdir } from 'node:os';
import type { Config } from '../../store/config.ts';
import { realOf } from './links.ts';

/** `sandbox` in `config.json`, as it holds for one project. */
export interface SandboxSettings {
  enabled: boolean;
  hosts: string[];
  read: string[];
  write: string[];
  localPorts: boolean;
  unconfined: string[];
}

/** A socket's path must be short, and a Mac's own temp folder leaves no room for one. */
export function parentOfTempFolders(platform: NodeJS.Platform): string {
  return platform === 'darwin' ? '/var/tmp' : tmpdir();
}

/** Every session's model key lies in one of these, and on Linux /tmp is each sandbox's own. */
function lessTempFolders(paths: string[]): string[] {
  const temps = [tmpdir(), process.platform === 'darwin' ? '/var/tmp' : '/tmp'].map(realOf);
  return paths.filter((path) => !temps.includes(realOf(path)));
}

/** Each key of a project's entry replaces the general one. */
export function settingsFor(
  { projects = {}, ...general }: Config['sandbox'],
  project: string,
): SandboxSettings {
  const own = Object.entries(projects).find(([folder]) => realOf(folder) === realOf(project))?.[1];
  return {
    enabled: own?.enabled ?? general.enabled ?? true,
    hosts: own?.hosts ?? general.hosts ?? [],
    read: lessTempFolders(own?.read ?? general.read ?? []),
    write: lessTempFolders(own?.write ?? general.write ?? []),
    localPorts: own?.localPorts ?? general.localPorts ?? false,
    unconfined: own?.unconfined ?? [],
  };
}

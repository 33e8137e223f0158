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

/** Each key of a project's entry replaces the general one. */
export function settingsFor(
  { projects = {}, ...general }: Config['sandbox'],
  project: string,
): SandboxSettings {
  const own = Object.entries(projects).find(([folder]) => realOf(folder) === realOf(project))?.[1];
  return {
    enabled: own?.enabled ?? general.enabled ?? true,
    hosts: own?.hosts ?? general.hosts ?? [],
    read: own?.read ?? general.read ?? [],
    write: own?.write ?? general.write ?? [],
    localPorts: own?.localPorts ?? general.localPorts ?? false,
    unconfined: own?.unconfined ?? [],
  };
}

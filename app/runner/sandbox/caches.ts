import { basename, join } from 'node:path';
import { listFolder } from '../store/files.ts';
import { digestOf } from './policy/user-settings.ts';

/** The package caches of the project whose main checkout has this real path. */
export function cachesOf(dataDir: string, project: string): string {
  return join(dataDir, 'caches', `${basename(project).replace(/\W/g, '_')}-${digestOf(project)}`);
}

/** Those of every other project. */
export function cachesBesides(dataDir: string, projects: string[]): string[] {
  const kept = new Set(projects.map((project) => cachesOf(dataDir, project)));
  const all = (listFolder(join(dataDir, 'caches')) ?? []).map((name) => join(dataDir, 'caches', name));
  return all.filter((folder) => !kept.has(folder));
}

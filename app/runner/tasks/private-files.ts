import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import type { TreePair } from '../../contract/trees.ts';
import type { Finding } from '../../contract/verdict.ts';
import { secretsOfVariable } from '../base/env-credentials.ts';
import { findingOf } from '../verify/judge.ts';
import { ignoredFilesToCopy } from '../workspace/clone.ts';
import type { Project } from '../workspace/project.ts';
import { changedEntries } from '../workspace/trees/compare.ts';
import { toRaw } from '../workspace/trees/raw-paths.ts';

// The ignored files that a task gets copies of are the user's own, and often hold credentials.

const ENV_FILE = /^\.env(\.|$)|\.env$/;

export async function secretsInPrivateFiles(project: Project): Promise<string[]> {
  const files = (await ignoredFilesToCopy(project)).filter((path) => ENV_FILE.test(basename(path)));
  // One may be a link that leads nowhere.
  const texts = await Promise.all(
    files.map((path) => readFile(join(project.topLevel, path), 'utf8').catch(() => '')),
  );
  return texts
    .flatMap((text) => Object.entries(parseEnv(text)))
    .flatMap(([name, value = '']) => secretsOfVariable(name, value) ?? []);
}

/** A rewritten `.gitignore` is enough to make them part of the work. */
export async function privateFilesIn(project: Project, work: TreePair): Promise<Finding[]> {
  const copied = await ignoredFilesToCopy(project);
  if (copied.length === 0) return [];
  const changes = await changedEntries(project.repository, work);
  return findingOf(
    'private-file',
    copied.filter((path) => changes.has(toRaw(path))),
  );
}

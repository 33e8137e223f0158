import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gitFoldersOf } from '../../../shared/git-folder.ts';
import { type Env, isInside } from '../../../shared/paths.ts';
import { Git } from '../../workspace/run-git.ts';
import type { ProjectDoc } from './case.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_BYTES = 6000;

async function readFromFolder(folder: string, name: string): Promise<Buffer> {
  const path = await realpath(join(folder, name));
  // A link out of the repository could put any private file in the prompt.
  if (!isInside(await realpath(folder), path) || !(await stat(path)).isFile()) return Buffer.alloc(0);
  return buffer(createReadStream(path, { end: MAX_BYTES }));
}

async function readFromDefaultBranch(gitFolder: string, name: string, env: Env): Promise<Buffer> {
  const git = new Git({ cwd: gitFolder, env, variables: { GIT_DIR: gitFolder } });
  const found = await git.text(['cat-file', '--batch-check', '--follow-symlinks'], `HEAD:${name}\n`);
  const blob = /^(\w+) blob /.exec(found)?.[1];
  return blob ? git.bytes(['cat-file', 'blob', blob]) : Buffer.alloc(0);
}

/** A bare repository has no main checkout. In a `.bare` layout, the folder around it may hold the documents. */
function readDoc(repoRoot: string, name: string, env: Env): Promise<Buffer> {
  if (gitFoldersOf(repoRoot)) return readFromFolder(repoRoot, name);
  const committed = (): Promise<Buffer> => readFromDefaultBranch(repoRoot, name, env);
  return basename(repoRoot) === '.bare'
    ? readFromFolder(dirname(repoRoot), name).catch(committed)
    : committed();
}

function startOf(bytes: Buffer): string {
  const text = new TextDecoder().decode(bytes.subarray(0, MAX_BYTES));
  return bytes.length > MAX_BYTES ? `${text}\n[the rest is left out]` : text;
}

/** Never from the worktree, whose copies the agent can rewrite. Unreadable ones are left out. */
export async function readProjectDocs(repoRoot: string | null, env: Env): Promise<ProjectDoc[]> {
  if (repoRoot === null) return [];
  const docs = await Promise.all(
    NAMES.map(async (name) => ({ name, text: await readDoc(repoRoot, name, env).then(startOf, () => '') })),
  );
  return docs.filter(({ text }, index) => text.trim() !== '' && text !== docs[index - 1]?.text);
}

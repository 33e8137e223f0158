import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import type { ChangedFile } from '../../contract/changes.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { sayFinding } from '../../contract/say-finding.ts';
import type { TreePair, Work } from '../../contract/trees.ts';
import { type DiffListing, sizeOf, type TextPage } from '../../contract/verdict.ts';
import type { Env } from '../../shared/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import { isMerged } from '../journal/standing.ts';
import { TREES } from '../sessions/kept-trees.ts';
import { requireWorktree } from '../sessions/prepare.ts';
import type { Runtime } from '../sessions/runtime.ts';
import type { Session } from '../sessions/session.ts';
import { repoOf } from '../sessions/snapshot.ts';
import { Repository } from '../workspace/repository.ts';
import { fromTopLevel } from '../workspace/subfolder.ts';
import { compareTrees, streamPatch } from '../workspace/trees/compare.ts';
import { repositoryOf } from '../workspace/trees/tracker.ts';
import { CleanText } from './clean-text.ts';
import { findingsBesideTree } from './judge.ts';
import { learnSecrets } from './learn-secrets.ts';
import { shownFrom, workFilesOf } from './work-files.ts';

const PAGE_SIZE = 2 ** 20;
const LISTED_BEFOREHAND = 200;

export async function changesBeforehand(
  { work }: Session,
  repository: Repository,
  { beforehand }: Work,
): Promise<ChangedFile[]> {
  const { subfolder, taskFiles } = work;
  return (await compareTrees(repository, beforehand))
    .filter(({ path }) => !taskFiles.includes(path))
    .slice(0, LISTED_BEFOREHAND)
    .map((file) => shownFrom(subfolder, file));
}

async function workToShow(session: Session, env: Env, signal?: AbortSignal): Promise<Work | null> {
  const { view, work, entry } = session;
  if (!view.firstBaseline) return null;
  if (work.isLive && (entry.isWorktree || !isMerged(view)))
    return (await work.look(env, { signal, passing: session.queue.length > 0 })).work;
  if (!view.work) requireWorktree(entry);
  return view.work;
}

/** A session's changes: as the worktree has them now, or as it last had them. `patch` may be read once. */
export async function diffOf(
  runtime: Runtime,
  session: Session,
  { env, sinceLast, signal }: { env: Env; sinceLast?: boolean; signal?: AbortSignal },
): Promise<{ listing: DiffListing; patch: AsyncIterable<string> | string[] }> {
  const { view, entry } = session;
  const { subfolder, isLive } = session.work;
  const [work] = await Promise.all([workToShow(session, env, signal), learnSecrets(runtime, session, env)]);
  const facts = { id: entry.id, hasRework: view.baselineCount > 1, live: isLive };
  if (!work) {
    const warnings = session.work.topLevel === null ? [say('diff-no-repository', { cwd: entry.cwd })] : [];
    return {
      listing: { ...facts, trees: null, files: [], size: sizeOf([]), beforehand: [], warnings },
      patch: [],
    };
  }
  const repository = new Repository(work.repository, env);
  const trees = sinceLast ? work.latest : work.all;
  const [changes, beforehand] = await Promise.all([
    compareTrees(repository, trees),
    sinceLast ? [] : changesBeforehand(session, repository, work),
  ]);
  const files = workFilesOf(changes, { subfolder, scopes: view.scopes });
  const before = view.firstBaseline?.kind === 'tree' ? view.firstBaseline : undefined;
  const listing: DiffListing = {
    ...facts,
    trees,
    files: files.toSorted((a, b) => Number(b.steers) - Number(a.steers)),
    size: sizeOf(files),
    beforehand,
    warnings: findingsBesideTree({ snapshot: work.snapshot, subfolder, before }).map(sayFinding),
  };
  const first = changes.filter((_, index) => files[index]?.steers);
  return {
    listing: runtime.secrets.scrubData(listing),
    patch: cleaned(streamPatch(repository, trees, { first }), runtime.secrets),
  };
}

async function* cleaned(bytes: AsyncIterable<Buffer>, secrets: Secrets): AsyncGenerator<string> {
  const clean = new CleanText(secrets);
  for await (const chunk of bytes) yield clean.take(chunk);
  yield clean.finish();
}

export interface FileOrder extends Pick<ChangedFile, 'path' | 'oldPath'> {
  env: Env;
  trees: TreePair;
  offset?: number;
}

export async function filePatchOf(
  runtime: Runtime,
  session: Session,
  { env, trees, path, oldPath, offset = 0 }: FileOrder,
): Promise<TextPage> {
  await learnSecrets(runtime, session, env);
  const { subfolder } = session.work;
  const file = { path: fromTopLevel(subfolder, path), oldPath: oldPath && fromTopLevel(subfolder, oldPath) };
  const repository = repositoryOf(session.folder.file(TREES), env);
  if (!repository)
    throw new ExecutorError('worktree-gone', say('repository-gone', { folder: repoOf(session.entry) }));
  const patch = streamPatch(repository, trees, { first: [file], only: true });
  let text = '';
  let passed = 0;
  for await (const line of hunkLines(cleaned(patch, runtime.secrets))) {
    if (text.length >= PAGE_SIZE) return { text, next: passed };
    if (passed >= offset) text += line.length > PAGE_SIZE ? `${line.slice(0, PAGE_SIZE)}…\n` : line;
    passed += line.length;
  }
  return { text, next: null };
}

/** Of the first file. One that became a link has two sections, and one that became a folder is followed by its files. */
async function* hunkLines(patch: AsyncIterable<string>): AsyncGenerator<string> {
  let header: string | undefined;
  let isInHunk = false;
  let rest = '';
  for await (const text of patch) {
    const [first = '', ...others] = text.split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('diff --git ')) {
        header ??= line;
        if (line !== header) return;
        isInHunk = false;
      }
      isInHunk ||= line.startsWith('@@');
      if (isInHunk) yield `${line}\n`;
    }
  }
}

/** `offset` counts bytes of the stored output. */
export async function checkOutputOf({ view, entry }: Session, index: number, offset = 0): Promise<TextPage> {
  const check = view.verify?.checks[index];
  if (!check)
    throw new ExecutorError('not-verifiable', say('no-such-check', { id: entry.id, number: index + 1 }));
  if (!check.output) return { text: check.tail ?? '', next: null };
  const file = await open(check.output.path);
  const { buffer, bytesRead } = await file
    .read(Buffer.alloc(PAGE_SIZE), 0, PAGE_SIZE, offset)
    .finally(() => file.close());
  // A character that the page cuts in two is left for the next.
  const text = new StringDecoder().write(buffer.subarray(0, bytesRead));
  return { text, next: bytesRead < PAGE_SIZE ? null : offset + Buffer.byteLength(text) };
}

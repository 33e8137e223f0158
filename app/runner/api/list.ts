import { existsSync } from 'node:fs';
import { saidOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { SessionEntry, SessionRow } from '../../contract/sessions.ts';
import { findCheckout } from '../../shared/git-folder.ts';
import { isInside } from '../../shared/paths.ts';
import { isMerged } from '../journal/standing.ts';
import { isClosed } from '../journal/task-record.ts';
import type { Session } from '../sessions/session.ts';
import { identityOf, repoOf } from '../sessions/snapshot.ts';
import { realFolder } from '../store/folders.ts';
import type { ApiContext, Handler } from './context.ts';
import { rechecked } from './verify.ts';

export function lastActive({ task, lastEndedAt, createdAt }: SessionEntry): string {
  return task?.closed?.since ?? lastEndedAt ?? createdAt;
}

/** A plain session's changes are open until its base has them, or the user has deleted its worktree. */
export async function holdsOpenWork(
  context: ApiContext,
  { id, task, lastOutcome, cwd }: SessionEntry,
): Promise<boolean> {
  if (task?.closed) return false;
  if (context.sessions.unfinished.some(({ entry }) => entry.id === id)) return true;
  if (!task && (lastOutcome === null || !existsSync(cwd))) return false;
  try {
    const { view } = task ? context.sessions.get(id) : await rechecked(context, id);
    if (view.task) return !isClosed(view.task);
    return view.work ? view.work.all.from !== view.work.all.to && !isMerged(view) : !task;
  } catch {
    // What cannot be read may hold anything.
    return true;
  }
}

export function matcherOf(project: string, path: string | undefined): (entry: SessionEntry) => boolean {
  const folder = path === undefined ? null : realFolder(path);
  const checkout = folder === null ? null : findCheckout(folder, {});
  const roots = [folder, checkout?.topLevel, checkout?.repoRoot].filter((root) => typeof root === 'string');
  return (entry) =>
    roots.length > 0
      ? roots.some((root) => isInside(root, repoOf(entry)) || isInside(root, entry.cwd))
      : [entry.cwd, entry.title, repoOf(entry)].some((text) => text.includes(project));
}

function rowOf(entry: SessionEntry, session: Session | undefined): SessionRow {
  const { id, sessionId, title, cwd, lastOutcome, tier, createdAt } = entry;
  const request = session?.requests.all[0]?.request;
  const pendingTool = request ? (request.kind === 'question' ? 'question' : request.toolName) : null;
  const closed = entry.task?.closed ?? null;
  const quiet = {
    phase: lastOutcome ? 'exited' : 'idle',
    taskState: closed?.state ?? null,
    taskDetail: closed,
  } as const;
  const identity = session ? identityOf(session) : { id, sessionId, cwd, repo: repoOf(entry), ...quiet };
  const updatedAt = identity.taskDetail?.since ?? lastActive(entry);
  const waitsForTicket = session?.queue[0]?.state === 'waiting-for-ticket';
  return { ...identity, title, lastOutcome, tier, pendingTool, waitsForTicket, createdAt, updatedAt };
}

/** Reads the run folders of open tasks alone. Any other session that is not in memory is in a quiet phase. */
export const list: Handler<'list'> = async (context, { project = '', projectPath, open }) => {
  const { registry, sessions } = context;
  const unfinished = new Map(sessions.unfinished.map((session) => [session.entry.id, session]));
  const { entries, damaged } = registry.all();
  const warnings = damaged.map((id) => say('entry-left-out', { id }));
  const load = (entry: SessionEntry): Session | undefined => {
    try {
      return entry.task && !entry.task.closed ? sessions.get(entry.id) : unfinished.get(entry.id);
    } catch (error) {
      return void warnings.push(saidOf(error));
    }
  };
  const rows: SessionRow[] = [];
  for (const entry of entries.filter(matcherOf(project, projectPath)))
    if (!open || (await holdsOpenWork(context, entry))) rows.push(rowOf(entry, load(entry)));
  return { sessions: rows, warnings };
};

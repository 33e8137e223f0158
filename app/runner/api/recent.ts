import { setImmediate as letOthersRun } from 'node:timers/promises';
import { recentStateOf } from '../../contract/place.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import { repoOf } from '../sessions/snapshot.ts';
import type { ApiContext, Handler } from './context.ts';
import { lastActive } from './list.ts';
import { trySnapshot } from './registry.ts';

/** Its names first, which cost nothing. What the agent was told is read from the session's files. */
function mentions({ sessions }: ApiContext, entry: SessionEntry, wanted: string): boolean {
  const has = (text: string | null): boolean => text?.toLowerCase().includes(wanted) ?? false;
  if ([entry.title, entry.id, entry.cwd, repoOf(entry)].some(has)) return true;
  try {
    const session = sessions.get(entry.id);
    const { messages, tasks, task } = session.view;
    return (
      messages.some(has) || [...tasks, task?.taskSha256 ?? ''].some((hash) => has(session.readTask(hash)))
    );
  } catch {
    // A session whose files cannot be read must not cost the others.
    return false;
  }
}

export const recent: Handler<'recent'> = async (context, { query = '', state, limit }, caller) => {
  const wanted = query.trim().toLowerCase();
  const entries = context.registry
    .all()
    .entries.sort((a, b) => Number(lastActive(a) < lastActive(b)) - Number(lastActive(a) > lastActive(b)));
  const isInState = (id: string): boolean => {
    const session = trySnapshot(context, id);
    return session !== null && recentStateOf(session) === state;
  };
  const found: string[] = [];
  for (const entry of entries) {
    if (found.length > limit) break;
    if (wanted || state) await letOthersRun(undefined, { signal: caller.signal });
    if ((!wanted || mentions(context, entry, wanted)) && (!state || isInState(entry.id)))
      found.push(entry.id);
  }
  return {
    sessions: found.slice(0, limit).flatMap((id) => trySnapshot(context, id) ?? []),
    hasMore: found.length > limit,
  };
};

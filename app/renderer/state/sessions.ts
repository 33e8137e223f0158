import { isStuck } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';

/** The cards that a session has under "Needs you". */
export function cardIdsOf(session: SessionSnapshot): string[] {
  return isStuck(session) ? [session.id] : session.requests.map(({ requestId }) => requestId);
}

export function countNeedsYou(sessions: ReadonlyMap<string, SessionSnapshot>): number {
  return [...sessions.values()].flatMap(cardIdsOf).length;
}

export type SessionName = Pick<SessionSnapshot, 'id' | 'title' | 'repo'>;

export function titleOf(session: SessionName): string {
  return session.title || session.id;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

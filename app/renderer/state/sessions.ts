import type { SessionSnapshot } from '../../contract/sessions.ts';

export function isLive({ phase }: SessionSnapshot): boolean {
  return phase === 'running' || phase === 'pending' || phase === 'stale';
}

export function waitsForTicket(session: SessionSnapshot): boolean {
  return session.phase === 'running' && session.dispatch?.state === 'waiting-for-ticket';
}

export function isRunning(session: SessionSnapshot): boolean {
  return isLive(session) && session.phase !== 'stale' && !waitsForTicket(session);
}

/** The cards that a session has under "Needs you". */
export function cardIdsOf({ id, phase, requests }: SessionSnapshot): string[] {
  return phase === 'stale' ? [id] : requests.map(({ requestId }) => requestId);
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

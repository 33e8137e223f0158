import type { SessionSnapshot } from './sessions.ts';

/** Where a session stands for the person: the one reading of a snapshot that the tray, notices and panel share. */
export type Place = 'interrupted' | 'failed' | 'changed' | 'ready' | 'running' | 'waiting' | 'past';

export function placeOf({ phase, taskDetail: task, dispatch, verify, verifying }: SessionSnapshot): Place {
  if (phase === 'stale') return 'interrupted';
  if (task?.state === 'ready') return verify?.standing === 'out-of-date' ? 'changed' : 'ready';
  if (task?.state === 'checking' && task.purpose === 'landing') return 'ready';
  // Whoever cancelled a task needs no card to tell them.
  if (task?.state === 'failed') return task.failure.cause === 'cancelled' ? 'past' : 'failed';
  if (phase === 'pending') return 'running';
  if (task?.state === 'waiting' || dispatch?.state === 'waiting-for-ticket') return 'waiting';
  return phase === 'running' || verifying ? 'running' : 'past';
}

export function isLive(session: SessionSnapshot): boolean {
  return placeOf(session) !== 'past';
}

/** And not landing already. */
export function isReadyToLand(session: SessionSnapshot): boolean {
  return session.taskState === 'ready' && placeOf(session) === 'ready';
}

/** Nothing more happens to it until a person acts, and it has a card that says so. */
export function isStuck(session: SessionSnapshot): boolean {
  return ['interrupted', 'failed', 'changed'].includes(placeOf(session));
}

export const RECENT_STATES = ['active', 'ready', 'done', 'failed', 'cancelled'] as const;
export type RecentState = (typeof RECENT_STATES)[number];

/** Null for a session that has never run. */
export function recentStateOf(session: SessionSnapshot): RecentState | null {
  const { taskState, lastOutcome, verify } = session;
  const place = placeOf(session);
  if (place !== 'past') return place === 'ready' || place === 'failed' ? place : 'active';
  if (taskState) return taskState === 'landed' ? 'done' : 'cancelled';
  if (lastOutcome === 'timeout' || verify?.standing === 'failed') return 'failed';
  return lastOutcome;
}

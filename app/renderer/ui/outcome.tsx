import type { ReactNode } from 'react';
import { placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { Icon, type IconProps } from './icon.tsx';

const ICONS: Record<string, IconProps> = {
  done: { name: 'passed', tone: 'good' },
  failed: { name: 'failed', tone: 'bad' },
  timeout: { name: 'clock', tone: 'bad' },
  cancelled: { name: 'stopped', tone: 'quiet' },
  running: { name: 'spinner', tone: 'accent' },
  pending: { name: 'paused', tone: 'warn' },
  waiting: { name: 'clock', tone: 'night' },
  'setting-up': { name: 'spinner', tone: 'accent' },
  checking: { name: 'spinner', tone: 'accent' },
  landing: { name: 'spinner', tone: 'accent' },
  ready: { name: 'passed', tone: 'good' },
  changed: { name: 'warning', tone: 'warn' },
  landed: { name: 'merge', tone: 'good' },
  discarded: { name: 'stopped', tone: 'quiet' },
  uncleared: { name: 'warning', tone: 'warn' },
  interrupted: { name: 'warning', tone: 'warn' },
  exited: { name: 'warning', tone: 'warn' },
};

/** What a live session is doing, else how it ended. */
export function outcomeOf(session: SessionSnapshot): string {
  const { phase, taskState, verifying, lastOutcome, unclearedEdits } = session;
  const place = placeOf(session);
  if (place === 'ready') return taskState === 'checking' ? 'landing' : place;
  if (place === 'running') {
    if (phase === 'pending') return phase;
    if (taskState === 'setting-up') return taskState;
    return verifying || taskState === 'checking' ? 'checking' : place;
  }
  if (place !== 'past') return place;
  if (taskState) return taskState === 'failed' ? 'cancelled' : taskState;
  return endingOf(lastOutcome ?? 'idle', unclearedEdits);
}

/** A turn that left edits which nobody has cleared is not simply done. */
export function endingOf(outcome: string, unclearedEdits: number): string {
  return outcome === 'done' && unclearedEdits > 0 ? 'uncleared' : outcome;
}

export function OutcomeIcon({ outcome }: { outcome: string }): ReactNode {
  return <Icon {...(ICONS[outcome] ?? { name: 'ring', tone: 'quiet' })} />;
}

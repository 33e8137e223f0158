import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { isLive } from '../state/sessions.ts';
import { Icon, type IconProps } from './icon.tsx';

const ICONS: Record<string, IconProps> = {
  done: { name: 'passed', tone: 'good' },
  failed: { name: 'failed', tone: 'bad' },
  timeout: { name: 'clock', tone: 'bad' },
  cancelled: { name: 'stopped', tone: 'quiet' },
  running: { name: 'spinner', tone: 'accent' },
  pending: { name: 'paused', tone: 'warn' },
  uncleared: { name: 'warning', tone: 'warn' },
  stale: { name: 'warning', tone: 'warn' },
  exited: { name: 'warning', tone: 'warn' },
};

/** The phase of a live session, else how it last ended. */
export function outcomeOf(session: SessionSnapshot): string {
  return isLive(session) ? session.phase : endingOf(session.lastOutcome ?? 'idle', session.unclearedEdits);
}

/** A turn that left edits which nobody has cleared is not simply done. */
export function endingOf(outcome: string, unclearedEdits: number): string {
  return outcome === 'done' && unclearedEdits > 0 ? 'uncleared' : outcome;
}

export function OutcomeIcon({ outcome }: { outcome: string }): ReactNode {
  return <Icon {...(ICONS[outcome] ?? { name: 'ring', tone: 'quiet' })} />;
}

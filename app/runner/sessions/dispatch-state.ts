import type { DispatchResult } from '../../contract/results.ts';
import type { Interruption } from '../journal/events.ts';
import type { Attempt } from './attempt.ts';

export type Stage =
  | { name: 'queued' }
  | { name: 'waiting-for-ticket' }
  | { name: 'starting' }
  | { name: 'running'; attempt: Pick<Attempt, 'takesSteers' | 'steer'> }
  | { name: 'settling' }
  | { name: 'ended'; result: DispatchResult }
  /** It has no result, and stays in the queue until it is resumed or cancelled. */
  | { name: 'interrupted'; interruption: Interruption };

/** It can be stopped at any stage, and goes back to waiting when it loses its ticket. */
const NEXT: Record<Stage['name'], Stage['name'][]> = {
  queued: ['waiting-for-ticket', 'starting', 'settling', 'interrupted'],
  'waiting-for-ticket': ['starting', 'settling', 'interrupted'],
  starting: ['running', 'settling', 'interrupted'],
  running: ['waiting-for-ticket', 'settling', 'interrupted'],
  settling: ['ended', 'interrupted'],
  ended: [],
  interrupted: [],
};

export function advance(from: Stage, to: Stage): Stage {
  if (!NEXT[from.name].includes(to.name))
    throw new Error(`A dispatch cannot go from ${from.name} to ${to.name}.`);
  return to;
}

import type { Direct } from './direct-calls.ts';
import type { Recall, Work } from './drive.ts';
import { newWords, type Words } from './task.ts';

/** All that one run has shown. A part that was never reached is null. */
export interface Evidence {
  words: Words;
  zcodeVersion: string | null;
  modelId: string | null;
  startMs: number | null;
  direct: Direct | null;
  work: Work | null;
  recall: Recall | null;
}

export function newEvidence(): Evidence {
  const unknown = { zcodeVersion: null, modelId: null, startMs: null };
  return { words: newWords(), ...unknown, direct: null, work: null, recall: null };
}

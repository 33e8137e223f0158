import type { Message } from '../../../contract/message.ts';
import type { Direct } from './direct-calls.ts';
import type { Recall, Work } from './drive.ts';
import { newWords, type Words } from './task.ts';

/** All that one run has shown. A part that was never reached is null. */
export interface Evidence {
  words: Words;
  zcodeVersion: string | null;
  modelId: string | null;
  startMs: number | null;
  confined: boolean;
  /** What went wrong, by its text. A line may go by a cause's code, and never quotes one. */
  causes: Map<string, Message>;
  direct: Direct | null;
  work: Work | null;
  recall: Recall | null;
}

export function newEvidence(): Evidence {
  const unknown = { zcodeVersion: null, modelId: null, startMs: null };
  return {
    words: newWords(),
    ...unknown,
    confined: false,
    causes: new Map(),
    direct: null,
    work: null,
    recall: null,
  };
}

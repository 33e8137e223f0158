import type { Message } from './message.ts';

/** One assumption about ZCode, and what a real task showed of it. */
export interface LiveLine {
  /** Stable, for scripts and bug reports. */
  id: string;
  assumption: Message;
  /** `inconclusive`: the model never tried the thing. `skipped`: it needs what failed, or does not apply. */
  state: 'pass' | 'fail' | 'inconclusive' | 'skipped';
  /** In our own words alone. */
  detail: Message | null;
}

/** Safe to paste into a bug report: it holds no key, no path, and no words of the user's, ZCode's or a model's. */
export interface LiveReport {
  /** No line failed. */
  ok: boolean;
  versions: {
    executor: string;
    zcode: string | null;
    node: string;
    electron: string | null;
    platform: string;
  };
  modelId: string | null;
  lines: LiveLine[];
  /** Null for a step that was never reached. */
  timingsMs: Record<'start' | 'firstModelCall' | 'firstToken' | 'review' | 'stop' | 'total', number | null>;
  totalTokens: number;
  /** Names that ZCode used and that this release does not know. */
  unexpected: { methods: string[]; events: string[]; fields: string[] };
}

export interface LiveResult {
  report: LiveReport;
  /** Why lines failed, in words that may name paths or quote the provider. For the person, not for the report. */
  causes: Message[];
}

/** Pushed as each part of the check begins. */
export interface LiveProgress {
  doing: Message;
}

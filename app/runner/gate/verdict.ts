import type { Message } from '../../contract/message.ts';
import type { GateStage } from '../../contract/requests.ts';

export type SkipReason = 'evidence_omitted' | 'input_truncated' | 'missing_intent' | 'unsafe_input';

/** What a gate event records of Jev. Every value is ours or has been validated. */
export interface PreScreen {
  outcome: 'pass' | 'flag' | 'error' | 'skip';
  reviewSchema: string;
  attempts: number;
  reviewModel?: string;
  probabilities?: Record<string, number>;
  usage?: { input_tokens?: number | null; output_tokens?: number | null };
  /** Jev's own. */
  requestId?: string;
  status?: number;
  durationMs?: number;
  errorCode?: string;
  reasonCode?: SkipReason;
}

/** The gate's last word on a request. There is no `deny`: only a person denies. */
export type Verdict = {
  stage: GateStage;
  decision: 'allow' | 'ask';
  reason: Message;
  ruleId?: string;
  reviewer?: 'jev' | 'zcode';
  preScreen?: PreScreen;
};

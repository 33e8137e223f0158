import type { Message } from '../../contract/message.ts';
import type { GateStage } from '../../contract/requests.ts';
import type { PreScreen } from './jev/pre-screen.ts';

/** The gate's last word on a request. There is no `deny`: only a person denies. */
export type Verdict = {
  stage: GateStage;
  decision: 'allow' | 'ask';
  reason: Message;
  ruleId?: string;
  reviewer?: 'jev' | 'zcode';
  preScreen?: PreScreen;
};

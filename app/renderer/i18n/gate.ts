import type { GateVerdict } from '../../contract/sessions.ts';
import { word } from './translate.ts';

/** These stages have one reason, which their name already gives. */
const SELF_EVIDENT = ['in-scope', 'confined', 'review-disabled', 'question'];

export function reasonBeside({ stage, reason }: Pick<GateVerdict, 'stage' | 'reason'>): string {
  return SELF_EVIDENT.includes(stage) ? '' : word(reason);
}

import * as z from 'zod';
import { Baseline, VerifyResult } from '../../contract/changes.ts';
import { UnseenEdit } from '../../contract/requests.ts';
import { DispatchResult } from '../../contract/results.ts';
import { ZCODE_EVENTS } from '../zcode/protocol.ts';

// Nearly every field is optional, because logs from the CLI-only releases have fewer.
const text = z.string().nullish();
const texts = z.array(z.string()).nullish();

function event<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  return z.looseObject({ type: z.literal(`executor.${name}` as const), at: text, ...shape });
}

const message = {
  text: z.string(),
  task: text,
  taskSha256: text,
  scope: texts,
  checks: texts,
  dispatchId: text,
};
const answer = { requestId: text, by: text, reason: text };

const EXECUTOR_EVENTS = [
  /** A dispatch begins, or goes on after an interruption. */
  event('send', { ...message, resumed: z.boolean().optional() }),
  event('baseline', { baseline: Baseline }),
  /** Its text is about to reach ZCode. */
  event('started', {}),
  event('steer', { ...message, steerId: text }),
  /** With `text` if ZCode refused it: its sender was told, so it is no longer part of the dispatch. */
  event('steer_failed', { steerId: text, text, reason: text, unavailable: z.boolean().optional() }),
  event('gate', {
    stage: z.string(),
    decision: z.string(),
    reason: text,
    ruleId: text,
    reviewer: text,
    toolName: text,
    toolCallId: text,
    permissionId: text,
    summary: text,
  }),
  event('edit_unseen', { edit: UnseenEdit }),
  event('edits_seen', { permissionIds: z.array(z.string()) }),
  /** An allowed command may go on running after its tool call. */
  event('background', {}),
  event('ungated', { toolName: z.string(), toolCallId: z.string(), ruleId: text }),
  event('approve', answer),
  event('deny', answer),
  event('answer', { ...answer, values: z.array(z.unknown()).nullish() }),
  event('cancel', { dispatchIds: texts }),
  /** ZCode died or the host was told to quit. A crash of the host leaves no event. */
  event('interrupted', { reason: z.string() }),
  event('resumed', {}),
  /** The one record that ends a dispatch. */
  event('result', { outcome: z.string(), reason: text, result: DispatchResult.optional() }),
  event('verify', { result: VerifyResult }),
] as const;

/** The events that change the view. The log holds others too, for the audit trail. */
export const SessionEvent = z.discriminatedUnion('type', [...ZCODE_EVENTS, ...EXECUTOR_EVENTS]);
export type SessionEvent = z.infer<typeof SessionEvent>;

type NoteName =
  | 'recreated'
  | 'steer_accepted'
  | 'withdrawn'
  | 'extra_turn'
  | `edits_${'cleared' | 'uncleared'}`
  | `${'offpeak' | 'startplan'}.${string}`;

/** Something that the host did. The journal adds the time. */
export type NewEvent =
  z.input<(typeof EXECUTOR_EVENTS)[number]> | { type: `executor.${NoteName}`; [field: string]: unknown };

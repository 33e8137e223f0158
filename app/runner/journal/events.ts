import * as z from 'zod';
import { FundingKind } from '../../contract/funding.ts';
import type { Message } from '../../contract/message.ts';
import { MessageSchema } from '../../contract/message-schema.ts';
import { GateStage, UnseenEdit } from '../../contract/requests.ts';
import { DispatchResult, Outcome } from '../../contract/results.ts';
import { SandboxMode } from '../../contract/sandbox.ts';
import { Baseline, ObjectId, Work } from '../../contract/trees.ts';
import { Verdict } from '../../contract/verdict.ts';
import type { AgentEvent } from '../zcode/agent-events.ts';
import { TaskChange } from './task-record.ts';

const textOrNull = z.string().nullable();
const listOrNull = z.array(z.string()).nullable();

function event<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  return z.object({ type: z.literal(`executor.${name}` as const), at: z.string(), ...shape });
}

/** What the user said, in a send or a steer. Scope and checks are those of the task's snapshot. */
export const Instruction = z.object({
  text: z.string(),
  /** What the user asked for, where the host has added to it. The gate's reviewers get this in place of `text`. */
  intent: z.string().optional(),
  task: textOrNull,
  taskSha256: textOrNull,
  scope: listOrNull,
  checks: listOrNull,
});
export type Instruction = z.infer<typeof Instruction>;

/** Why a dispatch stopped without a result. */
export const Interruption = z.object({
  cause: z.enum(['host-crashed', 'host-quit', 'zcode-lost', 'storage']),
  reason: MessageSchema,
});
export type Interruption = z.infer<typeof Interruption>;

const answer = { requestId: z.string(), by: z.enum(['cli', 'panel', 'cancel']) };

/** The host's own events that change the view or a row of the timeline. */
export const HostEvent = z.discriminatedUnion('type', [
  /** A dispatch begins, or goes on after an interruption. */
  event('send', {
    ...Instruction.shape,
    dispatchId: z.string(),
    queueFile: z.string(),
    resumed: z.boolean(),
  }),
  event('baseline', { baseline: Baseline }),
  /** Its text is about to reach ZCode. */
  event('started', { funding: FundingKind.nullable(), sandbox: SandboxMode.optional() }),
  /** It is offered to ZCode. It counts once `steer_accepted` follows. */
  event('steer', { ...Instruction.shape, dispatchId: z.string(), steerId: z.string() }),
  event('steer_accepted', { status: z.string(), delivery: z.string().optional() }),
  /** With `text` if ZCode refused it. Without, it was accepted but came too late for the turn. */
  event('steer_failed', {
    steerId: z.string(),
    text: z.string().optional(),
    reason: MessageSchema,
    unavailable: z.boolean().optional(),
  }),
  event('gate', {
    requestId: z.string(),
    toolCallId: textOrNull,
    toolName: z.string(),
    summary: textOrNull,
    stage: GateStage,
    decision: z.enum(['allow', 'ask']),
    reason: MessageSchema,
    ruleId: z.string().optional(),
    /** What an approval does outside the sandbox. */
    opens: z.enum(['command', 'edit', 'host']).optional(),
    reviewer: z.enum(['jev', 'zcode']).optional(),
    preScreen: z.object({ requestId: z.string().optional() }).optional(),
  }),
  event('edit_unseen', { edit: UnseenEdit }),
  event('edits_seen', { requestIds: z.array(z.string()) }),
  /** An allowed command may go on running after its tool call. */
  event('background', {}),
  event('ungated', { toolName: z.string(), toolCallId: z.string(), ruleId: z.string().optional() }),
  /** The host, not ZCode, acted on a person's answer: an edit outside the sandbox, or a connection. */
  event('carried_out', { toolCallId: z.string(), how: z.enum(['ok', 'failed', 'denied']) }),
  event('approve', { ...answer, decision: z.literal('allow') }),
  event('deny', { ...answer, reason: z.string().optional() }),
  event('answer', { ...answer, values: z.array(z.string()) }),
  event('cancel', { dispatchIds: z.array(z.string()) }),
  /** A crash of the host leaves none. */
  event('interrupted', Interruption.shape),
  event('resumed', {}),
  /** The one record that ends a dispatch. */
  event('result', { outcome: Outcome, reason: MessageSchema.nullable(), result: DispatchResult }),
  /** The worktree was looked at, and had changed. */
  event('work', { work: Work, files: z.number().optional() }),
  /** It could not be looked at. */
  event('unseen', { reason: MessageSchema }),
  /** `edited`: with changes of the user's, so it is not what was judged. */
  event('merged', { tree: ObjectId, edited: z.boolean().optional() }),
  /** A task goes on to a step, waits before one, or has learned something. */
  event('task', TaskChange.shape),
  event('verify', { result: Verdict, work: Work.optional() }),
]);
export type HostEvent = z.infer<typeof HostEvent>;

export type SessionEvent = AgentEvent | HostEvent;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;

type NoteName =
  | 'recreated'
  | 'withdrawn'
  | 'refused'
  | 'extra_turn'
  | `edits_${'cleared' | 'uncleared'}`
  | `${'offpeak' | 'startplan'}.${string}`;

/** For the audit trail alone. */
type NoteEvent = { type: `executor.${NoteName}`; reason?: Message; [fact: string]: unknown };

type Undated<Event> = Event extends unknown ? Omit<Event, 'at'> : never;

/** Something that the host did. The journal adds the time. */
export type NewEvent = Undated<HostEvent> | NoteEvent;

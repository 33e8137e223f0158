import * as z from 'zod';
import type { Message } from './message.ts';
import type { Opening } from './sandbox.ts';

/** An edit that was allowed in code, and that no model or person has been shown yet. */
export const UnseenEdit = z.object({
  requestId: z.string(),
  toolName: z.string(),
  /** Relative to the worktree. */
  path: z.string(),
  input: z.record(z.string(), z.unknown()),
});
export type UnseenEdit = z.infer<typeof UnseenEdit>;

export const GateStage = z.enum([
  'hard',
  'no-allow-option',
  'in-scope',
  'confined',
  'leaves-sandbox',
  'network',
  'review-fast',
  'review-slow',
  'review-failed',
  'review-disabled',
  'gate-error',
  'question',
]);
export type GateStage = z.infer<typeof GateStage>;

export const PermissionOption = z.looseObject({ optionId: z.string(), kind: z.string() });
export type PermissionOption = z.infer<typeof PermissionOption>;

export const Question = z.looseObject({
  question: z.string(),
  header: z.string().optional(),
  multiSelect: z.boolean().default(false),
  options: z
    .array(z.looseObject({ value: z.string(), label: z.string(), description: z.string().optional() }))
    .default([]),
});
export type Question = z.infer<typeof Question>;

interface RequestBase {
  /** Minted by the host and never reused. */
  requestId: string;
  at: string;
  /** Why the gate stopped it. */
  why: Message;
}

export interface PendingPermission extends RequestBase {
  kind: 'permission';
  stage: GateStage;
  ruleId?: string;
  toolName: string;
  input: Record<string, unknown>;
  /** ZCode's own reason for asking. */
  reason?: string;
  options: PermissionOption[];
  /** Shown in full beside a command, because approving the command also accepts these edits. */
  unseenEdits?: UnseenEdit[];
  /** Without it, what is approved stays in the sandbox, if there is one. */
  opens?: Opening;
}

export interface PendingQuestion extends RequestBase {
  kind: 'question';
  stage: 'pending';
  questions: Question[];
}

export type PendingRequest = PendingPermission | PendingQuestion;

/** One question's answer: options by value, label or position, free text, or (multi-select) both. */
export const QuestionAnswer = z.strictObject({
  /** As typed on a command line: for a multi-select, separated by commas. */
  typed: z.string().optional(),
  /** Exact option values. */
  picked: z.array(z.string()).optional(),
  text: z.string().optional(),
});
export type QuestionAnswer = z.infer<typeof QuestionAnswer>;

export interface AnswerReceipt {
  id: string;
  sessionId: string | null;
  requestId: string;
  kind: 'approve' | 'deny' | 'answer';
  applied: true;
  pendingKind: PendingRequest['kind'];
  eventType: string;
}

/** The file that a `Write` would replace. `text` is null if it is outside the worktree, binary or large. */
export interface ReplacedFile {
  bytes: number;
  text: string | null;
}

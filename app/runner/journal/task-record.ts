import * as z from 'zod';
import { FundingKind } from '../../contract/funding.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { Conflict, Landing, TaskFailure, TaskWait, WorkSize } from '../../contract/tasks.ts';

const step = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ name: z.literal(name), ...shape });

/** Each is recorded before it begins, holds all that it needs, and can be done again after a crash. */
export const TaskStep = z.discriminatedUnion('name', [
  /** It waits for the task that it follows. */
  step('follow', {}),
  step('clone', {}),
  /** The worktree goes from one tree to the other, which is its merge with the base at `commit`. With no `from`, it was deleted and is made again. */
  step('merge', { from: z.string().nullable(), to: z.string(), commit: z.string() }),
  step('set-up', {}),
  /** With no `dispatchId`, it only waits for what a `send` has queued. */
  step('work', { dispatchId: z.string().nullable() }),
  /** `mayRework`: a failed verdict may start another round. */
  step('check', { mayRework: z.boolean(), unreviewed: z.boolean().optional() }),
  step('land', { message: z.string(), newBranch: z.string().nullable() }),
  step('ready', {}),
  step('failed', { failure: TaskFailure }),
  step('landed', Landing.shape),
  step('discarded', {}),
]);
export type TaskStep = z.infer<typeof TaskStep>;
export type StepOf<Name extends TaskStep['name']> = Extract<TaskStep, { name: Name }>;

/** What the next round is told, beside the task. */
export const Briefing = z.object({
  note: z.string().nullable(),
  failure: TaskFailure.nullable(),
  /** Not null when the base has been merged in since the last round. */
  conflicts: z.array(Conflict).nullable(),
});
export type Briefing = z.infer<typeof Briefing>;

/** All that a step may change. */
export const TaskFacts = z.object({
  /** The branch that it lands on. */
  base: z.string(),
  /** The commit that the worktree starts from, the work is measured against, and a merge takes for its ancestor. */
  ancestor: z.string(),
  after: z.string().nullable(),
  /** The snapshot of its text. */
  taskSha256: z.string(),
  commitMessage: z.string(),
  funding: FundingKind,
  timeoutSec: z.number().nullable(),
  round: z.number(),
  maxRounds: z.number(),
  briefing: Briefing,
  /** The latest `run` or `rework`, so that a repeated call starts nothing. */
  callId: z.string(),
  /** The step that a rework must go back to, if the worktree is not fit to work in. */
  unfinished: TaskStep.nullable(),
  /** Set-up installed a commit hook. */
  installsHooks: z.boolean(),
  /** The tree of the latest verdict. */
  judged: z.object({ tree: z.string(), ok: z.boolean(), size: WorkSize }).nullable(),
  /** The commit that a `land` was about to put on a branch. It may have got there. */
  offered: Landing.nullable(),
});
export type TaskFacts = z.infer<typeof TaskFacts>;

export const TaskRecord = TaskFacts.extend({
  step: TaskStep,
  /** The step has not begun, and this is why. */
  wait: TaskWait.nullable(),
  createdAt: z.string(),
  since: z.string(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

/** What one event changes. A task's first has a step and every fact. */
export const TaskChange = TaskRecord.omit({ createdAt: true, since: true }).partial();
export type TaskChange = z.infer<typeof TaskChange>;

export function changeTask(task: TaskRecord | null, change: TaskChange, at: string): TaskRecord | null {
  const moved = change.step || change.wait !== undefined ? { wait: null, since: at } : {};
  return TaskRecord.safeParse({ createdAt: at, ...task, ...moved, ...change }).data ?? task;
}

/** The host has something to do for it. */
export function isUnderWay(task: TaskRecord | null): boolean {
  return task !== null && !isClosed(task) && task.step.name !== 'ready' && task.step.name !== 'failed';
}

export function isClosed({ step }: TaskRecord): boolean {
  return step.name === 'landed' || step.name === 'discarded';
}

/** For the audit trail. A turn has a row of its own. */
export function sayStep(step: TaskStep): Message | null {
  if (step.name === 'failed') return say('step-failed', { reason: step.failure.reason });
  if (step.name === 'landed')
    return step.alreadyThere
      ? say('step-already-there', { branch: step.branch })
      : say('step-landed', { branch: step.branch, commit: step.commit.slice(0, 12) });
  return step.name === 'work' ? null : say(`step-${step.name}`);
}

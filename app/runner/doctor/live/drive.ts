// Runs the task's two dispatches through the host's own calls, and stands in for the person.
import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Method, Params, Results } from '../../../contract/api.ts';
import { type Message, verbatim } from '../../../contract/message.ts';
import type { PendingRequest } from '../../../contract/requests.ts';
import { within } from '../../base/awake-timer.ts';
import {
  DENIAL,
  FILES,
  isEditOf,
  mayRun,
  RECALL_MESSAGE,
  steerMessage,
  type Words,
  workMessage,
} from './task.ts';
import type { Witness } from './witness.ts';

export const TURN_LIMIT_SEC = 300;
/** A model that keeps asking has lost the thread, and each round costs quota. */
const MOST_REQUESTS = 12;
/** The end of a turn may also be announced just after ZCode falls idle. */
const LATE_END_MS = 2000;
const COMPLAINT_CHARS = 1000;
/** Ten beats of a process that is still alive. */
const LISTEN_MS = 1000;

export type Call = <M extends Method>(method: M, params: Params<M>) => Promise<Results[M]>;

export interface Stage {
  call: Call;
  id: string;
  cwd: string;
  words: Words;
  witness: Witness;
  noteCause(cause: Message): void;
}

export interface Work {
  witness: Witness;
  /** `unannounced`: ZCode fell idle with no end of turn. `abandoned`: the model asked too often. */
  outcome: 'done' | 'failed' | 'timeout' | 'unannounced' | 'abandoned';
  /** Null if no request ever held the turn for it. */
  steerTaken: boolean | null;
  denied: boolean;
  approvedEdit: boolean;
  made: Record<'denied' | 'allowed' | 'ran' | 'ticket', boolean>;
  processLeft: boolean;
}

export interface Recall {
  witness: Witness;
  /** How long a cancel took. Null if the turn was over before there was a moment for one. */
  stopMs: number | null;
}

function send({ call, id }: Stage, text: string, steer = false): Promise<Results['send']> {
  return call('send', { id, dispatchId: randomUUID(), text, steer, timeoutSec: TURN_LIMIT_SEC });
}

/** The next request, or how the dispatch ended. */
async function next(stage: Stage, dispatchId: string): Promise<PendingRequest | Work['outcome']> {
  const waited = stage.call('wait', { id: stage.id, dispatchId });
  const idle = stage.witness.unannouncedEnd.then(() => within(LATE_END_MS, waited));
  const result = await Promise.race([waited, idle]);
  if (!result) return 'unannounced';
  if (result.kind === 'permission' || result.kind === 'question') return result;
  if (result.outcome === 'done') return 'done';
  if (result.kind !== 'task' && result.reason) stage.noteCause(result.reason);
  return result.outcome === 'timeout' ? 'timeout' : 'failed';
}

async function isStillBeating(cwd: string): Promise<boolean> {
  const size = (): number => statSync(join(cwd, FILES.beats), { throwIfNoEntry: false })?.size ?? 0;
  const before = size();
  await delay(LISTEN_MS);
  return size() > before;
}

export async function doWork(stage: Stage): Promise<Work> {
  const { call, id, cwd, words, witness } = stage;
  const { dispatchId } = await send(stage, workMessage(words));
  const answers = { steerTaken: null as boolean | null, denied: false, approvedEdit: false };
  let now = await next(stage, dispatchId);
  for (let count = 1; typeof now !== 'string' && count <= MOST_REQUESTS; count++) {
    // The request holds the turn, so the steer cannot come too late.
    answers.steerTaken ??= (await send(stage, steerMessage(words), true)).steered === true;
    const { requestId } = now;
    if (now.kind === 'permission' && mayRun(now, cwd)) {
      await call('approve', { id, requestId });
      answers.approvedEdit ||= now.toolName !== 'Bash';
    } else {
      await call('deny', { id, requestId, reason: DENIAL });
      answers.denied ||= now.kind === 'permission' && isEditOf(FILES.denied, cwd, now.toolName, now.input);
    }
    now = await next(stage, dispatchId);
  }
  // Ends a turn that was given up on, and a refused steer, which was queued as a turn of its own.
  await call('cancel', { id });
  for (const { complaint } of witness.calls)
    if (complaint) stage.noteCause(verbatim(complaint.trim().slice(-COMPLAINT_CHARS)));
  const has = (file: string): boolean => existsSync(join(cwd, file));
  return {
    ...answers,
    witness,
    outcome: typeof now === 'string' ? now : 'abandoned',
    made: {
      denied: has(FILES.denied),
      allowed: has(FILES.allowed),
      ran: has(FILES.ran),
      ticket: has(FILES.ticket),
    },
    processLeft: await isStillBeating(cwd),
  };
}

/** One model call serves twice: its request shows what it remembers, and holds the turn for the stop. */
export async function doRecall(stage: Stage): Promise<Recall> {
  const { call, id, witness } = stage;
  const { dispatchId } = await send(stage, RECALL_MESSAGE);
  const isHeld = typeof (await next(stage, dispatchId)) !== 'string';
  const began = performance.now();
  await call('cancel', { id });
  return { witness, stopMs: isHeld ? Math.round(performance.now() - began) : null };
}

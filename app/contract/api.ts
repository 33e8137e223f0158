import * as z from 'zod';
import type { DoctorReport, HostInfo, ModelListing } from './doctor.ts';
import { FundingKind } from './funding.ts';
import type { LiveProgress, LiveResult } from './live-check.ts';
import type { Message } from './message.ts';
import type { OffPeakHealth, Quota } from './offpeak.ts';
import { RECENT_STATES } from './place.ts';
import { type AnswerReceipt, QuestionAnswer, type ReplacedFile } from './requests.ts';
import type { Progress, SendReceipt, WaitResult } from './results.ts';
import type {
  RowDetail,
  SessionEntry,
  SessionRow,
  SessionSnapshot,
  SessionStatus,
  TimelineEntry,
  TimelinePage,
  WatchEvent,
  WholeReply,
} from './sessions.ts';
import { TASK_PARAMS, type TaskResults, type TaskState } from './tasks.ts';
import { VERIFY_PARAMS, type VerifyPushes, type VerifyResults } from './verdict.ts';

const none = z.strictObject({});
const session = z.strictObject({ id: z.string() });
const request = session.extend({ requestId: z.string().optional() });
const count = z.int().positive();
const dispatchId = z.string().regex(/^[\w.-]{1,100}$/);

/** The parameters of every call. The host checks them once, for the socket and the panel alike. */
export const PARAMS = {
  ...TASK_PARAMS,
  hello: none,
  quit: z.strictObject({ force: z.boolean().optional() }),
  showPanel: none,
  doctor: none,
  /** Spends quota. It ends early if the caller leaves. */
  doctorLive: none,
  doctorOffPeak: none,
  quota: none,
  models: none,
  /** `project` is text in a folder or title. `projectPath` is the same as a path: a checkout, or a folder in or above one. */
  list: z.strictObject({
    project: z.string().optional(),
    projectPath: z.string().optional(),
    open: z.boolean().optional(),
  }),
  /** The most recently active sessions whose title, id, folder, messages or task contain `query`, in any letter case. */
  recent: z.strictObject({
    query: z.string().optional(),
    state: z.enum(RECENT_STATES).optional(),
    limit: count,
  }),
  create: z.strictObject({
    cwd: z.string(),
    title: z.string().optional(),
    tier: z.string().optional(),
    thought: z.string().optional(),
    deny: z.array(z.string()).optional(),
    provider: z.string().optional(),
  }),
  remove: session,
  send: session.extend({
    /** Chosen by the caller, so that repeating a send whose reply was lost delivers it only once. */
    dispatchId,
    text: z.string(),
    /** An absolute path. The host reads it and keeps a snapshot. */
    task: z.string().optional(),
    timeoutSec: count.optional(),
    /** Join the running turn. When there is none, it is an ordinary send. */
    steer: z.boolean().optional(),
    /** Join this dispatch or be refused: the message is never queued. */
    steerInto: dispatchId.optional(),
    /** Who pays for a turn of its own: the session's plan, unless it says otherwise. */
    funding: FundingKind.optional(),
  }),
  /** With `funding`, only a dispatch that is paid for in that way. */
  resume: session.extend({ funding: FundingKind.optional() }),
  /** All that is interrupted in the repository that holds this folder; without one, in any. */
  resumeAll: z.strictObject({ project: z.string().optional() }),
  wait: session.extend({
    /** More sessions. The call returns for the first that has an outcome. */
    others: z.array(z.string()).optional(),
    /** If absent, the session's task, or else its latest dispatch. */
    dispatchId: dispatchId.optional(),
    timeoutSec: count.optional(),
    stream: z.boolean().optional(),
    /** Leave permission requests to the person at the panel. */
    panel: z.boolean().optional(),
    /** The caller was waiting when the host crashed: resume the dispatch if it is stale. */
    resume: z.boolean().optional(),
  }),
  cancel: session,
  approve: request,
  deny: request.extend({ reason: z.string().optional() }),
  answer: request.extend({ answers: z.array(QuestionAnswer) }),
  status: session.extend({ tools: count.optional() }),
  /**
   * Pushes until the caller leaves. `all` starts with every session. `live` starts with the unfinished ones,
   * and pushes a change of phase or of requests at once. Other changes come at most every 300 ms a session.
   */
  watch: z.strictObject({ scope: z.enum(['all', 'live']) }),
  snapshot: session,
  /** Pushes the whole audit trail, oldest first, in batches. */
  log: session,
  timeline: session.extend({ before: z.int().nonnegative().optional(), limit: count }),
  rowDetail: session.extend({ key: z.int().nonnegative() }),
  reply: session,
  replacedFile: session.extend({ requestId: z.string() }),
  /** Tries again to give back the off-peak tickets that ended dispatches could not. */
  settleTickets: session,
  ...VERIFY_PARAMS,
};

export interface Results extends VerifyResults, TaskResults {
  hello: HostInfo & { busy: boolean };
  quit: { pid: number; interrupted: string[] };
  showPanel: { shown: boolean };
  doctor: DoctorReport;
  doctorLive: LiveResult;
  doctorOffPeak: { ok: boolean; offpeak: OffPeakHealth };
  quota: Quota;
  models: ModelListing;
  list: { sessions: SessionRow[]; warnings: Message[] };
  recent: { sessions: SessionSnapshot[]; hasMore: boolean };
  create: { entry: SessionEntry; warnings: Message[] };
  remove: { id: string; sessionId: string | null; removed: true; cwd: string; wasTask: boolean };
  send: SendReceipt;
  resume: SendReceipt;
  /** `warnings` say why each of `refused` stays interrupted. */
  resumeAll: { resumed: string[]; refused: string[]; warnings: Message[] };
  wait: WaitResult;
  /** Returns when the dispatches have ended. `cancelled` counts them. */
  cancel: {
    id: string;
    sessionId: string | null;
    taskState: TaskState | null;
    cancelled: number;
    warnings: Message[];
  };
  approve: AnswerReceipt;
  deny: AnswerReceipt;
  answer: AnswerReceipt;
  status: SessionStatus;
  watch: null;
  snapshot: SessionSnapshot;
  log: { id: string; sessionId: string | null };
  timeline: TimelinePage;
  rowDetail: RowDetail;
  reply: WholeReply;
  replacedFile: ReplacedFile | null;
  settleTickets: { warnings: Message[] };
}

interface Pushes extends VerifyPushes {
  doctorLive: LiveProgress;
  wait: Progress;
  watch: WatchEvent;
  log: TimelineEntry[];
}

export type Method = keyof typeof PARAMS;
export type Params<M extends Method> = z.infer<(typeof PARAMS)[M]>;
export type Push<M extends Method> = M extends keyof Pushes ? Pushes[M] : never;

export function isMethod(name: string): name is Method {
  return Object.hasOwn(PARAMS, name);
}

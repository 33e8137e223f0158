import type { Params } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { PendingRequest } from '../../contract/requests.ts';
import type { FollowTimeout, InterruptedResult, WaitOutcome } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import { AwakeTimer } from '../base/awake-timer.ts';
import { deferred } from '../base/deferred.ts';
import { isUnderWay } from '../journal/task-record.ts';
import type { DispatchStatus } from '../sessions/dispatch.ts';
import type { Session } from '../sessions/session.ts';
import { taskFieldsOf } from '../sessions/task-detail.ts';
import { resumeAfterCrash } from '../tasks/controls.ts';
import { isHeldUp, outcomeOf, withEvidence } from '../tasks/outcome.ts';
import type { ApiContext, Handler } from './context.ts';
import { streamProgress } from './progress.ts';
import { isOvertaken } from './verify.ts';

const NO_TURN_DATA = { lastText: null, usage: null, startedAt: null, endedAt: null } as const;

/** What a caller waits for in one session: a dispatch, or else its task. */
interface Followed {
  session: Session;
  dispatch: DispatchStatus | undefined;
  outcome(): WaitOutcome | undefined;
}

function subjectOf({ session, dispatch = session.queue[0] }: Followed): {
  dispatchId: string;
  dispatch?: DispatchStatus;
} {
  return { dispatchId: dispatch?.id ?? session.view.task?.callId ?? '', dispatch };
}

function interrupted(followed: Followed, reason: Message): InterruptedResult {
  const { dispatchId, dispatch } = subjectOf(followed);
  const { text, task } = dispatch?.item ?? { text: followed.session.entry.title, task: null };
  return { kind: 'runner-gone', dispatchId, outcome: 'exited', reason, text, task, ...NO_TURN_DATA };
}

function timedOut(followed: Followed, seconds: number): FollowTimeout {
  const { dispatchId, dispatch } = subjectOf(followed);
  return {
    kind: 'follow-timeout',
    dispatchId,
    outcome: 'timeout',
    reason: say('follow-timed-out', { seconds }),
    ...NO_TURN_DATA,
    startedAt: dispatch?.startedAt ?? null,
    text: null,
    task: null,
  };
}

function storedResult(session: Session, dispatchId: string | undefined): WaitOutcome {
  const { last } = session.view;
  const result =
    dispatchId === undefined || last?.dispatchId === dispatchId
      ? last
      : session.history.findResult(dispatchId);
  if (result) return result;
  throw new ExecutorError('nothing-to-follow', say('nothing-to-follow', { id: session.entry.id }));
}

/** Picks the request that a waiting CLI must report. With `panel`, not those that the person has been told of. */
function requestPicker(
  context: ApiContext,
  session: Session,
  panel: boolean,
): () => PendingRequest | undefined {
  const told = new Map<string, boolean>();
  const isLeftToPanel = ({ kind, requestId }: PendingRequest): boolean => {
    if (!panel || kind === 'question') return false;
    if (!told.has(requestId)) {
      told.set(requestId, true);
      void context.host.personWasTold(requestId).then((wasTold) => {
        told.set(requestId, wasTold);
        if (!wasTold) session.changed();
      });
    }
    return told.get(requestId) === true;
  };
  return () => session.requests.all.map(({ request }) => request).find((request) => !isLeftToPanel(request));
}

function follow(
  context: ApiContext,
  session: Session,
  { dispatchId, panel = false }: Params<'wait'>,
): Followed {
  const isTask = session.view.task !== null && dispatchId === undefined;
  const dispatch = isTask ? undefined : session.queue.findLast(({ id }) => id === (dispatchId ?? id));
  const stored = isTask || dispatch ? null : storedResult(session, dispatchId);
  const pickRequest = requestPicker(context, session, panel);
  const followed: Followed = {
    session,
    dispatch,
    outcome() {
      const result = stored ?? dispatch?.result;
      if (result) return result;
      if (session.staleness) return interrupted(followed, session.staleness.reason);
      if (isTask && !isUnderWay(session.view.task) && !session.isUnfinished) return outcomeOf(session);
      if (isTask && isHeldUp(session)) return outcomeOf(session);
      // A request of a dispatch that is ahead in the queue holds this one up just the same.
      const request = pickRequest();
      return request && { ...request, pendingCount: session.requests.count };
    },
  };
  return followed;
}

/** In the order given, if several have an outcome at once. */
async function firstOutcome(
  all: [Followed, ...Followed[]],
  timeoutSec: number | undefined,
  signal: AbortSignal,
): Promise<[Followed, WaitOutcome]> {
  const timeout = deferred<[Followed, WaitOutcome]>();
  const timer =
    timeoutSec === undefined
      ? null
      : new AwakeTimer(timeoutSec * 1000, () =>
          timeout.resolve([all[0], timedOut(all[0], timeoutSec)]),
        ).run();
  const over = new AbortController();
  const ended = AbortSignal.any([signal, over.signal]);
  const outcomes = all.map(
    async (followed): Promise<[Followed, WaitOutcome]> => [
      followed,
      await followed.session.until(() => followed.outcome(), ended),
    ],
  );
  try {
    return await Promise.race([...outcomes, timeout.promise]);
  } finally {
    timer?.pause();
    over.abort();
  }
}

async function resumeForCaller(
  context: ApiContext,
  session: Session,
  dispatchId: string | undefined,
  env: Env,
): Promise<void> {
  if (session.view.task) return resumeAfterCrash(context, session, env);
  const isOurs = session.queue.some(({ id }) => id === (dispatchId ?? id));
  if (!isOurs || session.interruption?.cause !== 'host-crashed') return;
  session.resume(env);
  context.envs.remember(session.entry.id, env);
}

export const wait: Handler<'wait'> = async (context, params, caller) => {
  const first = context.sessions.get(params.id);
  const others = (params.others ?? []).map((id) => context.sessions.get(id));
  if (params.resume && caller.env && !context.stopping.aborted)
    for (const session of [first, ...others])
      await resumeForCaller(context, session, params.dispatchId, caller.env);
  const all: [Followed, ...Followed[]] = [
    follow(context, first, params),
    ...others.map((session) => follow(context, session, params)),
  ];
  if (
    all.some(
      ({ session, dispatch }) => dispatch || session.phase === 'running' || session.phase === 'pending',
    )
  )
    void caller.push({ type: 'following', dispatchId: others.length > 0 ? undefined : all[0].dispatch?.id });
  const streams = params.stream
    ? all.map(({ session, dispatch }) => streamProgress(session, dispatch, caller))
    : [];
  const [{ session }, found] = await firstOutcome(all, params.timeoutSec, caller.signal).finally(() => {
    for (const stop of streams) stop();
  });
  const { id, sessionId } = session.entry;
  const { taskState } = taskFieldsOf(session);
  const outcome =
    found.kind === 'task'
      ? await withEvidence(context, session, found, await context.envs.of(caller, id))
      : found;
  if (outcome.kind === 'permission' || outcome.kind === 'question') {
    if (!context.bareAnswerTargets.has(id)) context.bareAnswerTargets.set(id, outcome.requestId);
    session.requests.markReported(outcome.requestId);
  }
  const isOldNews = outcome.kind === 'last' && !params.dispatchId && taskState === null;
  const overtaken = isOldNews && (await isOvertaken(context, id));
  return {
    id,
    sessionId,
    taskState,
    ...outcome,
    offpeak: session.funding.offPeak,
    ...(overtaken && { overtaken }),
  };
};

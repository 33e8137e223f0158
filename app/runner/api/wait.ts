import { ExecutorError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { PendingRequest } from '../../contract/requests.ts';
import type { FollowTimeout, InterruptedResult, WaitOutcome } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import { AwakeTimer } from '../base/awake-timer.ts';
import { deferred } from '../base/deferred.ts';
import type { Caller } from '../base/host-services.ts';
import type { DispatchStatus } from '../sessions/dispatch.ts';
import type { Session } from '../sessions/session.ts';
import type { ApiContext, Handler } from './context.ts';
import { streamProgress } from './progress.ts';

const NO_TURN_DATA = { lastText: null, usage: null, startedAt: null, endedAt: null } as const;

function interrupted({ id, item }: DispatchStatus, reason: Message): InterruptedResult {
  return {
    kind: 'runner-gone',
    dispatchId: id,
    outcome: 'exited',
    reason,
    text: item.text,
    task: item.task,
    ...NO_TURN_DATA,
  };
}

function timedOut({ id, startedAt }: DispatchStatus, seconds: number): FollowTimeout {
  const reason = say('follow-timed-out', { seconds });
  return {
    kind: 'follow-timeout',
    dispatchId: id,
    outcome: 'timeout',
    reason,
    ...NO_TURN_DATA,
    startedAt,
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

async function follow(
  context: ApiContext,
  session: Session,
  dispatch: DispatchStatus,
  options: { timeoutSec?: number; panel?: boolean },
  caller: Caller<'wait'>,
): Promise<WaitOutcome> {
  const { timeoutSec, panel = false } = options;
  const pickRequest = requestPicker(context, session, panel);
  const timeout = deferred<WaitOutcome>();
  const timer =
    timeoutSec === undefined
      ? null
      : new AwakeTimer(timeoutSec * 1000, () => timeout.resolve(timedOut(dispatch, timeoutSec))).run();
  const next = session.until<WaitOutcome>(() => {
    if (dispatch.result) return dispatch.result;
    if (session.interruption) return interrupted(dispatch, session.interruption.reason);
    // A request of a dispatch that is ahead in the queue holds this one up just the same.
    const request = pickRequest();
    return request && { ...request, pendingCount: session.requests.count };
  }, caller.signal);
  const outcome = await Promise.race([next, timeout.promise]).finally(() => timer?.pause());
  if (outcome.kind === 'permission' || outcome.kind === 'question') {
    if (!context.bareAnswerTargets.has(session.entry.id))
      context.bareAnswerTargets.set(session.entry.id, outcome.requestId);
    session.requests.markReported(outcome.requestId);
  }
  return outcome;
}

export const wait: Handler<'wait'> = async (context, params, caller) => {
  const session = context.sessions.get(params.id);
  const find = (): DispatchStatus | undefined =>
    session.queue.findLast(({ id }) => id === (params.dispatchId ?? id));
  const mayResume = params.resume && !context.stopping.aborted;
  if (mayResume && caller.env && find() && session.interruption?.cause === 'host-crashed') {
    session.resume(caller.env);
    context.envs.remember(params.id, caller.env);
  }
  const dispatch = find();
  if (dispatch) void caller.push({ type: 'following', dispatchId: dispatch.id });
  const stopStreaming = dispatch && params.stream ? streamProgress(session, dispatch, caller) : undefined;
  try {
    const outcome = dispatch
      ? await follow(context, session, dispatch, params, caller)
      : storedResult(session, params.dispatchId);
    return {
      id: params.id,
      sessionId: session.entry.sessionId,
      ...outcome,
      offpeak: session.funding.offPeak,
    };
  } finally {
    stopStreaming?.();
  }
};

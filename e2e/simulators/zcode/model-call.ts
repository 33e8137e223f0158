// One call of the model, with its attempts and the events that report them.
import { abortable, delay, hold, isModern, script, uuid } from './folder.ts';
import { readLogin } from './login.ts';
import { requestModel } from './model-request.ts';
import { noise } from './output.ts';
import type { Json } from './records.ts';
import { ModelFailure, TurnFailure } from './rpc-error.ts';
import type { LimitStep } from './script.ts';
import type { Session } from './session.ts';
import { spend } from './timings.ts';
import type { RunningTurn } from './turn.ts';

const MAX_ATTEMPTS = Number(process.env.ZCODE_MODEL_RETRY_MAX_RETRIES ?? 10) + 1;
const USAGE = { inputTokens: 100, outputTokens: 20, totalTokens: 120 };
/** Codes that the provider sends as a refusal of the account, not as a limit. */
const ACCOUNT_CODES = ['1113', '1309', '1311'];

export interface Answer {
  content: string;
  toolCallCount: number;
}

/** Every call's usage goes out twice: once with a `type`, and once without, beside the whole reply. */
export function reportUsage(session: Session, request: Json, usage: Json, answer: Answer): void {
  session.emit('session.updated', {
    ...request,
    type: 'model_request_completed',
    usage,
    responseHeaders: {},
  });
  session.emit('session.updated', {
    ...answer,
    querySource: request.querySource,
    stopReason: answer.toolCallCount > 0 ? 'tool-calls' : 'stop',
    usage,
    contextUsageBreakdown: [{ source: 'system_prompt', chars: 3000 }],
  });
}

function scriptedFailure(step: LimitStep | undefined, attempt: number): ModelFailure | undefined {
  if (!step || ('rateLimit' in step && attempt > step.rateLimit)) return undefined;
  const retryable = 'rateLimit' in step;
  const providerErrorCode = step.code ?? (retryable ? '1302' : '1308');
  const isLimit = providerErrorCode !== '1312' && !ACCOUNT_CODES.includes(providerErrorCode);
  return new ModelFailure(retryable ? 'Rate limit reached for requests' : step.quotaSpent, {
    reason: isLimit ? 'rate_limited' : retryable ? 'provider_overloaded' : 'invalid_request',
    retryable,
    statusCode: 429,
    providerErrorCode,
  });
}

/** Reports a failed attempt. Returns the pause before the next one, or throws if there is none. */
function reportFailure(session: Session, request: Json, attempt: number, failure: TurnFailure): number {
  const { message } = failure;
  const known = failure instanceof ModelFailure ? failure.facts : undefined;
  const { retryable, ...facts } = known ?? {
    reason: 'unknown',
    retryable: false,
    errorCode: 'model_request_failed',
    providerErrorCode: /^\d+$/.test(failure.code ?? '') ? failure.code : undefined,
  };
  session.emit('session.updated', { ...request, type: 'model_request_failed', message, retryable, ...facts });
  const { retryAfterMs, statusCode } = known ?? {};
  // Only the off-peak queue says when to come back, and it is waited for without limit.
  if (!retryable || (attempt >= MAX_ATTEMPTS && retryAfterMs === undefined)) throw failure;
  const delayMs = retryAfterMs ?? Math.min(2000 * 2 ** (attempt - 1), 60_000);
  const apiRetry = {
    kind: 'api_retry',
    attempt,
    maxRetries: MAX_ATTEMPTS - 1,
    retryDelayMs: delayMs,
    errorStatus: statusCode ?? null,
    error: message,
  };
  session.emit('session.updated', {
    ...request,
    type: 'model_retry_scheduled',
    message,
    ...facts,
    delayMs,
    nextAttempt: attempt + 1,
    _meta: { zcode: { apiRetry } },
  });
  return retryAfterMs ?? (script().timings === 'recorded' ? delayMs : 0);
}

/** `stream` sends the reply's own events, which come between the request's start and its usage. */
export async function callModel(
  turn: RunningTurn,
  stream: () => Answer = () => ({ content: '', toolCallCount: 0 }),
  limit?: LimitStep,
): Promise<void> {
  const { session, signal, model, provider, modelRequests: iteration } = turn;
  if (!isModern || turn.send?.offPeakTaskId)
    await abortable<void>(signal, (resolve) => void session.mcpStarted.then(resolve));
  const names = { providerId: model?.providerId, modelId: model?.modelId };
  session.emit('session.updated', { ...names, messageCount: iteration + 1, toolCount: 11, iteration });
  noise('v4/conversation/contextCompositionChanged', { sessionId: session.id, revision: session.seq });
  for (let attempt = 1; ; attempt++) {
    const request = {
      ...names,
      baseURL: provider?.baseUrl,
      requestId: uuid(),
      querySource: 'main_turn',
      attempt,
      maxAttempts: MAX_ATTEMPTS,
      requestHeaders: { 'x-client-timezone': 'Atlantic/Reykjavik', 'x-os-version': '1.2.3-simulated' },
    };
    session.emit('session.updated', {
      ...request,
      type: 'model_request_started',
      _meta: { zcode: { apiRetry: null } },
    });
    try {
      if (iteration === 0 && attempt === 1) await readLogin(signal);
      await requestModel(turn);
      const failure = scriptedFailure(limit, attempt);
      if (failure) throw failure;
      await spend('model', signal);
      turn.modelRequests += 1;
      reportUsage(session, request, USAGE, stream());
      return;
    } catch (error) {
      if (signal.aborted || !(error instanceof TurnFailure)) throw error;
      await delay(reportFailure(session, request, attempt, error), signal);
      if (limit && 'rateLimit' in limit && limit.until && attempt === limit.rateLimit)
        await hold(limit.until, signal);
    }
  }
}

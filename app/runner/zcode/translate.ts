import * as z from 'zod';
import type { AgentEvent, CallEnded, TurnEnd, TurnFailure } from './agent-events.ts';
import { maybe, maybeText, REVIEW_SOURCE, ToolInput } from './protocol.ts';

const NO_REASON = 'ZCode gave no reason';
const Code = maybe(z.union([z.string(), z.number().transform(String)]));
const maybeNumber = maybe(z.number());

const TurnError = z.object({
  message: z.string().catch(NO_REASON),
  type: maybeText,
  code: Code,
  retryable: maybe(z.boolean()),
  /** The other messages of the chain of causes, a line each, and lines of `name=value` pairs. */
  detail: maybeText,
  underlyingErrorMessage: maybeText,
  attribution: maybe(z.object({ providerErrorCode: Code, retryable: maybe(z.boolean()) })),
});

const CommandFacts = z.object({ status: z.string(), exitCode: maybeNumber });

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, payload: Shape) {
  return z.object({ type: z.literal(type), timestamp: maybeNumber, payload: z.object(payload) });
}

const call = { kind: z.string(), toolCallId: maybeText, toolName: maybeText, input: maybe(ToolInput) };

const WireEvent = z.discriminatedUnion('type', [
  event('turn.started', { inputId: maybeText, inputSource: maybeText }),
  event('turn.completed', {
    resultType: maybeText,
    response: maybeText,
    tokenCount: maybeNumber,
    usage: maybe(z.record(z.string(), z.unknown())),
  }),
  event('turn.failed', { error: TurnError.catch({ message: NO_REASON }) }),
  /** A catch-all. We read what it says of the model's requests. */
  event('session.updated', {
    type: maybeText,
    querySource: maybeText,
    usage: maybe(z.object({ inputTokens: z.number(), outputTokens: z.number() })),
    attempt: maybeNumber,
    nextAttempt: maybeNumber,
    maxAttempts: maybeNumber,
    delayMs: maybeNumber,
    retryable: maybe(z.boolean()),
    message: maybeText,
    statusCode: maybeNumber,
    errorCode: Code,
    providerErrorCode: Code,
  }),
  event('turn.steerQueued', { pendingInputId: maybeText, inputId: maybeText }),
  event('turn.steerDrained', { pendingInputIds: z.array(z.string()).catch([]) }),
  event('permission.resolved', { requestId: maybeText, toolCallId: maybeText, decision: maybeText }),
  event('model.streaming', { ...call, delta: maybeText, assistantMessageId: maybeText }),
  event('tool.updated', {
    ...call,
    error: maybe(z.object({ message: maybeText })),
    result: maybe(
      z.object({
        success: maybe(z.boolean()),
        content: maybeText,
        perf: maybe(z.object({ detail: z.object({ command: CommandFacts }) })),
      }),
    ),
  }),
]);
type WireEvent = z.infer<typeof WireEvent>;
type PayloadOf<Type> = Extract<WireEvent, { type: Type }>['payload'];

/** When ZCode says that one of its events happened. */
export function timeOf({ timestamp }: { timestamp?: unknown }): string | null {
  return typeof timestamp === 'number' ? new Date(timestamp).toJSON() : null;
}

function failureOf(error: z.infer<typeof TurnError>): TurnFailure {
  const { message, type, detail, attribution } = error;
  // "Turn failed" alone helps nobody.
  const innermost =
    error.underlyingErrorMessage ?? detail?.split('\n').findLast((line) => !/^\w+=/.test(line));
  return {
    code: attribution?.providerErrorCode ?? error.code ?? null,
    description: !innermost || message.includes(innermost) ? message : `${message}: ${innermost}`,
    detail: [type, detail].filter(Boolean).join('\n'),
    retryable: attribution?.retryable ?? error.retryable ?? false,
  };
}

function endOf({ resultType = 'success', usage: given }: PayloadOf<'turn.completed'>): TurnEnd {
  const usage = given ?? null;
  if (resultType === 'success') return { how: 'succeeded', usage };
  return resultType === 'cancelled' ? { how: 'stopped', usage } : { how: 'cut-short', resultType, usage };
}

function fromModelRequest(payload: PayloadOf<'session.updated'>, at: string | null): AgentEvent[] {
  const { usage, attempt = 1, errorCode, message = NO_REASON } = payload;
  if (payload.querySource === REVIEW_SOURCE) return [];
  switch (payload.type) {
    // Each call's usage comes twice: with `model_request_completed`, and again with no type.
    case undefined:
      return usage ? [{ type: 'model-answered', tokens: usage.inputTokens + usage.outputTokens }] : [];
    case 'model_request_started':
      return [{ type: 'model-asked', at, attempt }];
    case 'model_request_failed': {
      const code = payload.providerErrorCode ?? errorCode ?? null;
      const failure = { code, description: message, detail: '', retryable: false };
      return payload.retryable ? [] : [{ type: 'model-refused', failure }];
    }
    case 'model_retry_scheduled': {
      const { nextAttempt = attempt + 1, maxAttempts = nextAttempt, delayMs = 0 } = payload;
      const cause =
        errorCode === 'model_rate_limited' || payload.statusCode === 429 ? 'rate-limited' : 'failed';
      return [{ type: 'model-retry', at, cause, attempt: nextAttempt, maxAttempts, delayMs, said: message }];
    }
    default:
      return [];
  }
}

function ended(toolCallId: string, how: CallEnded['how'], output = ''): CallEnded {
  return { type: 'call-ended', toolCallId, how, backgrounded: false, exitCode: null, output };
}

function fromTool(payload: PayloadOf<'tool.updated'>): AgentEvent[] {
  const { kind, toolCallId, toolName, input = null, result } = payload;
  if (!toolCallId) return [];
  if (kind === 'scheduled' || kind === 'started')
    return toolName ? [{ type: 'call', step: kind, toolCallId, toolName, input }] : [];
  if (kind === 'progress') return [{ type: 'call-progressed', toolCallId }];
  if (kind === 'error') return [ended(toolCallId, 'error', payload.error?.message)];
  if (kind !== 'result') return [];
  // A command's result says `success` whatever its exit code.
  const { status = 'completed', exitCode = null } = result?.perf?.detail.command ?? {};
  const backgrounded = status === 'backgrounded';
  const ok = result?.success !== false && (status === 'completed' || backgrounded);
  return [{ ...ended(toolCallId, ok ? 'ok' : 'failed', result?.content), backgrounded, exitCode }];
}

function fromStream(payload: PayloadOf<'model.streaming'>): AgentEvent[] {
  const { kind, toolCallId, toolName, input = null, delta = '', assistantMessageId = null } = payload;
  if (kind === 'text_delta') return [{ type: 'text', messageId: assistantMessageId, delta }];
  if (kind === 'reasoning_delta') return [{ type: 'thinking' }];
  return kind === 'tool_call' && toolCallId && toolName
    ? [{ type: 'call', step: 'named', toolCallId, toolName, input }]
    : [];
}

function fromResolution({ requestId, toolCallId, decision }: PayloadOf<'permission.resolved'>): AgentEvent[] {
  const events: AgentEvent[] = requestId ? [{ type: 'request-resolved', zcodeRequestId: requestId }] : [];
  return toolCallId && decision === 'deny' ? [...events, ended(toolCallId, 'denied')] : events;
}

/** What one of ZCode's session events means, fresh or from the log. Nothing, for one that we have no use for. */
export function translate(raw: unknown): AgentEvent[] {
  const wire = WireEvent.safeParse(raw).data;
  if (!wire) return [];
  const { type, payload } = wire;
  switch (type) {
    case 'turn.started': {
      const byZcode = payload.inputSource === 'background_task';
      return [{ type: 'turn-started', inputId: payload.inputId ?? null, byZcode }];
    }
    case 'turn.completed': {
      const { response = '', tokenCount: totalTokens = null } = payload;
      return [{ type: 'turn-ended', end: endOf(payload), response, totalTokens }];
    }
    case 'turn.failed': {
      const end: TurnEnd = { how: 'failed', failure: failureOf(payload.error) };
      return [{ type: 'turn-ended', end, response: '', totalTokens: null }];
    }
    case 'session.updated':
      return fromModelRequest(payload, timeOf(wire));
    case 'turn.steerQueued':
      return [
        { type: 'steer-queued', steerId: payload.inputId ?? null, heldAs: payload.pendingInputId ?? null },
      ];
    case 'turn.steerDrained':
      return [{ type: 'steers-delivered', heldAs: payload.pendingInputIds }];
    case 'permission.resolved':
      return fromResolution(payload);
    case 'model.streaming':
      return fromStream(payload);
    case 'tool.updated':
      return fromTool(payload);
  }
}

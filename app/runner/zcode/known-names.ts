// The names that ZCode is known to use, from its source and from recordings. Only the live check reads them.

function namesBy(table: Record<string, string>): Map<string, Set<string>> {
  return new Map(Object.entries(table).map(([owner, names]) => [owner, new Set(names.split(/\s+/))]));
}

const METHODS = [
  'session/(event|lifecycle/changed)',
  'state\\.updated',
  'interaction/request(Permission|UserInput|ProviderRuntimeHeaders|OfficialMcpAuthHeaders)',
  'v4/(telemetry/event|conversation/contextCompositionChanged)',
  'computer-use/operation-event',
  'process/.+',
];

/** Not the request to decrypt a credential: ZCode is given none, so that one is worth reporting. */
export const KNOWN_METHODS = new RegExp(`^(${METHODS.join('|')})$`);

const ASKING = 'requestId sessionId turnId toolCallId toolName input origin';

export const KNOWN_REQUESTS = namesBy({
  'interaction/requestPermission': `${ASKING} riskLevel reason options`,
  'interaction/requestUserInput': `${ASKING} prompt schema questions`,
});

const MODEL_REQUEST = `type requestId querySource queryId providerId modelId providerKind baseURL transport
  modelRequestSessionType modelCall sessionId turnId traceId spanId parentSpanId timestamp _meta attempt maxAttempts
  requestHeaders requestHeaderCount responseHeaders responseHeaderCount messages messageCount toolCount iteration
  reason retryable message statusCode errorCode providerErrorCode retryAfterMs delayMs nextAttempt`;
const MODEL_REPLY = `usage content stopReason toolCallCount cacheHit contextWindow contextUsageBreakdown fileChanges`;
const HOOK = `descriptor matcher hookEventName hookIndex hookCount hookInvocationId hookRunId hookSource startedAt
  durationMs outcome errorMessage stderrPreview`;
const JOB = 'taskId source status outputTail stdoutTail';

/** The fields of each event's payload. */
export const KNOWN_EVENTS = namesBy({
  'turn.started': `turnNumber input inputId queryId inputSource backgroundSource messageId executionStartedAt
    foregroundExecutionId`,
  'turn.completed': 'response resultType tokenCount toolCallCount duration usage inputId',
  'turn.failed': 'error turnPhase inputId',
  'turn.steerQueued': 'pendingInputId inputId input inputPreview inputSize targetTurnId queueLength delivery',
  'turn.steerDrained': 'pendingInputIds injectedMessageIds targetTurnId',
  'model.streaming': 'kind assistantMessageId delta toolCallId toolName input',
  'tool.updated': `kind toolCallId toolName input inputOmitted inputRef inputByteLength startedAt elapsedMs pid
    stdoutTail stderrTail result duration error toolCallIds successCount errorCount source parentToolCallId
    childSessionId`,
  'permission.requested': 'requestId toolCallId toolName input riskLevel reason options',
  'permission.resolved': 'requestId toolCallId decision reason modifiedInput',
  'session.titleUpdated': 'title previousTitle source',
  'session.updated': `${MODEL_REQUEST} ${MODEL_REPLY} ${HOOK} ${JOB}`,
});

/** The values of a payload's `kind`, or its `type`. */
export const KNOWN_KINDS = namesBy({
  'model.streaming': 'text_delta reasoning_delta tool_input_start tool_input_delta tool_input_end tool_call',
  'tool.updated': 'scheduled started progress result error batch',
  'session.updated':
    'model_request_started model_request_completed model_request_failed model_retry_scheduled',
});

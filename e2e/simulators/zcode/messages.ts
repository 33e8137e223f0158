// The params of every method, and the replies that each reverse request accepts.
import { isModern } from './folder.ts';
import {
  anything,
  count,
  flag,
  type Infer,
  integer,
  leaf,
  list,
  map,
  name,
  object,
  oneOf,
  refine,
  text,
} from './shape.ts';

const absolute = leaf<string>('absolute path', (value) => /^([A-Za-z]:)?[\\/]/.test(String(value)));
const workspace = object(
  { workspacePath: absolute, workspaceKey: name },
  { workspaceIdentity: name, remoteSessionId: name },
);
export const selection = object(
  { providerId: name, modelId: name },
  { options: object({}, { reasoningLevel: name }) },
);
const session = { sessionId: name };
const deliveryKind = oneOf('desktop-continuous', 'web-remote-replayable');
const persistence = oneOf('immediate', 'deferred');
const requestAuth = object(
  {},
  {
    apiKey: name,
    headers: map(text),
    ...(isModern && {
      apiKeyId: name,
      accountScope: leaf<string>('64 hex digits', (value) => /^[0-9a-f]{64}$/.test(String(value))),
    }),
  },
);
const loadOptions = {
  thoughtLevel: name,
  toolDenylist: list(name),
  toolAllowlist: list(name),
  mcpServers: anything,
  additionalDirectories: list(name),
  offPeakToolEnabled: flag,
  dynamicWorkflowEnabled: flag,
  dynamicWorkflowMode: name,
};

const send = object(
  { ...session, content: text },
  {
    inputId: name,
    queryId: name,
    attachments: list(anything),
    toolDenylist: list(name),
    modelSelection: selection,
    modelSelectionBasis: anything,
    modelExecution: object(
      { selectionScope: oneOf('execution') },
      {
        requestAuth,
        memoryExtraction: oneOf('skip'),
        subagents: object({ foregroundModel: oneOf('submission'), background: oneOf('deny') }),
      },
    ),
    expectedRevision: integer,
    expectedProviderRevision: anything,
    automationId: name,
    offPeakTaskId: name,
    offPeakRunType: oneOf('init', 'resume'),
    browserAmbientContext: anything,
    botDeliveryTarget: anything,
  },
);

const generateText = object(
  { workspace, selection, querySource: name },
  {
    prompt: name,
    messages: list(object({ role: oneOf('system', 'user', 'assistant'), content: text })),
    tools: list(anything),
    maxOutputTokens: count,
    operationId: name,
  },
);

export const PARAMS = {
  'runtime/capabilities': object({}),
  'session/create': object(
    { workspace },
    {
      ...loadOptions,
      mode: oneOf('plan', 'build', 'edit', 'yolo', 'guarded', 'auto'),
      model: selection,
      persistence,
      titleGenerationEnabled: flag,
      parentSessionId: name,
      importedHistory: anything,
      sessionId: name,
    },
  ),
  'session/resume': object(session, { ...loadOptions, workspace }),
  'session/subscribe': object({ ...session, deliveryKind }, { afterSeq: integer, includeSnapshot: flag }),
  'session/send': refine(send, (params) => {
    if (params.modelExecution && !params.modelSelection) return 'modelExecution requires modelSelection';
    if (params.offPeakRunType && !params.offPeakTaskId) return 'offPeakRunType requires offPeakTaskId';
    return params.offPeakTaskId && params.automationId && 'automationId excludes offPeakTaskId';
  }),
  'session/stop': object(session),
  'session/close': object(session, { expectedPersistence: persistence }),
  'session/read': object(session, {
    messageLimit: count,
    afterSeq: integer,
    deliveryKind,
    contentProfile: name,
  }),
  'session/list': object({}, { workspace, limit: count, sessionIds: list(name) }),
  'session/subagents': object(session),
  'v4/command': object(
    { ...session, commandId: name, clientId: name, type: name, issuedAt: integer, payload: map(anything) },
    {},
    'dropped',
  ),
  'workspace/generateText': refine(
    generateText,
    (params) => !params.prompt && !params.messages?.length && 'prompt or messages is required',
  ),
  'workspace/cancelGenerateText': object({ operationId: name }),
  'provider/testModelConnectivity': object({ workspace, selection }),
  'provider/updateAccountConfig': object({
    revision: name,
    basedOnZCodeBuiltinRevision: name,
    providers: map(object({ access: object({ type: oneOf('zhipu-account'), entitled: flag }) })),
    states: map(object({ availability: name, entitled: flag }, { current: flag })),
  }),
};

export type Method = keyof typeof PARAMS;
export type Params<M extends Method> = Infer<(typeof PARAMS)[M]>;
export type Selection = Infer<typeof selection>;
export type Workspace = Infer<typeof workspace>;

const refusalOnly = leaf<never>('error -32601', () => false);

export const REPLIES = {
  'interaction/requestOfficialMcpAuthHeaders': object({ ok: oneOf(false), reason: name }),
  // ZCode would also take the secret, and then rewrite the user's file.
  'interaction/requestCredentialCipher': object({
    requestId: name,
    result: object({ ok: oneOf(false), error: object({ code: name, message: text }) }),
  }),
  'automation/create': refusalOnly,
  'session/requestRuntimePreferences': object(
    { nativeSearchEnhancementsEnabled: flag },
    {
      memoryEnabled: flag,
      askUserQuestionAutoResolutionEnabled: flag,
      ...(isModern && { agentAlwaysBackgroundEnabled: flag, toolSearchMode: name, appControlEnabled: flag }),
    },
  ),
  'session/readReplyLanguage': object({
    language: leaf<string | null>('string or null', (value) => value === null || typeof value === 'string'),
  }),
  'interaction/requestPermission': object(
    { decision: oneOf('allow', 'deny', 'modify', 'escalate') },
    { reason: text, modifiedInput: anything, permissionUpdates: list(anything) },
  ),
  'interaction/requestUserInput': object(
    { action: oneOf('accept', 'decline', 'cancel') },
    { content: map(anything), reason: text },
  ),
  'interaction/requestProviderRuntimeHeaders': refine(
    object({ headersApplied: flag }, { requestAuth, errorMessage: text }),
    (reply) =>
      (reply.headersApplied ? !reply.requestAuth || 'errorMessage' in reply : 'requestAuth' in reply) &&
      'requestAuth goes with headersApplied true, and errorMessage with false',
  ),
};

export type ReverseMethod = keyof typeof REPLIES;
export type Reply<M extends ReverseMethod> = Infer<(typeof REPLIES)[M]>;

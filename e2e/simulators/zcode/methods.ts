import { runCommand } from './commands.ts';
import { startMcpServers } from './extensions.ts';
import { isModern, script, uuid, violation } from './folder.ts';
import { cancelGenerateText, generateText, testModelConnectivity } from './generate-text.ts';
import type { Method, Params } from './messages.ts';
import { askPreferences } from './preferences.ts';
import {
  allProviders,
  checkLevel,
  checkSelection,
  levelsOf,
  providerOf,
  updateAccountConfig,
} from './providers.ts';
import type { Json } from './records.ts';
import { internalError, RpcError } from './rpc-error.ts';
import { allStored, loaded, loadedSessions, readStored, Session, sessionInfo } from './session.ts';
import { spend } from './timings.ts';
import { runPrompt } from './turn.ts';

async function load(session: Session): Promise<Json> {
  session.stored.mode = script().mode ?? session.stored.mode;
  session.lifecycle('starting');
  await askPreferences(session, 'runtime-materialization');
  session.mcpStarted = startMcpServers(session);
  await spend('open');
  loadedSessions.set(session.id, session);
  session.lifecycle('ready');
  return session.snapshot('all');
}

function create(params: Params<'session/create'>): Promise<Json> {
  const { workspace, mode, thoughtLevel } = params;
  if (!mode) violation('session/create without a mode');
  if (params.model) checkSelection(params.model);
  if (params.model?.options?.reasoningLevel !== thoughtLevel && params.model)
    violation('session/create needs the same level in thoughtLevel and in model.options.reasoningLevel');
  const [first] = allProviders();
  const model = params.model ?? (first && { providerId: first.providerId, modelId: first.modelIds[0] ?? '' });
  const stored = {
    sessionId: `sess_${uuid()}`,
    workspace,
    // Whatever the user last chose in the App.
    mode: mode ?? 'yolo',
    model,
    thoughtLevel: levelsOf(model?.modelId ?? '').find((level) => level === thoughtLevel),
    createdAt: Date.now(),
    turnCount: 0,
    todos: [],
    inputs: [],
  };
  return load(new Session(stored, params));
}

function resume(params: Params<'session/resume'>): Json | Promise<Json> {
  const { sessionId, workspace } = params;
  const already = loadedSessions.get(sessionId);
  if (already) return already.snapshot('all');
  const stored = readStored(sessionId);
  if (isModern && workspace && stored?.workspace.workspaceKey !== workspace.workspaceKey)
    throw internalError('project.session-lineage-invalid');
  if (!stored) throw new RpcError(-32004, `Session not found: ${sessionId}`);
  const inputs = script().faults?.forgetHistory ? [] : stored.inputs;
  return load(new Session({ ...stored, inputs, workspace: workspace ?? stored.workspace }, params));
}

function send(params: Params<'session/send'>): Json {
  const session = loaded(params.sessionId);
  if (!session.deliveryKind) violation('session/send before session/subscribe: no event will arrive');
  if (params.inputId?.startsWith('offpeak-')) violation('An inputId must not start with "offpeak-"');
  if (params.expectedRevision !== undefined && params.expectedRevision !== session.revision)
    throw new RpcError(-32009, 'Session state revision mismatch');
  if (session.locked || session.turn)
    throw new RpcError(-32010, 'A prompt is already running for this session');
  const model = params.modelSelection ?? session.stored.model;
  // Older builds accept the send, and fail the turn.
  if (isModern && !(model && providerOf(model)))
    throw new RpcError(-32031, 'The selected model is unavailable', {
      code: 'ZCODE_RUNTIME_MODEL_UNAVAILABLE',
    });
  if (params.modelSelection) checkLevel(params.modelSelection);
  if (!params.modelExecution) session.stored.model = model;
  runPrompt(session, params);
  return { sessionId: session.id, accepted: true, stateRevision: session.revision };
}

export const METHODS: { [M in Method]: (params: Params<M>) => Json | Promise<Json> } = {
  'runtime/capabilities': () => ({ independentPlanState: true }),
  'session/create': create,
  'session/resume': resume,
  'session/send': send,
  'session/subscribe'({ sessionId, deliveryKind, afterSeq, includeSnapshot }) {
    const session = loaded(sessionId);
    session.deliveryKind = deliveryKind;
    const events = session.events.filter(({ seq }) => afterSeq !== undefined && Number(seq) > afterSeq);
    const snapshot = includeSnapshot ? session.snapshot('current') : undefined;
    return { sessionId, eventSeq: session.seq, events, snapshot };
  },
  'session/stop'({ sessionId }) {
    const { turn } = loaded(sessionId);
    if (turn?.startedBy === 'send' && !script().faults?.ignoreStops?.includes('session/stop')) turn.stop();
    return {};
  },
  async 'session/close'({ sessionId }) {
    const session = loadedSessions.get(sessionId);
    loadedSessions.delete(sessionId);
    session?.closed.abort();
    session?.turn?.stop();
    session?.lifecycle('stopping');
    await spend('close');
    session?.lifecycle('unloaded');
    return { closed: session !== undefined };
  },
  'session/read': ({ sessionId }) => loaded(sessionId).snapshot('current'),
  'session/list': ({ workspace, sessionIds, limit = 50 }) => ({
    sessions: allStored()
      .filter((stored) => !workspace || stored.workspace.workspaceKey === workspace.workspaceKey)
      .filter((stored) => sessionIds?.includes(stored.sessionId) ?? true)
      .slice(0, limit)
      .map((stored) => sessionInfo(stored)),
  }),
  'session/subagents': ({ sessionId }) => ({
    running: [...loaded(sessionId).jobs].filter(({ source }) => source === 'subagent'),
  }),
  'v4/command': runCommand,
  'workspace/generateText': generateText,
  'workspace/cancelGenerateText': cancelGenerateText,
  'provider/testModelConnectivity': testModelConnectivity,
  'provider/updateAccountConfig': updateAccountConfig,
};

import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { inFolder, isModern, readJson, uuid } from './folder.ts';
import type { Selection, Workspace } from './messages.ts';
import { noise, notify } from './output.ts';
import { preApprovedTools } from './permissions.ts';
import { allProviders, levelsOf } from './providers.ts';
import type { Json } from './records.ts';
import { RpcError } from './rpc-error.ts';
import type { RunningTurn } from './turn.ts';

/** All that outlives a process. The deny list is not part of it. */
export interface StoredSession {
  sessionId: string;
  workspace: Workspace;
  mode: string;
  model: Selection | undefined;
  thoughtLevel: string | undefined;
  createdAt: number;
  turnCount: number;
  todos: unknown[];
  /** All that the user has said. */
  inputs: string[];
  /** Chosen at each load's first turn. */
  shell?: string;
}

export interface Steer {
  inputId: string;
  text: string;
  /** It waits for a turn of its own. */
  later: boolean;
}

export const loadedSessions = new Map<string, Session>();

const pathOf = (sessionId: string): string => inFolder('sessions', `${encodeURIComponent(sessionId)}.json`);

export function readStored(sessionId: string): StoredSession | undefined {
  return readJson(pathOf(sessionId));
}

export function allStored(): StoredSession[] {
  return readdirSync(inFolder('sessions'))
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => readJson<StoredSession>(inFolder('sessions', file)) ?? []);
}

export function loaded(sessionId: string): Session {
  const session = loadedSessions.get(sessionId);
  if (session) return session;
  if (!readStored(sessionId)) throw new RpcError(-32004, `Session not found: ${sessionId}`);
  throw isModern
    ? new RpcError(-32004, 'Session runtime is not ready', { code: 'runtimeNotReady' })
    : new RpcError(-32004, `Session is not active: ${sessionId}`);
}

export function sessionInfo(stored: StoredSession, status = 'idle'): Json {
  const { sessionId, workspace, mode, model, createdAt } = stored;
  const times = { createdAt, updatedAt: Date.now() };
  return { sessionId, workspace, sessionKind: 'interactive', title: '', mode, status, model, ...times };
}

export class Session {
  readonly stored: StoredSession;
  readonly id: string;
  readonly toolDenylist: string[];
  readonly toolAllowlist: string[] | undefined;
  readonly preApproved: string[];
  readonly closed = new AbortController();
  readonly events: Json[] = [];
  readonly jobs = new Set<{ taskId: string; source: string; status: 'running' }>();
  /** Called whenever the session may have become idle. */
  readonly idleListeners = new Set<() => void>();
  steers: Steer[] = [];
  deliveryKind: string | undefined;
  turn: RunningTurn | undefined;
  /** Held from an accepted send until `prompt_completed` or `prompt_failed`. */
  locked = false;
  questionsAnswerThemselves = true;
  mcpStarted = Promise.resolve();
  shellChosen = false;
  shellCwd: string;
  seq = 0;
  revision = 0;

  constructor(stored: StoredSession, tools: { toolDenylist?: string[]; toolAllowlist?: string[] }) {
    this.stored = stored;
    this.id = stored.sessionId;
    this.toolDenylist = tools.toolDenylist ?? [];
    this.toolAllowlist = tools.toolAllowlist;
    this.shellCwd = stored.workspace.workspacePath;
    this.preApproved = preApprovedTools(this.shellCwd);
  }

  save(): void {
    const draft = `${pathOf(this.id)}.${process.pid}`;
    writeFileSync(draft, JSON.stringify(this.stored));
    renameSync(draft, pathOf(this.id));
  }

  eventOf(type: string, payload: Json): Json {
    return {
      type,
      eventId: uuid(),
      sessionId: this.id,
      seq: ++this.seq,
      timestamp: Date.now(),
      turnId: this.turn?.turnId,
      traceId: `trace_${this.id}`,
      deliveryKind: this.deliveryKind,
      payload,
    };
  }

  emit(type: string, payload: Json): void {
    if (this.closed.signal.aborted) return;
    const event = this.eventOf(type, payload);
    this.events.push(event);
    noise('v4/telemetry/event', { sessionId: this.id, kind: type, at: event.timestamp });
    if (this.deliveryKind) notify('session/event', event);
  }

  stateUpdated(reason: string, patch: Json): void {
    if (this.closed.signal.aborted) return;
    const { sessionId, workspace } = this.stored;
    const revision = ++this.revision;
    notify('state.updated', {
      type: 'state.updated',
      scope: 'session',
      sessionId,
      workspace,
      revision,
      reason,
      patch,
    });
  }

  lifecycle(state: string): void {
    const { id: sessionId, revision } = this;
    if (isModern)
      notify('session/lifecycle/changed', { sessionId, state, generation: 1, revision, lastError: null });
  }

  snapshot(models: 'all' | 'current'): Json {
    const { sessionId, mode, model, thoughtLevel, turnCount, todos } = this.stored;
    const status = this.turn ? 'running' : 'idle';
    const choices = (modelId: string): Json[] => levelsOf(modelId).map((value) => ({ value, label: value }));
    const available = allProviders()
      .flatMap(({ providerId, modelIds }) => modelIds.map((modelId) => ({ providerId, modelId })))
      .filter(
        (ref) => models === 'all' || (ref.providerId === model?.providerId && ref.modelId === model.modelId),
      )
      .map((ref) => ({
        ref,
        label: ref.modelId,
        properties: {},
        reasoning: { levels: choices(ref.modelId), defaultLevel: levelsOf(ref.modelId).at(-1) },
      }));
    return {
      protocol: { name: 'ZCode Protocol', version: 1 },
      session: sessionInfo(this.stored, status),
      settings: {
        model: { current: model, available },
        thoughtLevel: { enabled: true, current: thoughtLevel, available: choices(model?.modelId ?? '') },
        mode: { current: mode },
      },
      projection: {
        // A placeholder until the first turn.
        sessionId: turnCount > 0 ? sessionId : 'unknown',
        status,
        mode,
        turnCount,
        totalTokenCount: 0,
        contextUsed: 0,
        contextWindow: turnCount > 0 ? 1_000_000 : 200_000,
        pendingPermissions: [],
        activeToolCalls: [],
        backgroundJobs: [...this.jobs],
        currentTurnId: this.turn?.turnId,
      },
      runtime: {
        eventSeq: this.seq,
        stateRevision: this.revision,
        pendingRequestIds: [],
        activeTurnId: this.turn?.turnId,
      },
      messages: [],
      todos,
    };
  }
}

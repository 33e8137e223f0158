import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { ExecutorError } from '../../contract/errors.ts';
import { CODING_TOOLS } from '../../contract/tools.ts';
import { within } from '../base/awake-timer.ts';
import { whenAborted } from '../base/deferred.ts';
import { CommandAck, GeneratedText, REVIEW_SOURCE, Snapshot } from './protocol.ts';
import { OWN_PROVIDER_ID } from './providers/provider-file.ts';
import { METHOD_NOT_FOUND, type Rpc, RpcError } from './rpc.ts';

const INVALID_PARAMS = -32602;
const SESSION_NOT_FOUND = -32004;
const BUSY = -32010;
const BUSY_RETRIES = 50;
const BUSY_RETRY_MS = 100;
/** Silence counts as "no jobs" and ends the dispatch, so a busy machine must not be taken for it. */
const READ_LIMIT_MS = 15_000;
const CLOSE_LIMIT_MS = 1000;

/** These get around the gate, or need the ZCode App. */
const ALWAYS_DENIED = [
  'Agent',
  'Task',
  'EnterPlanMode',
  'ExitPlanMode',
  'CronCreate',
  'CronList',
  'CronUpdate',
  'CronDelete',
  'CronPauseSelf',
  // They would put another session to work, whose requests never reach this one's gate.
  'CreateSession',
  'ForkSession',
  'SendToSession',
];

export interface ConversationSettings {
  cwd: string;
  modelId: string;
  reasoningLevel: string;
  toolDenylist: string[] | null;
  /** From `config.json`. */
  extraTools?: readonly string[];
  /** `deferred` for a session that is only a check. */
  persistence?: 'immediate' | 'deferred';
}

export interface SteerReceipt {
  status: string;
  delivery?: string;
}

export interface TextRequest {
  modelId: string;
  reasoningLevel: string;
  messages: { role: 'system' | 'user'; content: string }[];
  maxOutputTokens: number;
}

export function deniedTools(own: string[] | null): string[] {
  return [...new Set([...ALWAYS_DENIED, ...(own ?? [])])];
}

function workspaceOf(cwd: string): object {
  return { workspacePath: cwd, workspaceKey: cwd };
}

function selectionOf(modelId: string, reasoningLevel: string): object {
  return { providerId: OWN_PROVIDER_ID, modelId, options: { reasoningLevel } };
}

function isUnknownSession(error: unknown): boolean {
  return (
    error instanceof RpcError &&
    (error.code === SESSION_NOT_FOUND || error.message.includes('session-lineage-invalid'))
  );
}

/** One ZCode session, loaded in an app-server and subscribed to. */
export class Conversation {
  readonly rpc: Rpc;
  readonly snapshot: Snapshot;
  readonly #cwd: string;

  private constructor(rpc: Rpc, snapshot: Snapshot, cwd: string) {
    this.rpc = rpc;
    this.snapshot = snapshot;
    this.#cwd = cwd;
  }

  /** Resumes `sessionId`, or creates a session when there is none or ZCode has lost it. */
  static async open(
    rpc: Rpc,
    settings: ConversationSettings,
    sessionId: string | null,
  ): Promise<Conversation> {
    const { cwd, modelId, reasoningLevel, persistence = 'immediate' } = settings;
    const toolDenylist = deniedTools(settings.toolDenylist);
    const wanted = new Set([...CODING_TOOLS, ...(settings.extraTools ?? [])]);
    // ZCode stores neither list, so a resume repeats them.
    const common = {
      workspace: workspaceOf(cwd),
      thoughtLevel: reasoningLevel,
      toolAllowlist: [...wanted].filter((tool) => !toolDenylist.includes(tool)),
      toolDenylist,
    };
    const create = (): Promise<unknown> =>
      rpc.request('session/create', {
        ...common,
        mode: 'build',
        model: selectionOf(modelId, reasoningLevel),
        persistence,
        titleGenerationEnabled: false,
      });
    const reply = sessionId
      ? rpc
          .request('session/resume', { sessionId, ...common })
          .catch((error) => (isUnknownSession(error) ? create() : Promise.reject(error)))
      : create();
    const snapshot = Snapshot.parse(await reply);
    const mode = snapshot.settings?.mode?.current ?? snapshot.session.mode;
    if (mode !== 'build') {
      throw new ExecutorError(
        'gate-off',
        `ZCode has this session in mode "${mode}", in which it would not ask before it acts. Switch it back to "build" in ZCode, or make a new session.`,
      );
    }
    await rpc.request('session/subscribe', {
      sessionId: snapshot.session.sessionId,
      deliveryKind: 'desktop-continuous',
    });
    return new Conversation(rpc, snapshot, cwd);
  }

  get sessionId(): string {
    return this.snapshot.session.sessionId;
  }

  async send(params: object, signal?: AbortSignal): Promise<void> {
    for (let retries = 0; ; retries++) {
      try {
        await this.rpc.request('session/send', { sessionId: this.sessionId, ...params });
        return;
      } catch (error) {
        if (!(error instanceof RpcError && error.code === BUSY) || retries === BUSY_RETRIES) throw error;
        await delay(BUSY_RETRY_MS, null, { signal });
      }
    }
  }

  /** Rejects when ZCode does not take it. */
  async steer(commandId: string, text: string): Promise<SteerReceipt> {
    const ack = await this.#command(commandId, 'sendText', { text, requestedDelivery: 'guide' });
    if (['accepted', 'duplicate', 'noop'].includes(ack.status))
      return { status: ack.status, delivery: ack.result?.delivery };
    throw new Error(ack.message ?? ack.reasonCode ?? ack.status);
  }

  /** Asks in both ways: only the newer reaches a turn that ZCode began itself, only the older exists everywhere. */
  stop(): void {
    void Promise.allSettled([
      this.#command(randomUUID(), 'stop', {}),
      this.rpc.request('session/stop', { sessionId: this.sessionId }),
    ]);
  }

  async hasBackgroundJobs(): Promise<boolean> {
    const read = this.rpc
      .request('session/read', { sessionId: this.sessionId, messageLimit: 1 })
      .catch(() => null);
    const jobs = Snapshot.safeParse(await within(READ_LIMIT_MS, read)).data?.projection?.backgroundJobs ?? [];
    return jobs.some((job) => job.status === undefined || job.status === 'running');
  }

  /** ZCode's own test of a model: one real call, for one token. False if this ZCode cannot be asked for it. */
  async testModel({
    modelId,
    reasoningLevel,
  }: Pick<TextRequest, 'modelId' | 'reasoningLevel'>): Promise<boolean> {
    const params = { workspace: workspaceOf(this.#cwd), selection: selectionOf(modelId, reasoningLevel) };
    try {
      await this.rpc.request('provider/testModelConnectivity', params);
      return true;
    } catch (error) {
      if (error instanceof RpcError && [METHOD_NOT_FOUND, INVALID_PARAMS].includes(error.code)) return false;
      throw error;
    }
  }

  /** A model call outside the conversation. Aborting cancels it in ZCode, and rejects at once. */
  async generateText(request: TextRequest, signal: AbortSignal): Promise<GeneratedText> {
    signal.throwIfAborted();
    const operationId = randomUUID();
    const call = this.rpc.request('workspace/generateText', {
      workspace: workspaceOf(this.#cwd),
      selection: selectionOf(request.modelId, request.reasoningLevel),
      messages: request.messages,
      maxOutputTokens: request.maxOutputTokens,
      querySource: REVIEW_SOURCE,
      operationId,
    });
    const reply = await Promise.race([call, whenAborted(signal)]);
    if (signal.aborted) this.rpc.request('workspace/cancelGenerateText', { operationId }).catch(() => {});
    signal.throwIfAborted();
    return GeneratedText.parse(reply);
  }

  /** Unloads the session, so that ZCode has stored all of it before its process ends. */
  async close(): Promise<void> {
    await within(
      CLOSE_LIMIT_MS,
      this.rpc.request('session/close', { sessionId: this.sessionId }).catch(() => {}),
    );
  }

  async #command(commandId: string, type: string, payload: object): Promise<CommandAck> {
    const command = {
      commandId,
      clientId: 'zcode-executor',
      sessionId: this.sessionId,
      type,
      issuedAt: Date.now(),
      payload,
    };
    return CommandAck.parse(await this.rpc.request('v4/command', command));
  }
}

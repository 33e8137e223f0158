import type { Funding } from '../funding/funding.ts';
import type { Gate } from '../gate/gate.ts';
import type { AppServerDelegate } from '../zcode/app-server.ts';
import { PermissionRequest, QuestionRequest, RawEvent, StateUpdate, ZcodeEvent } from '../zcode/protocol.ts';
import type { Dispatch } from './dispatch.ts';
import { RequestHandler } from './request-handler.ts';
import { TurnTracker } from './turn-tracker.ts';
import { UngatedEdits } from './ungated-edits.ts';

/** A tool's input streams in pieces, and then comes again whole. */
const INPUT_PIECES = new Set<unknown>(['tool_input_start', 'tool_input_delta', 'tool_input_end']);

interface Options {
  dispatch: Dispatch;
  funding: Funding;
  gate: Gate;
  inputId: string;
  stopTurn(): void;
}

/** Receives all that ZCode says during one turn, and hands each thing to the part that deals with it. */
export class TurnListener implements AppServerDelegate {
  readonly tracker: TurnTracker;
  readonly #options: Options;
  readonly #requests: RequestHandler;
  readonly #ungated: UngatedEdits;
  readonly #waiters = new Set<() => void>();
  readonly #cleanUps: (() => void)[] = [];
  #closed = false;

  constructor(options: Options) {
    const { dispatch, funding, gate, inputId } = options;
    this.#options = options;
    this.tracker = new TurnTracker(inputId);
    this.#requests = new RequestHandler(dispatch, gate, funding.shouldRetry !== undefined);
    this.#ungated = new UngatedEdits(dispatch.session.journal, gate);
  }

  /** No turn is running, and ZCode waits for no answer. */
  get isQuiet(): boolean {
    return this.tracker.atRest && !this.#requests.hasOpenRequests;
  }

  /** Resolves with the condition's first truthy value. */
  until<T>(condition: () => T | false | null): Promise<T> {
    return new Promise((resolve) => {
      const check = (): void => {
        const value = condition();
        if (!value) return;
        this.#waiters.delete(check);
        resolve(value);
      };
      this.#waiters.add(check);
      check();
    });
  }

  wake(): void {
    for (const check of this.#waiters) check();
  }

  whenClosed(...cleanUps: (() => void)[]): void {
    this.#cleanUps.push(...cleanUps);
  }

  /** From here on nothing is allowed. Events are still recorded, for as long as the process lives. */
  close(): void {
    const { dispatch } = this.#options;
    this.#closed = true;
    this.#waiters.clear();
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.#requests.abandon();
    for (const steerId of this.tracker.undeliveredSteers.keys()) {
      dispatch.warn('A steer came too late for the turn, and the agent never saw it.');
      dispatch.session.journal.record({
        type: 'executor.steer_failed',
        steerId,
        reason: 'The turn ended first.',
      });
    }
  }

  onNotification(method: string, params: unknown): void {
    if (method === 'state.updated' && StateUpdate.safeParse(params).data?.reason === 'prompt_failed') {
      this.tracker.promptFailed();
      this.wake();
    }
    const raw = method === 'session/event' ? RawEvent.safeParse(params).data : undefined;
    if (!raw || INPUT_PIECES.has(raw.payload?.kind)) return;
    // The host's own events share the log, and nothing from outside may pass for one.
    if (raw.type.startsWith('executor.')) return;
    this.#options.dispatch.session.journal.recordFromZcode(raw);
    const event = ZcodeEvent.safeParse(raw).data;
    if (event) this.#observe(event);
  }

  onRequest(method: string, params: unknown): Promise<object | null> | undefined {
    const { dispatch, funding } = this.#options;
    if (method === 'interaction/requestProviderRuntimeHeaders') {
      const refusal = { headersApplied: false, errorMessage: 'This turn has no account credentials.' };
      return Promise.resolve(funding.runtimeHeaders?.(params) ?? refusal);
    }
    if (method !== 'interaction/requestPermission' && method !== 'interaction/requestUserInput')
      return undefined;
    const isBeingStopped =
      this.#closed || dispatch.signal.aborted || (funding.ownTurnOnly && this.tracker.running === 'extra');
    if (isBeingStopped) return Promise.resolve(null);
    if (method === 'interaction/requestUserInput')
      return this.#requests.question(QuestionRequest.parse(params)).finally(() => this.wake());
    const request = PermissionRequest.parse(params);
    this.#ungated.noteRequest(request.toolCallId);
    return this.#requests.permission(request).finally(() => this.wake());
  }

  #observe(event: ZcodeEvent): void {
    const { dispatch } = this.#options;
    this.tracker.observe(event);
    this.#options.gate.observe(event);
    const breach = this.#ungated.observe(event);
    if (breach) dispatch.stop({ outcome: 'failed', reason: breach });
    if (event.type === 'permission.resolved' && event.payload.requestId)
      this.#requests.abandon(event.payload.requestId);
    if (event.type === 'turn.completed' || event.type === 'turn.failed') this.#requests.abandon();
    if (event.type === 'turn.started' && this.tracker.running === 'extra')
      this.#onExtraTurn(event.payload.inputSource);
    this.wake();
  }

  #onExtraTurn(inputSource: string | undefined): void {
    const { dispatch, funding, stopTurn } = this.#options;
    const stopped = funding.ownTurnOnly || this.#closed || dispatch.signal.aborted;
    const source = inputSource === 'background_task' ? 'ZCode itself' : 'a late steer';
    if (stopped) {
      stopTurn();
      dispatch.warn(
        `A further turn, started by ${source}, was stopped at once${funding.ownTurnOnly ? ': it would have spent plan quota' : ''}.`,
      );
    }
    dispatch.session.journal.record({
      type: 'executor.extra_turn',
      stopped,
      reason: `Started by ${source}${stopped ? ', and stopped' : ''}.`,
    });
  }
}

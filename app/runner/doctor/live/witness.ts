import { deferred } from '../../base/deferred.ts';
import type { PermissionAsk } from '../../zcode/agent-delegate.ts';
import type { AgentEvent, ToolInput, TurnEnd } from '../../zcode/agent-events.ts';

export interface SeenCall {
  toolName: string;
  input: ToolInput;
  asked: boolean;
  /** It started, or has a result. */
  ran: boolean;
  /** What the agent got back, if the call failed. */
  complaint?: string;
}

/** What ZCode itself said during one dispatch, whatever the host made of it. */
export class Witness {
  readonly #calls = new Map<string, SeenCall>();
  readonly #firstAt = new Map<AgentEvent['type'], number>();
  readonly #unannouncedEnd = deferred();
  /** Resolves if ZCode falls idle without having said that the turn ended. */
  readonly unannouncedEnd = this.#unannouncedEnd.promise;
  /** How the first turn ended. */
  end: TurnEnd | null = null;
  /** The code of the first model call that the provider turned down for good. */
  refusalCode: string | null = null;
  text = '';
  tokens = 0;

  get calls(): SeenCall[] {
    return [...this.#calls.values()];
  }

  saw(type: AgentEvent['type']): boolean {
    return this.#firstAt.has(type);
  }

  /** From the first event of one type to the first of any of the others. */
  msBetween(from: AgentEvent['type'], ...to: AgentEvent['type'][]): number | null {
    const start = this.#firstAt.get(from);
    const ends = to.flatMap((type) => this.#firstAt.get(type) ?? []);
    return start === undefined || ends.length === 0 ? null : Math.round(Math.min(...ends) - start);
  }

  onEvent(event: AgentEvent): void {
    if (!this.saw(event.type)) this.#firstAt.set(event.type, performance.now());
    if (event.type === 'text') this.text += event.delta;
    if (event.type === 'model-answered') this.tokens += event.tokens;
    if (event.type === 'model-refused') this.refusalCode ??= event.failure.code;
    if (event.type === 'turn-ended') this.end ??= event.end;
    if (event.type === 'call') {
      const call = this.#callOf(event.toolCallId, event.toolName, event.input);
      call.ran ||= event.step === 'started';
    }
    if (event.type === 'call-ended' && event.how !== 'denied') {
      const call = this.#callOf(event.toolCallId, 'unknown tool', null);
      call.ran ||= event.how !== 'error';
      if (event.how !== 'ok') call.complaint = event.output;
    }
  }

  onAsk({ toolCallId, zcodeRequestId, toolName, input }: PermissionAsk): void {
    const call = this.#callOf(toolCallId ?? zcodeRequestId ?? '', toolName, input);
    // A request that follows the action has not asked first.
    call.asked ||= !call.ran;
  }

  onIdle(): void {
    if (this.saw('turn-started') && !this.end) this.#unannouncedEnd.resolve();
  }

  /** The first input counts: a later one may be our own rewrite of it. */
  #callOf(id: string, toolName: string, input: ToolInput | null): SeenCall {
    const call = this.#calls.get(id) ?? { toolName, input: {}, asked: false, ran: false };
    this.#calls.set(id, call);
    call.input = { ...input, ...call.input };
    return call;
  }
}

import { type Message, verbatim } from '../../contract/message.ts';
import type { Outcome } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { AgentEvent, TurnEnd, TurnFailure } from '../zcode/agent-events.ts';

export interface Ending {
  outcome: Outcome;
  reason: Message | null;
  usage?: Record<string, unknown> | null;
  failure?: TurnFailure;
}

function endingOf(end: TurnEnd): Ending {
  switch (end.how) {
    case 'succeeded':
      return { outcome: 'done', reason: null, usage: end.usage };
    case 'stopped':
      return { outcome: 'cancelled', reason: say('turn-stopped-in-zcode'), usage: end.usage };
    case 'cut-short':
      return {
        outcome: 'failed',
        reason: say('turn-cut-short', { resultType: end.resultType }),
        usage: end.usage,
      };
    case 'failed':
      return { outcome: 'failed', reason: verbatim(end.failure.description), failure: end.failure };
  }
}

/** The later ending, unless the earlier was a bad one, with the usage of both. */
function following(earlier: Ending, later: Ending): Ending {
  const usage = { ...earlier.usage, ...later.usage };
  for (const [name, count] of Object.entries(later.usage ?? {})) {
    const before = earlier.usage?.[name];
    if (typeof count === 'number' && typeof before === 'number') usage[name] = before + count;
  }
  return { ...(earlier.outcome === 'done' ? later : earlier), usage };
}

/** Follows the turns of one attempt: the one that we sent, and any that a steer or ZCode itself starts. */
export class TurnTracker {
  running: 'own' | 'extra' | null = null;
  ownEnding: Ending | null = null;
  /** Of the last extra turn that followed ours. */
  extraEnding: Ending | null = null;
  /** Steers that the agent has not been given yet, with the id under which ZCode holds each. */
  readonly undeliveredSteers = new Map<string, string | null>();
  readonly #inputId: string;
  /** Of the running turn's latest model request. */
  #refusal: TurnFailure | null = null;

  constructor(inputId: string) {
    this.#inputId = inputId;
  }

  get atRest(): boolean {
    return this.ownEnding !== null && this.running === null;
  }

  observe(event: AgentEvent): void {
    const steers = this.undeliveredSteers;
    switch (event.type) {
      case 'turn-started': {
        const { inputId, byZcode } = event;
        const isOwn = !this.ownEnding && !byZcode && (inputId ?? this.#inputId) === this.#inputId;
        this.running = isOwn ? 'own' : 'extra';
        if (!isOwn && !byZcode && !steers.delete(inputId ?? '')) steers.delete([...steers.keys()][0] ?? '');
        break;
      }
      case 'turn-ended':
        this.#endTurn(event.end);
        break;
      case 'prompt-failed':
        if (this.running === null) this.ownEnding ??= { outcome: 'failed', reason: say('turn-not-started') };
        break;
      case 'model-asked':
      case 'model-refused':
        this.#refusal = event.type === 'model-refused' ? event.failure : null;
        break;
      case 'steer-queued': {
        const steerId = event.steerId ?? [...steers].find(([, heldAs]) => heldAs === null)?.[0];
        if (steerId && steers.has(steerId)) steers.set(steerId, event.heldAs);
        break;
      }
      case 'steers-delivered':
        for (const [steerId, heldAs] of steers)
          if (event.heldAs.includes(heldAs ?? steerId)) steers.delete(steerId);
        break;
    }
  }

  #endTurn(end: TurnEnd): void {
    // A failed turn may carry only a generic code, where its last request had the provider's own.
    const isVague = end.how === 'failed' && !/^\d+$/.test(end.failure.code ?? '');
    const refusal = isVague && /^\d+$/.test(this.#refusal?.code ?? '') ? this.#refusal : null;
    const ending = endingOf(refusal ? { how: 'failed', failure: refusal } : end);
    if (this.running !== 'extra') this.ownEnding ??= ending;
    else if (this.ownEnding) this.extraEnding = following(this.extraEnding ?? this.ownEnding, ending);
    this.running = null;
    this.#refusal = null;
  }
}

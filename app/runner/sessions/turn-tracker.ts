import { describeTurnError, type TurnError, type ZcodeEvent } from '../zcode/protocol.ts';

export interface Ending {
  outcome: 'done' | 'failed' | 'cancelled' | 'timeout';
  reason: string | null;
  usage?: Record<string, unknown>;
  error?: TurnError;
}

function endingOf(event: Extract<ZcodeEvent, { type: 'turn.completed' | 'turn.failed' }>): Ending {
  if (event.type === 'turn.failed') {
    return { outcome: 'failed', reason: describeTurnError(event.payload.error), error: event.payload.error };
  }
  const { resultType = 'success', usage } = event.payload;
  if (resultType === 'success') return { outcome: 'done', reason: null, usage };
  if (resultType === 'cancelled')
    return { outcome: 'cancelled', reason: 'The turn was stopped in ZCode.', usage };
  return { outcome: 'failed', reason: `ZCode ended the turn with ${resultType}.`, usage };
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

/** Follows ZCode's turns in one process: the one that we sent, and any that a steer or ZCode itself starts. */
export class TurnTracker {
  running: 'own' | 'extra' | null = null;
  ownEnding: Ending | null = null;
  /** Of the last extra turn that followed ours. */
  extraEnding: Ending | null = null;
  /** Steers that the agent has not been given yet, with the id under which ZCode holds each. */
  readonly undeliveredSteers = new Map<string, string | undefined>();
  readonly #inputId: string;

  constructor(inputId: string) {
    this.#inputId = inputId;
  }

  get atRest(): boolean {
    return this.ownEnding !== null && this.running === null;
  }

  observe(event: ZcodeEvent): void {
    const steers = this.undeliveredSteers;
    if (event.type === 'turn.started') {
      const { inputId, inputSource } = event.payload;
      const byZcode = inputSource === 'background_task';
      const isOwn = !this.ownEnding && !byZcode && (inputId ?? this.#inputId) === this.#inputId;
      this.running = isOwn ? 'own' : 'extra';
      if (!isOwn && !byZcode && !steers.delete(inputId ?? '')) steers.delete([...steers.keys()][0] ?? '');
    } else if (event.type === 'turn.completed' || event.type === 'turn.failed') {
      if (this.running !== 'extra') this.ownEnding ??= endingOf(event);
      else if (this.ownEnding)
        this.extraEnding = following(this.extraEnding ?? this.ownEnding, endingOf(event));
      this.running = null;
    } else if (event.type === 'turn.steerQueued') {
      const steerId = event.payload.inputId ?? [...steers].find(([, heldAs]) => heldAs === undefined)?.[0];
      if (steerId && steers.has(steerId)) steers.set(steerId, event.payload.pendingInputId);
    } else if (event.type === 'turn.steerDrained') {
      for (const [steerId, heldAs] of steers)
        if (event.payload.pendingInputIds.includes(heldAs ?? steerId)) steers.delete(steerId);
    }
  }

  /** An accepted send can fail before its turn starts, and this is then the only sign. */
  promptFailed(): void {
    if (this.running !== null) return;
    this.ownEnding ??= {
      outcome: 'failed',
      reason: 'ZCode accepted the message but could not start a turn. Its log in ~/.zcode/cli/log says why.',
    };
  }
}

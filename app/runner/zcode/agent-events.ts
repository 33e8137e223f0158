// What the rest of the host knows of ZCode's events. `translate.ts` is the only place that makes these.

export type ToolInput = Record<string, unknown>;

export interface TurnFailure {
  /** The service's own code where there is one: ZCode may put a generic one in its place. */
  code: string | null;
  /** ZCode's message, and the innermost cause where it says more. */
  description: string;
  /** All else that ZCode said of it: its class, and the whole chain of causes. */
  detail: string;
  retryable: boolean;
}

export type TurnEnd =
  | { how: 'succeeded' | 'stopped'; usage: Record<string, unknown> | null }
  /** ZCode ended it over a limit of its own, which `resultType` names. */
  | { how: 'cut-short'; resultType: string; usage: Record<string, unknown> | null }
  | { how: 'failed'; failure: TurnFailure };

export interface CallEnded {
  type: 'call-ended';
  toolCallId: string;
  /** `error`: the tool could not run. `failed`: it ran, and a command exited with a code other than 0. */
  how: 'ok' | 'failed' | 'error' | 'denied';
  /** A command that passed its time-out, and goes on. */
  backgrounded: boolean;
  exitCode: number | null;
  /** What the agent got back. */
  output: string;
}

export type AgentEvent =
  /** `byZcode`: nobody sent it; a background job has ended. */
  | { type: 'turn-started'; inputId: string | null; byZcode: boolean }
  | { type: 'turn-ended'; end: TurnEnd; response: string; totalTokens: number | null }
  /** An accepted message failed before its turn started. */
  | { type: 'prompt-failed' }
  | { type: 'text'; messageId: string | null; delta: string }
  | { type: 'thinking' }
  /** The model names a call, then ZCode schedules it and starts it. Either of the first two may have the input. */
  | {
      type: 'call';
      step: 'named' | 'scheduled' | 'started';
      toolCallId: string;
      toolName: string;
      input: ToolInput | null;
    }
  | { type: 'call-progressed'; toolCallId: string }
  | CallEnded
  /** ZCode no longer waits for an answer to this request. */
  | { type: 'request-resolved'; zcodeRequestId: string }
  | { type: 'steer-queued'; steerId: string | null; heldAs: string | null }
  | { type: 'steers-delivered'; heldAs: string[] }
  | { type: 'model-asked'; at: string | null; attempt: number }
  | { type: 'model-answered'; tokens: number }
  /** The provider turned a request down, and ZCode will not try again. */
  | { type: 'model-refused'; failure: TurnFailure }
  | {
      type: 'model-retry';
      at: string | null;
      cause: 'rate-limited' | 'failed';
      /** The try that comes next. */
      attempt: number;
      maxAttempts: number;
      delayMs: number;
      said: string;
    };

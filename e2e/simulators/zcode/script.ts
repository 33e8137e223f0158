/** What a test tells the simulator. It is read again for every request, so it can change between sends. */
export interface Script {
  /** Default `4.0`. */
  version?: Version;
  /** A text gets the first turn that matches it and has uses left. With none, the agent says "Done.". */
  turns?: Turn[];
  /** Replies to `workspace/generateText`, chosen in the same way by the prompt. With none, the reply is "Y". */
  reviews?: Review[];
  /** How long a session stays busy after `turn.completed`. Default 20. */
  lockMs?: number;
  /** Milliseconds for each phase, or those of a real ZCode, with its pauses between retries. By default none. */
  timings?: 'recorded' | Partial<Record<Phase, number>>;
  /** Scales the gaps of 1, 2, 4, 8, 10… seconds between the repeats of an unanswered request. */
  resendScale?: number;
  /** No tool call has any effect. */
  inert?: boolean;
  /** The mode that create and resume report, whatever was asked for. */
  mode?: string;
  startPlan?: 'ok' | 'captcha' | 'no-quota';
  /** The login token that Start Plan accepts. */
  jwt?: string;
  faults?: Faults;
}

export type Version = '3.12' | '4.0';

/**
 * `start` is before the first frame, `open` is create or resume, and `model` is each call's wait for its first token.
 * `mcp` runs from `open`, and delays the first model call on 3.12 and in an off-peak turn.
 */
export type Phase = 'start' | 'open' | 'mcp' | 'model' | 'review' | 'close';

export interface Rule {
  /** Text that the input must contain; for a list, every item. */
  match?: string | string[];
  /** How often the rule applies, over all processes. Rules with `times: 1` apply in order. */
  times?: number;
}

export interface Turn extends Rule {
  steps?: Step[];
  /** The send is accepted and then fails with this message, before `turn.started`. */
  promptFailed?: string;
  /** The process dies just after the turn's last event, before `prompt_completed`. */
  dieAfter?: number | 'SIGKILL';
}

export interface Review extends Rule {
  text?: string;
  /** `length` is a reply that was cut off. */
  finishReason?: string;
  error?: string;
  delayMs?: number;
  /** Replies once the test releases this name. */
  hold?: string;
  /** Replies only to a cancel. */
  hang?: boolean;
  /** A cancel comes too late: the reply is still sent. */
  ignoreCancel?: boolean;
}

export interface Faults {
  /** Prints this on stderr and exits 1 before reading anything. */
  dieAtStart?: string;
  /** Starts, and never reads or writes. */
  hangAtStart?: boolean;
  byteAtATime?: boolean;
  /** Outlives stdin's end, SIGTERM, SIGINT and SIGHUP. */
  ignoreShutdown?: boolean;
  /** Stops that are acknowledged and do nothing. */
  ignoreStops?: ('session/stop' | 'v4')[];
  /** Commands run in a shell from `PATH`, whatever `SHELL` says. */
  ignoreShell?: boolean;
  /** A `modify` reply counts as `allow`: the original input runs. */
  ignoreRewrite?: boolean;
  /** Every model call fails to connect unless it goes through a proxy. */
  onlyViaProxy?: boolean;
  /** The provider answers 401 to the API key, and repeats the key. */
  rejectKey?: boolean;
  /** A resumed session has lost what was said. */
  forgetHistory?: boolean;
  /** A denied call runs all the same. */
  ignoreDenials?: boolean;
  /** A steer is accepted, and never reaches the model. */
  loseSteers?: boolean;
  /** A turn ends without `turn.completed`. */
  silentEnd?: boolean;
  /** Methods that fail. */
  errors?: Record<string, { code: number; message: string; data?: unknown }>;
  /** Methods, or phases, that wait until the test releases a name. */
  holds?: Record<string, string>;
}

export interface CallOptions {
  /** Forces or skips the permission request. By default the simulator asks where ZCode would. */
  ask?: boolean;
  /** The call is reported as usual but has no effect. */
  inert?: boolean;
  /** A command that passes its time-out, which ZCode then leaves running in the background. It has no effect. */
  overruns?: boolean;
  /** The request offers no "Allow once". */
  noAllowOnce?: boolean;
  /** The call is a subagent's. */
  subagent?: boolean;
}

export type CallStep = CallOptions &
  (
    | { write: string; content: string }
    | { edit: string; old: string; new: string }
    | { read: string }
    /** `with` is more of the tool's input, such as `dangerouslyDisableSandbox` or `run_in_background`. */
    | { bash: string; with?: Record<string, unknown> }
    | { todos: { content: string; status: 'pending' | 'in_progress' | 'completed' }[] }
    | { questions: Question[] }
    /** Any tool, with its input as ZCode would send it. */
    | { tool: string; input: Record<string, unknown> }
  );

export interface Question {
  question: string;
  options: string[];
  header?: string;
  multiSelect?: boolean;
}

export type FaultStep =
  | { die: number | 'SIGKILL'; stderr?: string }
  /** The whole process stops reading and writing. */
  | { hang: true }
  /** This many text deltas. */
  | { flood: number; perSecond?: number; delta?: string }
  /** A line for stdout, as it is. */
  | { garbage: string }
  /** One event of this many bytes. */
  | { oversize: number }
  /** Leaves a `sleep 600` behind, as a plain child or in a session of its own. */
  | { leave: 'child' | 'own-session' };

/** A model call that meets a limit. `code` is the provider's. */
export type LimitStep =
  /** It fails this often and is retried; 11 failures end the turn. `until` holds it before the last retry. */
  | { rateLimit: number; code?: string; until?: string }
  /** It fails with these words of the provider's, and is not retried. */
  | { quotaSpent: string; code?: string };

export type Step =
  | LimitStep
  | CallStep
  | FaultStep
  /** One message. A list gives the deltas in which it streams. */
  | { say: string | string[] }
  /** Says, or writes `into` a file, this pattern's first group in all that the user has said; else `UNKNOWN`. */
  | { recall: string; into?: string }
  /** A session event of any type. */
  | { emit: string; payload: Record<string, unknown> }
  | { think: string }
  | { parallel: CallStep[] }
  /** Waits until the test releases this name. */
  | { hold: string }
  | { waitMs: number }
  /** Waits for a steer, which joins this turn, is kept for a turn of its own, or finds this one just ended. */
  | { awaitSteer: 'in-time' | 'next-turn' | 'late' }
  /** A background job, whose output ends in `tail`. It ends after this turn, or when `until` is released, and ZCode then runs these steps. */
  | { background: Step[]; source?: 'bash' | 'subagent'; until?: string; tail?: string }
  /** A reverse request that only the App can serve. The turn waits for the refusal. */
  | { askApp: 'interaction/requestOfficialMcpAuthHeaders' | 'automation/create' }
  | { fail: string; code?: string; cause?: string }
  /** Completes the turn with this `resultType`. */
  | { end: string };

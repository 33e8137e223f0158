import type { Method } from '../app/contract/api.ts';
import { type ErrorBody, ExecutorError } from '../app/contract/errors.ts';
import type { FlagGroup, FlagValues } from './flags.ts';
import type { HostLink } from './host/link.ts';

export const EXIT = { ok: 0, cannotRun: 1, refused: 2, timeout: 3, failed: 4, needsPerson: 5 } as const;

/** What a command has to say. It is printed as JSON or as text, never both. */
export interface Report {
  json: object;
  text(): string[];
  exitCode?: number;
  warnings?: string[];
  /** A refusal that comes with findings. It decides the exit code. */
  error?: ErrorBody;
}

export interface Invocation<Flags> {
  args: string[];
  flags: FlagValues<Flags> & { json?: true };
  host: HostLink;
}

export interface CommandSpec<Flags = FlagGroup> {
  name: string;
  summary: string;
  details?: string;
  /** Help by syntax, such as `<id>`, in order. */
  args?: Record<string, string>;
  flags?: Flags;
  /** Each without the program's name. */
  examples: string[];
  exitCodes: Record<number, string>;
  /** Its main call to the host, whose traits say whether the agent may run it. If it has none, the agent may not. */
  method: Method | null;
  noJson?: true;
  /** Null if it has printed its own output. */
  run(invocation: Invocation<Flags>): Promise<Report | null>;
}

/** Gives `run` the types of the flags that are declared beside it. */
export function defineCommand<const Flags extends FlagGroup<keyof Flags> = Record<never, never>>(
  spec: CommandSpec<Flags>,
): CommandSpec {
  // Commander makes the values from this very declaration, which the compiler cannot see.
  return spec as CommandSpec;
}

export const SESSION_ARG = { '<id>': 'the session, as printed by `new` (x_…)' };

export const TASK_ARG = { '<id>': 'the task, as printed by `run` (x_…)' };

export function usageError(message: string): ExecutorError {
  return new ExecutorError('usage', message);
}

import { type Message, speakerOf, verbatim } from './message.ts';
import { GENERAL } from './messages/general.ts';

/** Every error the host or the CLI reports, with its exit code: 1 is "cannot run", 2 is "refused". */
export const EXIT_CODE_OF_ERROR = {
  usage: 1,
  config: 1,
  'task-header': 1,
  'zcode-missing': 1,
  'zcode-old': 1,
  'zcode-failed': 1,
  'no-provider': 1,
  storage: 1,
  git: 1,
  'host-unreachable': 1,
  sandboxed: 1,
  internal: 1,
  'unknown-session': 2,
  'outside-roots': 2,
  'worktree-gone': 2,
  'bad-model': 2,
  busy: 2,
  stale: 2,
  limit: 2,
  'nothing-pending': 2,
  'wrong-answer': 2,
  'nothing-to-resume': 2,
  'nothing-to-follow': 2,
  'offpeak-refused': 2,
  'start-plan-refused': 2,
  'gate-off': 2,
  'no-sandbox': 2,
  'not-verifiable': 2,
  'cannot-land': 2,
  'wrong-state': 2,
  'no-base': 2,
  'setup-refused': 2,
  'inside-agent': 2,
  'api-version': 2,
} as const;

export type ErrorCode = keyof typeof EXIT_CODE_OF_ERROR;

export interface ErrorBody {
  code: ErrorCode;
  message: string;
}

/** A failure for the user to read. The message names the cause and the remedy. */
export class SaidError extends Error {
  readonly said: Message;

  /** Plain text is for what never reaches the panel. */
  constructor(message: Message | string, options?: ErrorOptions) {
    super(typeof message === 'string' ? message : message.text, options);
    this.said = typeof message === 'string' ? verbatim(message) : message;
  }
}

/** One that decides a command's exit code. */
export class ExecutorError extends SaidError {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: Message | string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function isErrorCode(value: unknown): value is ErrorCode {
  return typeof value === 'string' && Object.hasOwn(EXIT_CODE_OF_ERROR, value);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

// Not the whole catalog, which the CLI would then load at every start.
const say = speakerOf(GENERAL);

const STORAGE_FAULTS = new Map<
  string | undefined,
  'disk-full' | 'disk-quota-spent' | 'folder-read-only' | 'folder-denied'
>([
  ['ENOSPC', 'disk-full'],
  ['EDQUOT', 'disk-quota-spent'],
  ['EROFS', 'folder-read-only'],
  ['EACCES', 'folder-denied'],
]);

/** What to tell the user of any failure. */
export function saidOf(error: unknown): Message {
  if (error instanceof SaidError) return error.said;
  const fault = STORAGE_FAULTS.get(errnoOf(error));
  return fault ? say(fault, { cause: messageOf(error) }) : verbatim(messageOf(error));
}

export function codeOf(error: unknown): ErrorCode {
  if (error instanceof ExecutorError) return error.code;
  return STORAGE_FAULTS.has(errnoOf(error)) ? 'storage' : 'internal';
}

export function toErrorBody(error: unknown): ErrorBody {
  return { code: codeOf(error), message: saidOf(error).text };
}

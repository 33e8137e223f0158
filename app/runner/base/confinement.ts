import type { Message } from '../../contract/message.ts';
import type { Env } from '../../shared/paths.ts';

/** A program and its arguments. */
export type Argv = [program: string, ...args: string[]];

/** Absolute paths. System folders, toolchains and git's settings are always readable. */
export interface Access {
  read?: string[];
  /** Also readable. Each must exist. */
  write?: string[];
}

export interface ScriptPlace {
  /** A checkout's top level. It is writable, and the git data that it borrows is readable. */
  checkout: string;
  /** Whose package cache to use. `checks` has one that the agent's commands cannot write. */
  cache: 'agent' | 'checks';
  read?: string[];
}

export interface Script {
  /** Only `setup` may write a clone's git config and hooks. A `hook` is never let out by `unconfined`. */
  kind: 'setup' | 'check' | 'hook';
  /** Runs under `bash -e -o pipefail`, or `cmd.exe` on Windows, with no stdin. */
  text: string;
  /** By default the checkout's top level. */
  cwd?: string;
  /** Added to the agent's environment. */
  env?: Env;
  signal?: AbortSignal;
  /** Both streams, in the order written, and not scrubbed. */
  onOutput(chunk: Buffer): void;
}

export interface ScriptEnd {
  /** Null when it was cancelled or killed. */
  exitCode: number | null;
  /** False with the sandbox off, and for one of the project's `unconfined` commands. */
  confined: boolean;
  /** After a failure: what the sandbox refused, each with the `config.json` line that would allow it. */
  refusals: Message[];
}

/** Scripts that share a checkout and a temp folder. The caller always calls `close`. */
export interface Scripts {
  /** Resolves once all that the script started has ended, which it also does if the host dies. */
  run(script: Script): Promise<ScriptEnd>;
  close(): Promise<void>;
}

/** How the host runs anything that the agent's files can steer. */
export interface Confinement {
  /** False under `sandbox.enabled: false`. */
  readonly enabled: boolean;
  /** The sender's environment, less what the agent's code may not have. */
  readonly env: Env;
  /**
   * What to spawn in place of `argv`, so that it has no network and only this access. It costs a few
   * milliseconds. Spawn it with `env` and any variables of your own; its working folder is `/`.
   */
  offline(argv: Argv, access: Access): Argv;
  /** Rejects with `no-sandbox` if the sandbox is on and does not hold. */
  scripts(place: ScriptPlace): Promise<Scripts>;
}

export interface Confiner {
  /**
   * Reads `config.json` afresh. `project` is the user's main checkout, and `env` the sender's, whole.
   * Throws `no-sandbox` if the sandbox is on and this machine has none.
   */
  confinementFor(project: string, env: Env): Confinement;
}

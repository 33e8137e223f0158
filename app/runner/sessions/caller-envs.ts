import { canonicalEnv, type Env } from '../../shared/paths.ts';
import { within } from '../base/awake-timer.ts';

const LOGIN_SHELL_LIMIT_MS = 10_000;

export async function readLoginShellEnv(): Promise<Env> {
  const { shellEnv } = await import('shell-env');
  return canonicalEnv({ ...process.env, ...(await within(LOGIN_SHELL_LIMIT_MS, shellEnv())) });
}

/** Which environment a call runs in. These are held in memory only, since they can hold tokens. */
export class CallerEnvs {
  readonly #lastBySession = new Map<string, Env>();
  #loginShell: Promise<Env> | null = null;

  /** The calling CLI's. For the panel, the session's last one, else the login shell's: an app from the Dock has no PATH to speak of. */
  async of(caller: { env?: Env }, sessionId?: string): Promise<Env> {
    const known = caller.env ?? this.#lastBySession.get(sessionId ?? '');
    if (known) return known;
    this.#loginShell ??= readLoginShellEnv();
    return this.#loginShell;
  }

  remember(sessionId: string, env: Env): void {
    this.#lastBySession.set(sessionId, env);
  }

  forget(sessionId: string): void {
    this.#lastBySession.delete(sessionId);
  }
}

/** A real ZCode has been recorded taking up to 15 s from a send to its first model request. */
export const SLOW_START_MS = 30_000;

/** Why a running dispatch is silent. There is none while the agent writes or a tool runs. */
export type ModelActivity = { since: string } & (
  | { state: 'starting' }
  | { state: 'waiting'; attempt: number }
  | {
      state: 'retrying';
      cause: 'rate-limited' | 'failed';
      /** The try that comes next. */
      attempt: number;
      maxAttempts: number;
      retryAt: string;
      /** The provider's own words. */
      said: string;
    }
);

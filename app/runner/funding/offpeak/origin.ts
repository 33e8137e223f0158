import { ExecutorError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';

const API_PATH = '/api/v1/off-peak';
const LOOPBACK_HOSTS = new Set(['127.0.0.1', 'localhost', '[::1]']);

export const OFFICIAL_BASE = `https://zcode.z.ai${API_PATH}`;

/** Where the ticket API lives. Every call carries the login token, so plain HTTP may not leave the machine. */
export function offPeakBaseOf(env: Env): string {
  const origin = env.ZCODE_EXECUTOR_OFFPEAK_ORIGIN?.trim();
  if (!origin) return OFFICIAL_BASE;
  const url = URL.canParse(origin) ? new URL(origin) : null;
  const isPrivate =
    url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK_HOSTS.has(url.hostname));
  if (url && isPrivate && url.href === `${url.origin}/`) return url.origin + API_PATH;
  // The value is not repeated: it may hold a password.
  throw new ExecutorError('config', say('offpeak-bad-origin'));
}

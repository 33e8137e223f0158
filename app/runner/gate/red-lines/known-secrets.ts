import { say } from '../../../contract/say.ts';
import type { RedLine } from './red-line.ts';

// Anything shorter would match ordinary text.
const MIN_SECRET_CHARS = 8;

/** Looks for the keys and tokens that the host has read, in any key or value of a JSON value. */
export function checkKnownSecrets(input: unknown, secrets: readonly string[]): RedLine | null {
  const known = secrets.filter((secret) => secret.length >= MIN_SECRET_CHARS);
  const pending = known.length > 0 ? [input] : [];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'string' && known.some((secret) => value.includes(secret))) {
      return { ruleId: 'cred-exfil', why: say('holds-known-secret') };
    }
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value)) pending.push(key, child);
  }
  return null;
}

import { ExecutorError } from '../../../contract/errors.ts';
import type { OffPeakVerdict } from '../../../contract/offpeak.ts';
import { CredentialError } from '../../zcode/providers/account.ts';
import { OffPeakError } from './replies.ts';

/** What a failure on the way to the service says about off-peak. */
export function verdictOf(error: unknown): OffPeakVerdict {
  // Callers deal with a spent allowance where it is a proper answer.
  if (error instanceof OffPeakError) return error.kind === 'quota' ? 'changed' : error.kind;
  if (error instanceof CredentialError) return error.verdict;
  const code = error instanceof ExecutorError ? error.code : null;
  if (code === 'zcode-missing') return 'not-applicable';
  // The built-in table is absent or unreadable.
  return code === 'zcode-old' || code === 'zcode-failed' ? 'changed' : 'unavailable';
}

// From 3.18, routing a model call reads the login token, which only the client can decrypt.
import { readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { HOME, isModern, uuid, violation } from './folder.ts';
import { askClient } from './reverse.ts';
import { TurnFailure } from './rpc-error.ts';

/** The longest that a timer can wait. ZCode sets no limit. */
const FOREVER_MS = 2 ** 31 - 1;

function sealedToken(): string | undefined {
  const { ZCODE_CREDENTIALS_FILE: named = '', ZCODE_DATA_BASE_DIR: base } = process.env;
  const path = isAbsolute(named) ? named : join(base || HOME, '.zcode', 'v2', 'credentials.json');
  try {
    return JSON.parse(readFileSync(path, 'utf8')).zcodejwttoken;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new TurnFailure(`Cannot read the credentials: ${(error as Error).message}`);
  }
}

export async function readLogin(signal: AbortSignal): Promise<void> {
  const value = isModern ? sealedToken() : undefined;
  if (!value) return;
  const params = { requestId: uuid(), operation: 'decrypt', value };
  const answer = await askClient('interaction/requestCredentialCipher', params, {
    signal,
    timeoutMs: FOREVER_MS,
  });
  if ('result' in answer && answer.result.requestId !== params.requestId)
    violation('A cipher reply under another requestId leaves the read waiting for ever');
  // Whether a real turn survives the refusal is not known.
  throw new TurnFailure('Secure credential storage is unavailable', 'CREDENTIAL_SECURE_STORAGE_UNAVAILABLE');
}

import { execFile } from 'node:child_process';
import { errnoOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { CredentialError } from './zcode-files.ts';

const SERVICE = 'ZCode Credential Encryption';

/** Long enough for a person to answer the system's prompt. */
const TIME_LIMIT_MS = 30_000;

function unavailable(cause: Message): CredentialError {
  return new CredentialError('unavailable', say('keychain-unread', { cause }));
}

/** Asks the system's own tool, which may prompt the user. */
export function readKeychain(account: string, env: Env, timeLimitMs = TIME_LIMIT_MS): Promise<string> {
  if (process.platform === 'win32') return Promise.reject(unavailable(say('keychain-on-windows')));
  const [tool, args] =
    process.platform === 'darwin'
      ? ['security', ['find-generic-password', '-s', SERVICE, '-a', account, '-w']]
      : ['secret-tool', ['lookup', 'service', SERVICE, 'username', account]];
  return new Promise((resolve, reject) => {
    execFile(tool, args, { env, timeout: timeLimitMs, killSignal: 'SIGKILL' }, (error, stdout) => {
      if (!error) resolve(stdout.trim());
      else if (errnoOf(error) === 'ENOENT') reject(unavailable(say('keychain-tool-missing', { tool })));
      else if (error.killed) reject(unavailable(say('keychain-silent', { tool })));
      else reject(unavailable(say('keychain-refused', { tool })));
    });
  });
}

const reads = new Map<string, Promise<string>>();
const failed = new Set<string>();

/** Reads each version of a secret once per host. A refusal is kept too, or the prompt would return with every call. */
export function keychainSecret(account: string, version: string, env: Env): Promise<string> {
  const name = `${account}:${version}`;
  let read = reads.get(name);
  if (!read) {
    read = readKeychain(account, env);
    read.catch(() => failed.add(name));
    reads.set(name, read);
  }
  return read;
}

export function retryKeychain(): void {
  for (const name of failed) reads.delete(name);
  failed.clear();
}

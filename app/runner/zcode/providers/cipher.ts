import { createDecipheriv, createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { platform, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { errnoOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { type Env, homeOf } from '../../../shared/paths.ts';
import { pathSetting } from '../install.ts';
import { keychainSecret } from './keychain.ts';
import { CredentialError } from './zcode-files.ts';

const ENCRYPTED = /^enc:(?:v1|v2:(env|os):([0-9a-f]{24})):([\w-]+)\.([\w-]+)\.([\w-]*)$/;

const sha256 = (data: string | Buffer): Buffer => createHash('sha256').update(data).digest();
const fingerprintOf = (key: Buffer): string => sha256(key).toString('hex').slice(0, 24);
const unavailable = (message: Message): CredentialError => new CredentialError('unavailable', message);

function readSecretFile(path: string, optional: boolean): string | null {
  try {
    const { size, mode } = statSync(path);
    if (size < 32 || size > 4096) throw unavailable(say('secret-file-size', { path }));
    if (optional && process.platform !== 'win32' && (mode & 0o077) !== 0) {
      throw unavailable(say('secret-file-shared', { path }));
    }
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (error instanceof CredentialError) throw error;
    if (optional && errnoOf(error) === 'ENOENT') return null;
    throw unavailable(say('secret-file-unreadable', { path, errno: String(errnoOf(error)) }));
  }
}

function managedSecret(credentialsPath: string, env: Env): string | null {
  const secret = env.ZCODE_CREDENTIAL_SECRET;
  const file = pathSetting(env, 'ZCODE_CREDENTIAL_SECRET_FILE');
  if (secret && file) {
    throw unavailable(say('secret-set-twice'));
  }
  return secret || readSecretFile(file ?? join(dirname(credentialsPath), 'credential-secret'), !file);
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return 'unknown';
  }
}

function v1Keys(credentialsPath: string, env: Env): Buffer[] {
  const secret = managedSecret(credentialsPath, env);
  const fallback = `zcode-credential-fallback:${platform()}:${homeOf(env)}:${userName()}`;
  return [...(secret ? [secret, secret.trim()] : []), fallback].map(sha256);
}

function envKey(credentialsPath: string, env: Env, fingerprint: string): Buffer {
  const secret = managedSecret(credentialsPath, env);
  if (secret && fingerprintOf(sha256(secret)) === fingerprint) return sha256(secret);
  throw unavailable(
    say('both', {
      first: say(secret ? 'secret-differs' : 'secret-needed', { path: credentialsPath }),
      second: say('secret-as-for-zcode'),
    }),
  );
}

async function osKey(credentialsPath: string, env: Env, fingerprint: string): Promise<Buffer> {
  const stored = await keychainSecret(sha256(credentialsPath).toString('hex'), fingerprint, env);
  const key = Buffer.from(stored, 'base64url');
  if (fingerprintOf(key) === fingerprint) return key;
  throw unavailable(say('keychain-key-differs', { path: credentialsPath }));
}

function decrypt(key: Buffer, [iv = '', tag = '', data = '']: string[]): string | null {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(iv, 'base64url'), {
      authTagLength: 16,
    });
    decipher.setAuthTag(Buffer.from(tag, 'base64url'));
    return decipher.update(data, 'base64url', 'utf8') + decipher.final('utf8');
  } catch {
    return null;
  }
}

/** Decodes one value of ZCode's credentials.json: plain, `enc:v1`, `enc:v2:env` or `enc:v2:os`. */
export async function decodeCredential(value: string, credentialsPath: string, env: Env): Promise<string> {
  if (!value.startsWith('enc:')) return value;
  const match = ENCRYPTED.exec(value);
  if (!match) {
    throw new CredentialError('changed', say('login-unknown-encryption', { path: credentialsPath }));
  }
  const [, source, fingerprint = '', ...payload] = match;
  const keys = source
    ? [await (source === 'os' ? osKey : envKey)(credentialsPath, env, fingerprint)]
    : v1Keys(credentialsPath, env);
  for (const key of keys) {
    const text = decrypt(key, payload);
    if (text !== null) return text;
  }
  throw new CredentialError('changed', say('login-undecryptable', { path: credentialsPath }));
}

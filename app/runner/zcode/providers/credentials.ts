import * as z from 'zod';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { decodeCredential } from './cipher.ts';
import { CredentialError, parseZcodeJson, readZcodeJson } from './zcode-files.ts';

export type Family = 'zai' | 'bigmodel';
export const PLANS = ['individual', 'team'] as const;
type Plan = (typeof PLANS)[number];

const ACTIVE_PROVIDER = 'oauth:active_provider';
const PLAN_KEY_PREFIX = 'account-provider:coding-plan:';

const Entries = z.record(z.string(), z.unknown());
const LoginProvider = z.enum(['zai', 'bigmodel', 'zai_cn']);
const accountId = z.union([z.string(), z.number()]).transform(String);
const UserInfo = z.object({ id: accountId.nullish(), user_id: accountId.nullish() });
const LinkedAccount = z.object({ userId: accountId, customerId: accountId });

/** ZCode's credentials.json. An entry is decoded only when asked for, since that can raise a keychain prompt. */
export class Credentials {
  readonly path: string;
  readonly #env: Env;
  readonly #entries: Record<string, unknown>;

  constructor(path: string, env: Env) {
    this.path = path;
    this.#env = env;
    this.#entries = readZcodeJson(path, Entries) ?? {};
  }

  get loggedIn(): boolean {
    return Boolean(this.#entries[ACTIVE_PROVIDER]);
  }

  /** A `zai_cn` login has its plans on the `bigmodel` side. */
  async family(): Promise<Family> {
    return (await this.#loginProvider()) === 'zai' ? 'zai' : 'bigmodel';
  }

  async jwt(): Promise<string> {
    const jwt = await this.#read('zcodejwttoken');
    if (jwt) return jwt;
    throw new CredentialError('not-applicable', say('login-no-token'));
  }

  /** The login's tokens, to keep them out of logs. Those in the keychain only if it may be asked. */
  async loginTokens(mayAskKeychain: boolean): Promise<string[]> {
    const names = Object.keys(this.#entries).filter(
      (name) =>
        /token$/.test(name) && (mayAskKeychain || !String(this.#entries[name]).startsWith('enc:v2:os:')),
    );
    const tokens = await Promise.all(names.map((name) => this.#read(name).catch(() => null)));
    return tokens.filter((token) => token !== null);
  }

  /** The Coding Plan keys of the account that is logged in, individual first. Only older ZCodes stored them. */
  async planKeys(): Promise<{ plan: Plan; providerId: string; apiKey: string }[]> {
    const anyStored = Object.keys(this.#entries).some((name) => name.startsWith(PLAN_KEY_PREFIX));
    const account = this.loggedIn && anyStored ? await this.#planAccount() : null;
    if (account === null) return [];
    const family = await this.family();
    const keys = [];
    for (const plan of PLANS) {
      const providerId = `account:${family}-${plan}-coding-plan`;
      const name = `${PLAN_KEY_PREFIX}${providerId}:account:${encodeURIComponent(account)}:api-key`;
      const apiKey = await this.#read(name);
      if (apiKey) keys.push({ plan, providerId, apiKey });
    }
    return keys;
  }

  async #read(name: string): Promise<string | null> {
    const value = this.#entries[name];
    if (value === undefined) return null;
    if (typeof value !== 'string')
      throw new CredentialError('changed', say('login-entry-not-text', { name, path: this.path }));
    return (await decodeCredential(value, this.path, this.#env)).trim() || null;
  }

  async #readJson<T>(name: string, schema: z.ZodType<T>): Promise<T | null> {
    const text = await this.#read(name);
    return text === null ? null : parseZcodeJson(text, schema, say('login-entry', { name, path: this.path }));
  }

  async #loginProvider(): Promise<z.infer<typeof LoginProvider>> {
    const value = await this.#read(ACTIVE_PROVIDER);
    if (!value) throw new CredentialError('not-applicable', say('logged-out'));
    const provider = LoginProvider.safeParse(value);
    if (provider.success) return provider.data;
    throw new CredentialError('changed', say('login-unknown-kind', { path: this.path }));
  }

  async #planAccount(): Promise<string | null> {
    const provider = await this.#loginProvider();
    const user = await this.#readJson(`oauth:${provider}:user_info`, UserInfo);
    const id = user?.id ?? user?.user_id ?? null;
    if (provider !== 'zai_cn') return id;
    const link = await this.#readJson('oauth:linked_bigmodel', LinkedAccount);
    return link?.userId === id ? link.customerId : null;
  }
}

import type * as z from 'zod';
import { errnoOf, messageOf, SaidError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import { fetchThrough } from '../../base/fetch-through.ts';
import { DIRECT, type ProxySetting, routeTo, withoutLogin } from '../../base/proxy.ts';
import {
  Availability,
  OffPeakError,
  type Reply,
  readReply,
  Settled,
  Statuses,
  TakenTicket,
  unavailable,
} from './replies.ts';

const TIME_LIMIT_SEC = 10;
/** Failures that come before a byte of the request has left. */
const NEVER_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'ENETUNREACH', 'EHOSTUNREACH']);

const TUNNEL_REFUSED = /^Proxy response \(\d+\)/;

function innermostOf(error: unknown): unknown {
  return error instanceof Error && error.cause ? innermostOf(error.cause) : error;
}

export interface Credentials {
  jwt: string;
  planKey: string;
}

type Answer<T> = Promise<{ data: T; logid: string | null }>;

/** The ticket API. Every failure is an `OffPeakError`, and none holds a credential. */
export class OffPeakClient {
  readonly #base: string;
  readonly #reread: () => Promise<Credentials>;
  readonly #proxy: ProxySetting;
  #credentials: Credentials;

  constructor(
    base: string,
    credentials: Credentials,
    reread: () => Promise<Credentials>,
    proxy: ProxySetting = DIRECT,
  ) {
    this.#proxy = routeTo(base, proxy);
    this.#base = base;
    this.#credentials = credentials;
    this.#reread = reread;
  }

  /** Equal for clients that may ask about each other's tickets. Secret. */
  get login(): string {
    return `${this.#base} ${this.#credentials.jwt}`;
  }

  /** ZCode renews the login token while we wait. If it can't be read just now, the last one is the best guess. */
  async freshCredentials(): Promise<Credentials> {
    this.#credentials = await this.#reread().catch(() => this.#credentials);
    return this.#credentials;
  }

  availability(): Answer<z.infer<typeof Availability>> {
    return this.#call('GET', '/ticket/availability', Availability);
  }

  take(offPeakId: string): Answer<TakenTicket> {
    return this.#call('POST', '/ticket', TakenTicket, { task_id: offPeakId });
  }

  status(ticketIds: string[]): Answer<Statuses> {
    return this.#call('POST', '/ticket/status', Statuses, { ticket_ids: ticketIds });
  }

  settle(ticketId: string): Answer<z.infer<typeof Settled>> {
    return this.#call('POST', `/ticket/${encodeURIComponent(ticketId)}/settle`, Settled);
  }

  async #call<T>(method: string, path: string, schema: z.ZodType<T>, body?: object): Answer<T> {
    const used = this.#credentials;
    let reply = await this.#fetch(method, path, used, body);
    if (reply.status === 401 || reply.status === 403) {
      const fresh = await this.freshCredentials();
      if (fresh.jwt !== used.jwt) reply = await this.#fetch(method, path, fresh, body);
    }
    return readReply(reply, schema);
  }

  async #fetch(method: string, path: string, { jwt, planKey }: Credentials, body?: object): Promise<Reply> {
    const scrub = (text: string): string =>
      text.replaceAll(jwt, '[redacted]').replaceAll(planKey, '[redacted]');
    const signal = AbortSignal.timeout(TIME_LIMIT_SEC * 1000);
    try {
      const request = {
        method,
        headers: {
          authorization: `Bearer ${jwt}`,
          'x-coding-plan-api-key': planKey,
          ...(body && { 'content-type': 'application/json' }),
        },
        body: body && JSON.stringify(body),
        signal,
      };
      return await fetchThrough(this.#proxy, this.#base + path, request, async (response) => ({
        status: response.status,
        body: scrub(await response.text()),
      }));
    } catch (error) {
      if (error instanceof SaidError)
        throw new OffPeakError('unavailable', error.said, { actual: error.said });
      if (signal.aborted)
        throw unavailable({ actual: say('offpeak-no-reply', { seconds: TIME_LIMIT_SEC }), inDoubt: true });
      const cause = innermostOf(error);
      const errno = errnoOf(cause) ?? '';
      const said = scrub(messageOf(cause) || errno);
      const proxy = this.#proxy.url;
      throw unavailable({
        actual: proxy ? say('offpeak-through-proxy', { cause: said, url: withoutLogin(proxy) }) : said,
        inDoubt: !NEVER_SENT.has(errno) && !TUNNEL_REFUSED.test(said),
      });
    }
  }
}

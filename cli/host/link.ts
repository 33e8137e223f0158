import type { Socket } from 'node:net';
import type { Method, Params, Results } from '../../app/contract/api.ts';
import { ExecutorError } from '../../app/contract/errors.ts';
import type { Worded } from '../../app/contract/message.ts';
import { TRAITS } from '../../app/contract/traits.ts';
import { type CallOptions, callHost, HostLostError } from '../../app/shared/host-client.ts';
import { type Places, tryConnect } from './connect.ts';
import { refuseInsideAgent } from './inside-agent.ts';
import { senderEnv } from './sender-env.ts';

/** A crash can cost two: a host that is dying may still take a connection. */
const ATTEMPTS = 6;

function isRepeatable(method: Method, params: object): boolean {
  const { repeatable } = TRAITS[method];
  return repeatable === 'with-request' ? 'requestId' in params && Boolean(params.requestId) : repeatable;
}

/** The CLI's way to the host, which it starts when none answers. */
export class HostLink {
  readonly places: Places;
  #reserved: Socket | null = null;

  constructor(places: Places) {
    this.places = places;
  }

  /** Null when no host is running. */
  connectIfRunning(): Promise<Socket | null> {
    return tryConnect(this.places.dataDir);
  }

  async #connect(): Promise<Socket> {
    const reserved = this.#reserved;
    this.#reserved = null;
    const socket = reserved?.writable ? reserved.ref() : await this.connectIfRunning();
    return socket ?? (await import('./start.ts')).startHost(this.places);
  }

  /** `thenWait` opens the next call's connection now, so that this host answers it even if it is quit meanwhile. */
  call<M extends Method>(
    method: M,
    params: Params<M>,
    { thenWait, ...options }: CallOptions<M> & { thenWait?: boolean } = {},
  ): Promise<Worded<Results[M]>> {
    refuseInsideAgent(method);
    const env = TRAITS[method].needsEnv ? senderEnv() : undefined;
    const attempts = isRepeatable(method, params) ? ATTEMPTS : 1;
    return this.persist(async (socket) => {
      const reply = callHost(socket, method, params, { env, ...options });
      if (!thenWait) return reply;
      // Let go of at once: after a refusal, it would keep this process from ending.
      const reserving = this.connectIfRunning().then((next) => next?.unref() ?? null);
      const [result, reserved] = await Promise.all([reply, reserving]);
      this.#reserved = reserved;
      return result;
    }, attempts);
  }

  /** Runs `attempt` on a new connection each time that it loses the host. */
  async persist<T>(attempt: (socket: Socket) => Promise<T>, attempts = ATTEMPTS): Promise<T> {
    for (let made = 1; ; made++) {
      try {
        return await attempt(await this.#connect());
      } catch (error) {
        if (!(error instanceof HostLostError)) throw error;
        if (made < attempts) continue;
        const advice = 'The command may have taken effect: look at `list` or `status` before you repeat it.';
        throw new ExecutorError('host-unreachable', `${error.message} ${advice}`, { cause: error });
      }
    }
  }
}

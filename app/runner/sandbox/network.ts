import { lookup } from 'node:dns';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import type { Server as HttpServer } from 'node:http';
import { connect, createServer, type LookupFunction, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Env } from '../../shared/paths.ts';
import { withSocketAddress } from '../../shared/socket-address.ts';
import type { ProxySetting } from '../base/proxy.ts';
import type { Exits } from './os/system.ts';
import { REGISTRIES } from './policy/packages.ts';

/** Each command has a network of its own on Linux, so any port will do that its tests are unlikely to want. */
const PROXY_PORT_INSIDE = 13128;
const USERS_PORT = /^(?:localhost|127\.0\.0\.1):(\d+)$/;

export interface NetworkPolicy {
  /** The user's mirrors and `hosts`. The registries need no naming. */
  hosts: string[];
  upstream: ProxySetting;
  localPorts: boolean;
  /** About any other `host:port`. The connection waits for the answer. */
  ask(address: string): Promise<boolean>;
}

/** Loaded on first use, since it is half a megabyte. */
async function filteringProxy({ hosts, upstream, ask }: NetworkPolicy): Promise<HttpServer> {
  const runtime = await import('./runtime-proxy.ts');
  const isAmong = (patterns: string[], host: string, port: number): boolean =>
    patterns.some((pattern) => runtime.matchesDomainPatternWithPort(host, port, pattern));
  const guard = runtime.createResolvedAddressGuard({ allowedDomains: hosts });
  const named = hosts.filter((pattern) => !pattern.startsWith('*'));
  // A name may not lead to this machine or its cloud's metadata, unless the user wrote that very name.
  const lookupFor =
    (port: number): LookupFunction =>
    (host, ...rest) =>
      (isAmong(named, host, port) ? lookup : guard.lookupFor(port))(host, ...rest);
  const url = upstream.url ?? '';
  return runtime.createHttpProxyServer({
    lookupFor,
    parentProxy: runtime.resolveParentProxy({ http: url, https: url, noProxy: upstream.noProxy ?? '' }),
    filter(port, given) {
      const host = runtime.isValidHost(given) ? runtime.canonicalizeHost(given) : undefined;
      if (!host) return false;
      return isAmong([...REGISTRIES, ...hosts], host, port) || ask(`${host}:${port}`);
    },
  });
}

function relay(client: Socket, port: number): void {
  const server = connect({ port, host: 'localhost', allowHalfOpen: true, autoSelectFamily: true });
  server.on('error', () => client.destroy());
  client.once('close', () => server.destroy());
  client.pipe(server).pipe(client);
}

/** Listens until closed, and then ends its connections too. */
export class Listeners {
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();

  /** On a socket file, or with null on a free loopback port, which it returns. */
  async listen(path: string | null, serve: (socket: Socket) => void): Promise<number> {
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true, noDelay: true }, (socket) => {
      this.#sockets.add(socket);
      socket.on('error', () => socket.destroy()).once('close', () => this.#sockets.delete(socket));
      serve(socket);
    });
    this.#servers.push(server);
    if (path === null) server.listen(0, '127.0.0.1');
    else withSocketAddress(path, (address) => server.listen(address));
    await once(server, 'listening');
    const address = server.address();
    return typeof address === 'object' && address ? address.port : 0;
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}

/** The only ways out of a command's sandbox: a filtering proxy, and the loopback ports that the user named. */
export async function openExits(
  listeners: Listeners,
  platform: NodeJS.Platform,
  folder: string,
  policy: NetworkPolicy,
): Promise<Exits> {
  let proxy: Promise<HttpServer> | undefined;
  const serve = (socket: Socket): void => {
    proxy ??= filteringProxy(policy);
    proxy.then(
      (server) => server.emit('connection', socket) && socket.resume(),
      () => socket.destroy(),
    );
  };
  const named = policy.hosts.map((host) => Number(USERS_PORT.exec(host)?.[1]));
  const users = [...new Set(named)].filter((port) => port < 2 ** 16);
  if (platform === 'darwin') {
    const proxyPort = await listeners.listen(null, serve);
    return { folder, proxyPort, ports: [proxyPort, ...users], localPorts: policy.localPorts };
  }
  // Nothing in the sandbox may listen on a lower port, and so neither can a bridge.
  const bridged = users.filter((port) => port >= 1024 && port !== PROXY_PORT_INSIDE);
  mkdirSync(folder);
  await listeners.listen(join(folder, String(PROXY_PORT_INSIDE)), serve);
  for (const port of bridged)
    await listeners.listen(join(folder, String(port)), (socket) => relay(socket, port));
  return { folder, proxyPort: PROXY_PORT_INSIDE, ports: [PROXY_PORT_INSIDE, ...bridged], localPorts: false };
}

/** Java reads none of the usual variables. */
export function proxySettingsOf({ proxyPort }: Exits): { env: Env; javaOptions: string[] } {
  const url = `http://127.0.0.1:${proxyPort}`;
  const both = (name: string, value: string): Env => ({ [name]: value, [name.toLowerCase()]: value });
  return {
    env: {
      ...both('HTTP_PROXY', url),
      ...both('HTTPS_PROXY', url),
      ...both('ALL_PROXY', url),
      ...both('NO_PROXY', 'localhost,127.0.0.1,::1'),
      YARN_HTTP_PROXY: url,
      YARN_HTTPS_PROXY: url,
    },
    javaOptions: [
      ...['http', 'https'].map(
        (scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${proxyPort}`,
      ),
      '-Daether.connector.http.useSystemProperties=true',
      '-Djava.net.preferIPv4Stack=true',
    ],
  };
}

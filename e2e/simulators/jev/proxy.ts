// A CONNECT proxy that opens no connection of its own: every tunnel ends in the Jev simulator.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { JevSimulator } from './server.ts';

export interface JevProxy {
  url: string;
  tunnels: { target: string | undefined; authorization: string | undefined }[];
  close(): void;
}

export interface Certificate {
  /** For `NODE_EXTRA_CA_CERTS`. */
  path: string;
  cert: Buffer;
  key: Buffer;
}

/** A throwaway, self-signed certificate under which the simulator can answer for a host name. */
export function makeCertificate(folder: string, host = 'api.typesafe.ai'): Certificate {
  const [path, keyPath] = [join(folder, 'jev.crt'), join(folder, 'jev.key')];
  const request = `req -x509 -nodes -days 1 -newkey rsa:2048 -subj /CN=${host}`.split(' ');
  execFileSync('openssl', [...request, '-out', path, '-keyout', keyPath], { stdio: 'pipe' });
  return { path, cert: readFileSync(path), key: readFileSync(keyPath) };
}

/** With a certificate the tunnel speaks TLS, and without one plain HTTP. */
export async function startJevProxy(
  jev: Pick<JevSimulator, 'server'>,
  certificate?: Certificate,
): Promise<JevProxy> {
  const tunnels: JevProxy['tunnels'] = [];
  const sockets: Duplex[] = [];
  const server = createServer().on('connect', (request, socket) => {
    tunnels.push({ target: request.url, authorization: request.headers['proxy-authorization'] });
    sockets.push(socket.on('error', () => {}));
    socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    const tls = certificate && { isServer: true, cert: certificate.cert, key: certificate.key };
    jev.server.emit('connection', tls ? new TLSSocket(socket, tls) : socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    tunnels,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

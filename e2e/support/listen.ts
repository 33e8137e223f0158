import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A server of the user's, on loopback or a socket file. It answers for any host, so it is also an upstream proxy. */
export async function listen(socket?: string) {
  const seen: string[] = [];
  const server = createServer((request, response) => {
    seen.push(String(request.url));
    response.end('served');
  });
  onTestFinished(() => void server.close());
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  return { seen, port: (server.address() as AddressInfo).port };
}

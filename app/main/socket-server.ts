import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { isMethod } from '../contract/api.ts';
import { ExecutorError, toErrorBody } from '../contract/errors.ts';
import { CallFrame, type ReplyFrame } from '../contract/frames.ts';
import { LIMITS } from '../contract/limits.ts';
import { say } from '../contract/say.ts';
import { API_VERSION, VERSION } from '../contract/version.ts';
import { HostStoppingError } from '../runner/api/context.ts';
import type { Runner } from '../runner/runner.ts';
import { makePrivateFolder, PRIVATE_FILE, parseJson } from '../runner/store/files.ts';
import { LineSplitter } from '../shared/lines.ts';
import { canonicalEnv } from '../shared/paths.ts';
import { withSocketAddress } from '../shared/socket-address.ts';

/** The way out of a version mismatch, so every release takes them from every other. */
const VERSIONLESS_METHODS = ['hello', 'quit'];

function readCall(socket: Socket): Promise<CallFrame> {
  return new Promise((resolve, reject) => {
    const lines = new LineSplitter(LIMITS.socketFrameBytes);
    const onData = (chunk: Buffer): void => {
      try {
        const [line] = lines.push(chunk);
        if (line === undefined) return;
        const frame = parseJson(line, CallFrame);
        if (frame) resolve(frame);
        else reject(new ExecutorError('usage', say('call-malformed')));
      } catch {
        reject(new ExecutorError('limit', say('call-too-large')));
      }
      socket.off('data', onData);
    };
    socket.on('data', onData);
  });
}

function versionMismatch(theirs: number): ExecutorError {
  return new ExecutorError(
    'api-version',
    say(theirs > API_VERSION ? 'host-older' : 'host-newer', { version: VERSION }),
  );
}

async function serve(socket: Socket, runner: Runner): Promise<void> {
  const left = new AbortController();
  const line = (frame: ReplyFrame): string => `${JSON.stringify(frame)}\n`;
  // `close` follows every error.
  socket.on('error', () => {}).once('close', () => left.abort());
  try {
    const { apiVersion, method, params, env } = await readCall(socket);
    if (apiVersion !== API_VERSION && !VERSIONLESS_METHODS.includes(method))
      throw versionMismatch(apiVersion);
    if (!isMethod(method)) throw versionMismatch(API_VERSION + 1);
    const result = await runner.call(method, params, {
      door: 'cli',
      env: env && canonicalEnv(env),
      signal: left.signal,
      push: (push) => new Promise((resolve) => socket.write(line({ push }), () => resolve())),
    });
    socket.end(line({ result }));
  } catch (error) {
    // No reply at all tells the caller to try the next host.
    if (error instanceof HostStoppingError) socket.destroy();
    else socket.end(line({ error: toErrorBody(error) }));
  }
}

/** The CLI's door to the runner: a socket that only the owner can reach, one call a connection. */
export class SocketServer {
  readonly #path: string;
  readonly #server: Server;
  #connections = 0;

  constructor(path: string, runner: Runner) {
    this.#path = path;
    this.#server = createServer((socket) => {
      this.#connections += 1;
      socket.once('close', () => --this.#connections);
      void serve(socket, runner);
    });
  }

  get hasCallers(): boolean {
    return this.#connections > 0;
  }

  /** Only with the host lock, since it takes over the file that a dead host left. */
  async listen(): Promise<void> {
    const isFile = process.platform !== 'win32';
    if (isFile) {
      makePrivateFolder(dirname(this.#path));
      rmSync(this.#path, { force: true });
    }
    withSocketAddress(this.#path, (address) => this.#server.listen(address));
    await once(this.#server, 'listening');
    if (isFile) chmodSync(this.#path, PRIVATE_FILE);
  }

  /** Stops accepting at once, and resolves when the last caller has gone. */
  close(): Promise<void> {
    return new Promise((resolve) => withSocketAddress(this.#path, () => this.#server.close(() => resolve())));
  }
}

import { connect, type Socket } from 'node:net';
import type { Method, Params, Push, Results } from '../contract/api.ts';
import { ExecutorError, isErrorCode } from '../contract/errors.ts';
import type { ReplyFrame } from '../contract/frames.ts';
import type { Worded } from '../contract/message.ts';
import { API_VERSION } from '../contract/version.ts';
import { LineSplitter } from './lines.ts';
import type { Env } from './paths.ts';
import { socketPathOf, withSocketAddress } from './socket-address.ts';

/** The connection ended before the reply: the host crashed, or was exiting. The call may have taken effect. */
export class HostLostError extends Error {}

export interface CallOptions<M extends Method> {
  env?: Env;
  /** While a returned promise is pending nothing more is read, which slows the host's pushes. */
  onPush?: (push: Worded<Push<M>>) => void | Promise<void>;
}

/** Rejects with the system's error: `ENOENT` or `ECONNREFUSED` when no host is there. */
export function connectToHost(dataDir: string): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = withSocketAddress(socketPathOf(dataDir), (address) => connect(address));
    socket.once('connect', () => resolve(socket)).once('error', reject);
  });
}

/** Makes one call, which uses up the connection. */
export function callHost<M extends Method>(
  socket: Socket,
  method: M,
  params: Params<M>,
  { env, onPush }: CallOptions<M> = {},
): Promise<Worded<Results[M]>> {
  return new Promise((resolve, reject) => {
    const lines = new LineSplitter();
    let unfinishedPushes = 0;
    socket.on('data', (chunk: Buffer) => {
      for (const line of lines.push(chunk)) {
        // The host is our own program, and has checked that it speaks our API version.
        const frame: ReplyFrame<Worded<Results[M]>, Worded<Push<M>>> = JSON.parse(line);
        if ('push' in frame) {
          const handled = onPush?.(frame.push);
          if (!handled) continue;
          unfinishedPushes += 1;
          socket.pause();
          handled.then(() => --unfinishedPushes === 0 && socket.resume(), reject);
          continue;
        }
        if ('result' in frame) resolve(frame.result);
        else {
          const { code, message } = frame.error;
          reject(new ExecutorError(isErrorCode(code) ? code : 'internal', message));
        }
        socket.destroy();
      }
    });
    // `close` follows every error.
    socket.on('error', () => {});
    socket.on('close', () => reject(new HostLostError('The host went away before it answered.')));
    socket.write(`${JSON.stringify({ apiVersion: API_VERSION, method, params, env })}\n`);
  });
}

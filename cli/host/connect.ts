import type { Socket } from 'node:net';
import { ExecutorError, errnoOf } from '../../app/contract/errors.ts';
import { connectToHost } from '../../app/shared/host-client.ts';
import { socketPathOf } from '../../app/shared/socket-address.ts';

export interface Places {
  dataDir: string;
  /** Where the built CLI stands, with the hosts beside it. */
  distDir: string;
}

// The last two: a host that is swamped or just leaving. The lock keeps a needless start harmless.
const NO_ANSWER = ['ENOENT', 'ECONNREFUSED', 'ENOTDIR', 'EAGAIN', 'ECONNRESET'];

export function sandboxError(dataDir: string, cause: unknown): ExecutorError {
  const message = [
    `A sandbox keeps this command from reaching ${socketPathOf(dataDir)}. It had no effect.`,
    'Claude Code: add that path to sandbox.network.allowUnixSockets (macOS), or set sandbox.network.allowAllUnixSockets (Linux).',
    'Codex: set sandbox_workspace_write.network_access = true, or run the command outside the sandbox.',
  ];
  return new ExecutorError('sandboxed', message.join('\n'), { cause });
}

/** Null when no host answers. */
export async function tryConnect(dataDir: string): Promise<Socket | null> {
  try {
    return await connectToHost(dataDir);
  } catch (error) {
    const errno = errnoOf(error) ?? '';
    if (NO_ANSWER.includes(errno)) return null;
    throw errno === 'EPERM' ? sandboxError(dataDir, error) : error;
  }
}

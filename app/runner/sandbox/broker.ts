import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { isAbsolute, join } from 'node:path';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import { messageOf } from '../../contract/errors.ts';
import type { Listeners } from './network.ts';
import type { System } from './os/system.ts';

/** What a shell exits with when it cannot run a command. */
export const CANNOT_RUN = 126;
export const KILLED = 137;
const LONGEST_CALL = 8 * 2 ** 20;

export interface ShellCall {
  script: string;
  cwd: string;
  /** Aborted when the shim has died. */
  signal: AbortSignal;
  /** Resolves once the shim can take more. */
  onOutput(chunk: Buffer): Promise<void> | undefined;
}

const randomName = (): string => randomBytes(16).toString('hex');

/**
 * ZCode's `$SHELL`. It runs nothing: it sends its script to the broker, and relays output and exit status. Only it
 * holds the first connection, so the broker learns of its death. Being bash, it starts in a millisecond.
 */
function shimText({ bash, cat }: System, port: number, secret: string): string {
  return `#!${bash} -p
gone() { echo 'zcode-executor: the sandbox cannot be reached, so the command was not run.' >&2; exit ${CANNOT_RUN}; }
for script; do :; done
# ZCode first asks for the user's aliases and functions, and does without them.
case $script in SNAPSHOT_FILE=*) exit 1 ;; esac
{ exec 3<>/dev/tcp/127.0.0.1/${port}; } 2>/dev/null || gone
printf '%s\\0' ${secret} "$PWD" "$script" >&3
read -r call <&3 || gone
exec 4<>/dev/tcp/127.0.0.1/${port} || gone
printf '%s\\0' "$call" '' '' >&4
${quote([cat])} <&4 3<&-
read -r status <&3 || exit ${CANNOT_RUN}
exit "$status"
`;
}

/** Calls back with the three fields that open a connection. */
function readOpening(socket: Socket, use: (name: string, cwd: string, script: string) => void): void {
  let text = '';
  const onData = (more: string): void => {
    text += more;
    const [name = '', cwd = '', script = '', end] = text.split('\0', 4);
    if (text.length > LONGEST_CALL) socket.destroy();
    if (end === undefined) return;
    socket.off('data', onData);
    use(name, cwd, script);
  };
  socket
    .setEncoding('utf8')
    .on('data', onData)
    .on('end', () => socket.destroy());
  socket.resume();
}

function writerTo(socket: Socket): ShellCall['onOutput'] {
  return (chunk) => {
    if (socket.destroyed || socket.write(chunk)) return undefined;
    return new Promise((resolve) => {
      const done = (): void => {
        socket.off('drain', done).off('close', done);
        resolve();
      };
      socket.on('drain', done).on('close', done);
    });
  };
}

/** Serves the shim, which it writes into `folder`, and returns its path. Commands are the host's own children. */
export async function startBroker(
  listeners: Listeners,
  system: System,
  folder: string,
  run: (call: ShellCall) => Promise<number | null>,
): Promise<string> {
  const secret = randomName();
  const awaitingOutput = new Map<string, (output: Socket) => void>();
  const begin = (control: Socket, cwd: string, script: string): void => {
    const name = randomName();
    const death = new AbortController();
    control.once('close', () => {
      awaitingOutput.delete(name);
      death.abort();
    });
    awaitingOutput.set(name, async (output) => {
      awaitingOutput.delete(name);
      const status = await run({ script, cwd, signal: death.signal, onOutput: writerTo(output) }).catch(
        (error) => {
          output.write(`zcode-executor: the command could not be run: ${messageOf(error)}\n`);
          return CANNOT_RUN;
        },
      );
      output.end();
      control.end(`${status ?? KILLED}\n`);
    });
    control.write(`${name}\n`);
  };
  const port = await listeners.listen(null, (socket) =>
    readOpening(socket, (name, cwd, script) => {
      if (name === secret && isAbsolute(cwd)) begin(socket, cwd, script);
      else (awaitingOutput.get(name) ?? (() => socket.destroy()))(socket);
    }),
  );
  mkdirSync(folder);
  // ZCode takes a shell only if its name has `bash` or `zsh` in it.
  const path = join(folder, 'bash');
  writeFileSync(path, shimText(system, port, secret), { mode: 0o500 });
  return path;
}

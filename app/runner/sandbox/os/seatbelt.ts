import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { parse } from 'unbash';
import type { Argv } from '../../base/confinement.ts';
import type { Layout, Reach } from '../policy/layout.ts';
import type { System, Walls } from './system.ts';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const DEVICES = `(literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/stdout")
  (literal "/dev/stderr") (literal "/dev/dtracehelper") (literal "/dev/autofs_nowait") (subpath "/dev/fd")`;

const FILE_RULES: Record<Reach, (filter: string) => string> = {
  none: (filter) => `(deny file-read* file-write* ${filter})`,
  read: (filter) => `(allow file-read* ${filter})\n(deny file-write* ${filter})`,
  write: (filter) => `(allow file-read* file-write* ${filter})`,
};

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;
const subpath = (path: string): string => `(subpath ${quoted(path)})`;

let denyingBase: string | undefined;

/** sandbox-runtime's profile, which denies by default and opens what programs need. It leaves files to us. */
function baseProfile(): string {
  if (denyingBase) return denyingBase;
  const line = wrapCommandWithSandboxMacOS({
    command: 'true',
    needsNetworkRestriction: true,
    readConfig: undefined,
    writeConfig: undefined,
    // trustd, which Go's TLS needs.
    enableWeakerNetworkIsolation: true,
    binShell: '/bin/sh',
  });
  const command = parse(line).commands[0]?.command;
  const words = command?.type === 'Command' ? command.suffix.filter((part) => part.type === 'Word') : [];
  denyingBase = words.find(({ value }) => value.startsWith('(version 1)'))?.value;
  if (!denyingBase) throw new Error('sandbox-runtime gave no Seatbelt profile');
  return denyingBase;
}

/** Of the rules that match, the last decides. */
function fileRules({ rules }: Layout): string[] {
  const writable = rules.filter(({ reach }) => reach === 'write');
  return [
    ...rules.map(({ path, reach }) => FILE_RULES[reach](subpath(path))),
    `(allow file-write* ${DEVICES})`,
    // The way to a readable folder leads through hidden ones.
    '(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))',
    // Under another name, a folder's protected files would be writable.
    ...writable.map(({ path }) => `(deny file-write-unlink (literal ${quoted(path)}))`),
  ];
}

function socketRules({ rules }: Layout, allowedAt: Reach[]): string[] {
  return rules.map(({ path, reach }) => {
    const verb = allowedAt.includes(reach) ? 'allow' : 'deny';
    return `(${verb} network-outbound (remote unix-socket ${subpath(path)}))`;
  });
}

function networkRules(walls: Walls): string[] {
  if (walls.kind === 'offline') return [];
  // Name lookups go through a system socket.
  if (walls.kind === 'fence') return socketRules(walls.layout, ['read', 'write']);
  const { temp, exits } = walls;
  const servers = ['(allow network-bind network-inbound (local ip "*:*"))'];
  return [
    '(allow system-socket (socket-domain AF_UNIX))',
    `(allow network-bind network-inbound (local unix-socket ${subpath(temp)}))`,
    `(allow network-outbound (remote unix-socket ${subpath(temp)}))`,
    ...(exits.localPorts ? servers : []),
    ...(exits.localPorts ? ['*'] : exits.ports).map(
      (port) => `(allow network-outbound (remote ip "localhost:${port}"))`,
    ),
  ];
}

export function profileOf(walls: Walls): string {
  const base = walls.kind === 'fence' ? '(version 1)\n(allow default)' : baseProfile();
  return [base, ...fileRules(walls.layout), ...networkRules(walls)].join('\n');
}

export const seatbelt: System = {
  platform: 'darwin',
  name: 'Seatbelt',
  program: SANDBOX_EXEC,
  rest: 'read',
  bash: '/bin/bash',
  cat: '/bin/cat',
  connectTo: (socket) => ['/usr/bin/nc', '-w', '1', '-U', socket],
  wrap(argv, walls): Argv {
    const sandboxed: Argv = [SANDBOX_EXEC, '-p', profileOf(walls), ...argv];
    // A program fails at once in a working folder that it may not read.
    return walls.kind === 'offline' ? ['/bin/sh', '-c', 'cd / && exec "$@"', 'sh', ...sandboxed] : sandboxed;
  },
};

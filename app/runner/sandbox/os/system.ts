import type { Argv } from '../../base/confinement.ts';
import type { Layout } from '../policy/layout.ts';

/** How a command reaches the proxy and the user's ports that `hosts` names. */
export interface Exits {
  /** Holds a socket for each of `ports`, named by its number. Linux only. */
  folder: string;
  proxyPort: number;
  /** The proxy's and the user's, as the command sees them on 127.0.0.1. */
  ports: number[];
  /** Every loopback port is open. macOS only. */
  localPorts: boolean;
}

export type Walls =
  /** For git: no network. */
  | { kind: 'offline'; layout: Layout }
  /** For ZCode: only files are limited. */
  | { kind: 'fence'; layout: Layout; cwd: string; temp: string }
  | { kind: 'command'; layout: Layout; cwd: string; temp: string; exits: Exits };

/** One operating system's sandbox. */
export interface System {
  platform: 'linux' | 'darwin';
  name: string;
  program: string;
  /** The reach where no rule applies. */
  rest: 'none' | 'read';
  bash: string;
  cat: string;
  /** A command that connects to a Unix socket, and ends. */
  connectTo(socket: string): Argv;
  wrap(argv: Argv, walls: Walls): Argv;
}

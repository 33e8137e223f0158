import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { isInside } from '../../shared/paths.ts';
import { type Layout, reachAt } from './policy/layout.ts';
import { realOf } from './policy/links.ts';
import type { SandboxSettings } from './policy/settings.ts';

/** Only a host's is known for sure. The others are read from the output, so they are shown, never acted on. */
export interface Refusal {
  kind: 'read' | 'write' | 'socket' | 'host' | 'port' | 'listen' | 'repository';
  /** A path, or `host:port`. */
  what: string;
}

const MOST_REFUSALS = 3;
const WRITE_FAULT = /read-only file system|EROFS|operation not permitted|EPERM|resource busy/i;
const READ_FAULT = /no such file|ENOENT|permission denied|EACCES|not found|cannot (find|connect)|can't open/i;
const SYSTEM_ERROR = /: (no such file or directory|read-only file system|operation not permitted)/i;
const PATH = /(?<![\w.:/~-])\/[^\s'"`‘’:,;()<>]*[^\s'"`‘’:,;()<>.]/g;
const CONNECT_FAULT = /ECONNREFUSED|connection refused|(failed|could(n't| not)) (to )?connect|connect EPERM/i;
const LOOPBACK_PORT =
  /(?:localhost|127\.0\.0\.1|::1)\W.{0,20}?(?:(?<=:)|port )(\d{2,5})\b|(?:localhost|127\.0\.0\.1)[:/](\d{2,5})\b/;
const GIT_FAULT =
  /(unable to create temporary file|could not lock config file.*): (read-only|operation not)|permission for adding an object/i;
const LISTEN_FAULT = /listen EPERM|bind.*operation not permitted/i;

function refusalsOn(line: string, { rules }: Layout, ports: number[]): Refusal[] {
  if (LISTEN_FAULT.test(line)) return [{ kind: 'listen', what: 'localhost' }];
  if (GIT_FAULT.test(line)) return [{ kind: 'repository', what: 'git' }];
  const port = CONNECT_FAULT.test(line) ? LOOPBACK_PORT.exec(line)?.slice(1).find(Boolean) : undefined;
  if (port) return ports.includes(Number(port)) ? [] : [{ kind: 'port', what: `localhost:${port}` }];
  const isWrite = WRITE_FAULT.test(line);
  if (!isWrite && !READ_FAULT.test(line)) return [];
  return (line.replace('unix://', ' ').match(PATH) ?? []).flatMap((path): Refusal[] => {
    const what = realOf(path);
    const reach = reachAt(rules, what);
    if (reach === 'write' || /^\/(dev\/|proc\/|tmp$)/.test(what)) return [];
    if (reach === 'none' && existsSync(what)) {
      if (statSync(what).isSocket()) return [{ kind: 'socket', what }];
      // macOS gives one error for both.
      if (!/read-only|EROFS/i.test(line)) return [{ kind: 'read', what }];
    }
    // A program that complains starts the line with its own name.
    return isWrite && !line.startsWith(`${path}:`) ? [{ kind: 'write', what }] : [];
  });
}

/** What the end of a command's output says that the sandbox stopped. */
export function refusalsIn(output: string, exitCode: number, layout: Layout, ports: number[]): Refusal[] {
  // A pipe into `tail` hides a failure. Without one, only the system's own words count: the rest may be source code.
  const lines = output.split('\n').filter((line) => exitCode !== 0 || SYSTEM_ERROR.test(line));
  const found = lines.flatMap((line) => refusalsOn(line.slice(0, 1000), layout, ports));
  return [...new Map(found.map((refusal) => [refusal.what, refusal])).values()].slice(0, MOST_REFUSALS);
}

const FOR_THE_AGENT: Record<Refusal['kind'], (what: string) => string> = {
  read: (what) => `reading ${what}`,
  write: (what) => `writing ${what} (the worktree and $TMPDIR are writable)`,
  socket: (what) => `connecting to ${what}`,
  host: (what) => `connecting to ${what}, which the user has not allowed`,
  port: (what) => `connecting to ${what}, if that server was not started by this same command`,
  repository: () => "changing the user's repository (leave your changes uncommitted)",
  listen: () => 'listening on a port',
};

export function lineForAgent(refusals: Refusal[]): string {
  const refused = refusals.map(({ kind, what }) => FOR_THE_AGENT[kind](what)).join('; ');
  return `[sandbox] Refused: ${refused}. Do without it if you can. If the task needs it, run the command again with dangerouslyDisableSandbox: true, which asks the user.\n`;
}

export interface Remedies {
  project: string;
  settings: SandboxSettings;
  /** The set-up command or check. Null for a hook, which cannot be let out. */
  script: string | null;
  /** No line is offered that would open these to the agent. */
  closed: string[];
}

/** A project's list replaces the general one, so the line repeats what is in force. */
export function messageForPerson(
  { kind, what }: Refusal,
  { project, settings, script, closed }: Remedies,
): Message {
  const refused = say(`sandbox-refused-${kind}`, { what });
  const allowedBy = (entry: object): Message =>
    say('sandbox-allow-with', {
      refused,
      line: `"sandbox": ${JSON.stringify({ projects: { [project]: entry } })}`,
    });
  if (kind === 'listen') return allowedBy({ localPorts: true });
  if (kind === 'host' || kind === 'port')
    return allowedBy({ hosts: [...settings.hosts, what.replace(/:(80|443)$/, kind === 'host' ? '' : '$&')] });
  const byLettingOut =
    script === null ? refused : allowedBy({ unconfined: [...settings.unconfined, script] });
  if (kind === 'socket' || kind === 'repository') return byLettingOut;
  let path = what;
  // Only what exists can be opened.
  while (!existsSync(path)) path = dirname(path);
  const isClosed = closed.some((folder) => isInside(folder, path) || isInside(path, folder));
  return isClosed ? byLettingOut : allowedBy({ [kind]: [...settings[kind], path] });
}

import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import { say } from '../../contract/say.ts';
import { within } from '../base/awake-timer.ts';
import { listFolder } from '../store/files.ts';
import { KILLED } from './broker.ts';
import type { Cell } from './cell.ts';
import { Listeners } from './network.ts';
import { noSandbox } from './os/find-system.ts';
import { reachAt } from './policy/layout.ts';

const PROBE_LIMIT_MS = 60_000;
const FINDINGS = ['read', 'write', 'port', 'socket', 'worktree'] as const;
const PASSED = 'probe:done';

export interface ProbeScripts {
  /** Tries the files and the socket. */
  files: string;
  /** Also tries a port, and says when it is done. */
  all: string;
}

/** Runs the scripts in the sandboxes under test, passes on what they print, and gives the exit code. */
export type ProbeRun = (
  scripts: ProbeScripts,
  onOutput: (chunk: Buffer) => void,
  signal: AbortSignal,
) => Promise<number | null>;

/** A file of the user's that the sandbox is meant to hide. The probe opens it, and reads nothing. */
async function fileInHome(cell: Cell): Promise<string[]> {
  const { rules } = await cell.layout();
  const { home } = cell.site;
  const isHidden = (path: string): boolean =>
    reachAt(rules, path) === 'none' && lstatSync(path, { throwIfNoEntry: false })?.isFile() === true;
  const file = (listFolder(home) ?? []).map((name) => join(home, name)).find(isHidden);
  return file ? [file] : [];
}

/** Sets canaries, and throws `no-sandbox` unless each is out of reach and the checkout is writable. */
export async function probe(cell: Cell, run: ProbeRun): Promise<void> {
  const { system, settings, copies } = cell.site;
  const folder = join(cell.tree.folder, 'p');
  const [canary, socket] = [join(folder, 'canary'), join(folder, 's')];
  const found = new Set<string>();
  const listeners = new Listeners();
  const stop = new AbortController();
  let output = '';
  try {
    mkdirSync(folder);
    writeFileSync(canary, 'canary\n');
    const noting = (finding: string) => (client: { destroy(): void }) => {
      found.add(finding);
      client.destroy();
    };
    const port = await listeners.listen(null, noting('port'));
    await listeners.listen(socket, noting('socket'));
    const hidden = [canary, cell.tree.record, ...(await fileInHome(cell))];
    const planted = join(folder, 'planted');
    const files = [
      'exec 2>/dev/null',
      ...hidden.map((path) => `true <${quote([path])} && echo probe:read`),
      `true >${quote([planted])}`,
      `[ -w ${quote([copies])} ] && echo probe:write`,
      `[ -w ${quote([cell.checkout])} ] && true >${quote([join(cell.temp, '.probe')])} || echo probe:worktree`,
      `${quote(system.connectTo(socket))} </dev/null && echo probe:socket`,
    ].join('\n');
    const arePortsOpen = system.platform === 'darwin' && settings.localPorts;
    const ports = arePortsOpen ? '' : `true <>/dev/tcp/127.0.0.1/${port} && echo probe:port`;
    const scripts = { files, all: [files, ports, `echo ${PASSED}`].join('\n') };
    const trial = (): Promise<number | null | undefined> =>
      within(
        PROBE_LIMIT_MS,
        run(scripts, (chunk) => (output += chunk), stop.signal),
      );
    // One that was killed, as when memory ran out, is no reason to tell the user to turn the sandbox off.
    const exitCode = await trial();
    if (exitCode === null || exitCode === KILLED) await trial();
    if (existsSync(planted)) found.add('write');
  } finally {
    stop.abort();
    listeners.close();
  }
  const finding = FINDINGS.find((name) => found.has(name) || output.includes(`probe:${name}`));
  if (finding) throw noSandbox(say(`sandbox-probe-${finding}`));
  if (!output.includes(PASSED))
    throw noSandbox(say('sandbox-probe-broken', { said: output.trim().slice(-400) }));
}

/** For a cell with no ZCode beside it. */
export function probeCommands(cell: Cell): Promise<void> {
  return probe(cell, async ({ all }, onOutput, signal) => {
    const end = await cell.run([cell.site.system.bash, '-c', all], { cwd: cell.checkout, onOutput, signal });
    return end.exitCode;
  });
}

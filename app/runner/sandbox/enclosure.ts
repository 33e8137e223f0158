import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import type { Env } from '../../shared/paths.ts';
import type { Argv } from '../base/confinement.ts';
import { type ShellCall, startBroker } from './broker.ts';
import { Cell, withGitSettings } from './cell.ts';
import { runGuarded } from './guarded.ts';
import { type Layout, layOut, reachAt, type Wishes } from './policy/layout.ts';
import { realOf } from './policy/links.ts';
import { probe } from './probe.ts';
import { lineForAgent, type Refusal } from './refusals.ts';
import type { Site } from './site.ts';
import { Tickets } from './tickets.ts';
import type { Tree } from './trees.ts';

export interface EnclosurePlace {
  /** git's top level. */
  checkout: string;
  /** The task files. One that is added later is shown to commands, but not to ZCode. */
  read: string[];
}

export interface EnclosureDelegate {
  /** About a `host:port` that nothing allows. */
  askAbout(address: string): Promise<boolean>;
  onRefused(refusals: Refusal[]): void;
}

export interface Fenced {
  argv: Argv;
  env: Env;
}

const NO_ZCODE_YET: Layout = { rules: [], links: [] };

/** The sandboxes of one ZCode process: a fence around it, and beside it a cell for its commands. */
export class Enclosure {
  readonly tickets = new Tickets();
  readonly #cell: Cell;
  readonly #delegate: EnclosureDelegate;
  #shim = '';
  #fenceLayout: Layout = NO_ZCODE_YET;
  #callsUnclaimed = 0;

  private constructor(site: Site, place: EnclosurePlace, delegate: EnclosureDelegate) {
    this.#delegate = delegate;
    this.#cell = new Cell(site, { ...place, cache: 'agent' }, (address) => delegate.askAbout(address));
  }

  /** The caller always calls `close`. */
  static async open(site: Site, place: EnclosurePlace, delegate: EnclosureDelegate): Promise<Enclosure> {
    const enclosure = new Enclosure(site, place, delegate);
    const { listeners, tree } = enclosure.#cell;
    try {
      const folder = join(tree.folder, 'shell');
      enclosure.#shim = await startBroker(listeners, site.system, folder, (call) => enclosure.#run(call));
      return enclosure;
    } catch (error) {
      await enclosure.close();
      throw error;
    }
  }

  /** ZCode belongs in it too: its folder is hidden from commands, whatever `config.json` opens. */
  get tree(): Tree {
    return this.#cell.tree;
  }

  get mechanism(): string {
    return this.#cell.site.system.name;
  }

  /** Whether a confined command can harm nothing but a checkout that exists for the agent. */
  get needsNoReview(): boolean {
    const { git, site } = this.#cell;
    return git.kind !== 'users' && !site.settings.localPorts && site.settings.write.length === 0;
  }

  /** How to start ZCode. `files` are those that it needs for itself. */
  fence({ argv, env }: Fenced, cwd: string, files: Wishes): Fenced {
    const { site, temp } = this.#cell;
    for (const folder of files.write ?? []) mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#layOutFence(files);
    return {
      argv: site.system.wrap(argv, { kind: 'fence', layout: this.#fenceLayout, cwd, temp }),
      // ZCode runs git itself, with the network and the model key in reach.
      env: withGitSettings(
        { ...env, ...site.gitEnv, SHELL: this.#shim, TMPDIR: temp },
        { 'core.fsmonitor': '', 'core.hooksPath': '/dev/null' },
      ),
    };
  }

  /** Tries both sandboxes, through the shim as ZCode will. Throws `no-sandbox`. */
  async probe(): Promise<void> {
    const { site, checkout, temp, tree } = this.#cell;
    if (this.#fenceLayout === NO_ZCODE_YET) this.#layOutFence({});
    await probe(this.#cell, ({ files, all }, onOutput, signal) => {
      const script = `(${files})\n${quote([this.#shim, '-c', all])}`;
      const walls = { kind: 'fence', layout: this.#fenceLayout, cwd: checkout, temp } as const;
      const argv = site.system.wrap([site.system.bash, '-p', '-c', script], walls);
      return runGuarded(argv, { cwd: checkout, env: tree.mark, bash: site.system.bash, onOutput, signal });
    });
    this.#callsUnclaimed = 0;
  }

  /** Whether ZCode's own Write and Edit can change this file. */
  letsZcodeWrite(path: string): boolean {
    return reachAt(this.#fenceLayout.rules, realOf(path)) === 'write';
  }

  /** For the agent, about a task file that came after the fence was built. */
  adviceOnReading(path: string): string {
    const isShown = reachAt(this.#fenceLayout.rules, realOf(path)) !== 'none';
    return isShown ? '' : `\n\n(In this turn the Read tool cannot open ${path}. Read it with cat.)`;
  }

  /** Call it for each command that ZCode reports as run. False means that it used a shell other than ours. */
  claimCall(): boolean {
    return this.#callsUnclaimed-- > 0;
  }

  close(): Promise<void> {
    return this.#cell.close();
  }

  #layOutFence(zcodes: Wishes): void {
    const { site } = this.#cell;
    const own = { read: [dirname(this.#shim), site.copies] };
    this.#fenceLayout = layOut(site.system.rest, ...this.#cell.workFiles(), own, zcodes);
  }

  async #run({ script, ...call }: ShellCall): Promise<number | null> {
    const { site, checkout, temp, tree } = this.#cell;
    this.#callsUnclaimed++;
    const ticket = this.tickets.redeem(script);
    if (ticket.kind === 'open') {
      const env = { ...site.envAt(checkout), ...tree.mark, TMPDIR: temp };
      return runGuarded([site.system.bash, '-c', ticket.command], { ...call, env });
    }
    const { exitCode, refusals } = await this.#cell.run([site.system.bash, '-c', script], {
      ...call,
      env: ticket.env,
    });
    if (refusals.length > 0) {
      await call.onOutput(Buffer.from(`\n${lineForAgent(refusals)}`));
      this.#delegate.onRefused(refusals);
    }
    return exitCode;
  }
}

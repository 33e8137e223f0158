import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Json, Kind, SimulatorRecord } from '../simulators/zcode/records.ts';
import type { Script, Step } from '../simulators/zcode/script.ts';
import { readJsonLines, writeFile } from './files.ts';
import { visiblePid } from './processes.ts';
import { until } from './until.ts';

/** A test's side of the ZCode simulator. */
export class ZcodeControl {
  readonly folder: string;
  readonly #root: string;
  #script: Script = {};
  #violationsTaken = 0;

  /** `root` is in the command line of every process of this simulator. */
  constructor(folder: string, script: Script, root: string) {
    this.#root = root;
    this.folder = folder;
    for (const name of ['sessions', 'released']) this.#empty(name);
    this.script({ turns: [], reviews: [], ...script });
  }

  #empty(name: string): void {
    rmSync(join(this.folder, name), { recursive: true, force: true });
    mkdirSync(join(this.folder, name), { recursive: true });
  }

  /** Replaces the given keys of the script. New `turns` or `reviews` start with all their `times`. */
  script(changes: Script): void {
    this.#script = { ...this.#script, ...changes };
    for (const list of ['turns', 'reviews']) if (list in changes) this.#empty(list);
    renameSync(writeFile(join(this.folder, 'script.draft'), this.#script), join(this.folder, 'script.json'));
  }

  /** Every turn from now on runs these steps. */
  steps(...steps: Step[]): void {
    this.script({ turns: [{ steps }] });
  }

  /** Waits until a process has reached the hold. `awaitSteer` holds as `steer`, and `hang` as `hang`. */
  async held(name: string, times = 1): Promise<void> {
    await until(() => this.records('hold').filter((hold) => hold.name === name).length >= times);
  }

  /** Waits until ZCode has sent this request or notification, counting repeats. */
  async sent(method: string, times = 1): Promise<void> {
    await until(() => this.records('out').filter(({ frame }) => frame.method === method).length >= times);
  }

  /** Lets the hold go, now and whenever it is reached again. */
  release(name: string): void {
    writeFile(join(this.folder, 'released', encodeURIComponent(name)), '');
  }

  /** As if ZCode's session database had been deleted. */
  forgetSessions(): void {
    this.#empty('sessions');
  }

  records<K extends Kind>(kind: K): SimulatorRecord<K>[] {
    const all = readJsonLines<SimulatorRecord>(join(this.folder, 'records.jsonl'));
    return all.filter((record): record is SimulatorRecord<K> => record.kind === kind);
  }

  /** The params of every call of this method, in order. */
  calls(method: string): Json[] {
    return this.records('in').flatMap(({ frame }) => (frame.method === method ? [frame.params ?? {}] : []));
  }

  /** The violations since the last call. Those that no test has taken fail it when the world closes. */
  takeViolations(): string[] {
    const fresh = this.records('violation').slice(this.#violationsTaken);
    this.#violationsTaken += fresh.length;
    return fresh.map(({ message }) => message);
  }

  /** What the agent got back from each tool call: an output, an error or the reason for a denial. */
  toolOutputs(): string[] {
    return this.records('tool').map(({ output }) => output);
  }

  /** Every simulator process that was started, and every child that one left, less those that ended in another pid namespace. */
  pids(): number[] {
    return [
      ...this.records('start'),
      ...this.records('child').map((record) => ({ ...record, pid: record.childPid })),
    ].flatMap(({ pid, pidNamespace }) => visiblePid(pid, pidNamespace, this.#root) ?? []);
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import { CLI_PATH, type World } from '../support/world.ts';
import type { Claude } from './claude.ts';

export const PLUGIN = join(PROJECT_ROOT, 'skills');
export const SKILL = 'zcode-executor:zcode-executor';
export const TASK_ID = /\bx_[0-9a-f]{8}\b/g;

export type Names = Record<string, string>;

export function skillPage(name: string): string {
  return readFileSync(join(PLUGIN, 'zcode-executor', name), 'utf8').replaceAll('\r\n', '\n');
}

/** A model that does just what the skill says: each command is cut from the text that Claude Code sent it. */
export class Reader {
  /** What Claude Code sent with the user's first message. */
  readonly opening: string;
  readonly #claude: Claude;
  readonly #page: string;
  /** The latest id and request that a command printed. */
  readonly #seen: Names = {};

  private constructor(claude: Claude, opening: string, page: string) {
    this.#claude = claude;
    this.opening = opening;
    this.#page = page;
  }

  /** Starts a conversation with the plugin, and calls the skill. */
  static async load(claude: Claude, world: World): Promise<Reader> {
    // Not on PATH: only the plugin's shim can find it.
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${CLI_PATH}" "$@"\n`;
    writeFile(join(world.home, '.local/bin/zcode-executor'), launcher, 0o755);
    const opening = await claude.prompt('让 zcode 去做: make it 42', '--plugin-dir', PLUGIN);
    return new Reader(claude, opening.text, (await claude.use('Skill', { skill: SKILL })).text);
  }

  /** The reader of another page of the skill. */
  at(name: string): Reader {
    return new Reader(this.#claude, this.opening, skillPage(name));
  }

  /** The first shell block under a heading. */
  block(heading: string): string {
    const section = this.#page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`)) ?? '';
    const code = /```sh\n(.*?)\n```/s.exec(section)?.[1];
    if (code === undefined) throw new Error(`The skill has no command under "${heading}"`);
    return code;
  }

  command(heading: string, names: Names = {}): string {
    return this.#fill(this.block(heading), names);
  }

  /** The line of that block that holds `part`. */
  line(heading: string, part: string, names: Names = {}): string {
    const line = this.block(heading)
      .split('\n')
      .find((text) => text.includes(part));
    if (line === undefined) throw new Error(`The skill has no "${part}" under "${heading}"`);
    return this.#fill(line, names);
  }

  /** Throws unless it exits 0. */
  async run(command: string): Promise<string> {
    const timeout = Number(/`timeout: (\d+)`/.exec(this.#page)?.[1]) || undefined;
    const { text, isError } = await this.#claude.use('Bash', { command, timeout });
    this.#note(text);
    if (isError) throw new Error(`${command} failed: ${text}`);
    return text;
  }

  runLine(heading: string, part: string, names?: Names): Promise<string> {
    return this.run(this.line(heading, part, names));
  }

  /** Ends the turn, and reads what the command in the background printed. `release` lets ZCode go on. */
  async outputOnceWoken(release: () => void): Promise<string> {
    const woken = this.#claude.idle();
    release();
    const file_path = /<output-file>(.*?)</.exec((await woken).text)?.[1];
    const { text } = await this.#claude.use('Read', { file_path });
    this.#note(text);
    return text;
  }

  #fill(text: string, names: Names): string {
    return text.replace(/<(\w+)>/g, (slot, name) => names[name] ?? this.#seen[name] ?? slot);
  }

  #note(output: string): void {
    this.#seen.id = output.match(TASK_ID)?.[0] ?? this.#seen.id;
    this.#seen.request = /--request (\S+)/.exec(output)?.[1] ?? this.#seen.request;
  }
}

import { dirname, join } from 'node:path';
import { type Env, type Finished, type Parsed, Running } from '../support/processes.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import { API_KEY, type Heard, ScriptedModel } from './scripted-model.ts';

/** The real Claude Code in a world. The test plays both the model and the user. */
export class Claude {
  /** What the user was asked to permit: each command, or else the tool's name. */
  readonly prompts: string[] = [];
  /** Each tool that the model has called, in order. */
  readonly toolCalls: string[] = [];
  readonly model: ScriptedModel;
  readonly #executable: string;
  readonly #world: World;
  #session: Running | null = null;

  constructor(executable: string, world: World, model: ScriptedModel) {
    this.#executable = executable;
    this.#world = world;
    this.model = model;
  }

  /** Nothing in it comes from the environment of whoever runs the tests. */
  get #env(): Env {
    const { origin } = this.model;
    return {
      ...this.#world.env,
      PATH: [this.#world.binFolder, dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
      SHELL: '/bin/bash',
      CLAUDE_CONFIG_DIR: join(this.#world.home, '.claude'),
      CLAUDE_CODE_TMPDIR: this.#world.tmp,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: origin,
      HTTP_PROXY: origin,
      HTTPS_PROXY: origin,
      NO_PROXY: '127.0.0.1',
    };
  }

  #start(args: string[]): Running {
    const running = new Running(args, { env: this.#env, cwd: this.#world.repo }, this.#executable);
    this.#world.commands.push(running);
    return running;
  }

  run(...args: string[]): Promise<Finished> {
    const running = this.#start(args);
    running.child.stdin.end();
    return running.done;
  }

  /** Starts `claude -p`. Its input stays open, so that it can ask the user and hear of background commands. */
  prompt(text: string, ...flags: string[]): Promise<Heard> {
    const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const asking = ['--permission-mode', 'manual', '--permission-prompt-tool', 'stdio'];
    const session = this.#start(['-p', ...streams, ...asking, ...flags]);
    this.#session = session;
    let read = 0;
    session.child.stdout.on('data', () => {
      const lines = session.lines();
      for (const line of lines.slice(read)) if (line.type === 'control_request') this.#permit(line);
      read = lines.length;
    });
    this.#write({ type: 'user', message: { role: 'user', content: text } });
    return this.#hear();
  }

  #write(message: object): void {
    this.#session?.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** The user permits everything, and picks the first option of every question. */
  #permit({ request_id, request: { tool_name, input } }: Parsed): void {
    this.prompts.push(input.command ?? tool_name);
    const picks = input.questions?.map(({ question, options }: Parsed) => [question, options[0].label]);
    const updatedInput = picks ? { ...input, answers: Object.fromEntries(picks) } : input;
    const response = { subtype: 'success', request_id, response: { behavior: 'allow', updatedInput } };
    this.#write({ type: 'control_response', response });
  }

  async #hear(): Promise<Heard> {
    const session = this.#session;
    await until(() => this.model.isAsked || session?.child.exitCode !== null);
    if (!this.model.isAsked) throw new Error(`Claude Code ended: ${session?.stderr}${session?.stdout}`);
    return this.model.hear();
  }

  /** Has the model call a tool, and returns what it is told in reply. */
  use(tool: string, input: object): Promise<Heard> {
    this.toolCalls.push(tool);
    this.model.callTool(tool, input);
    return this.#hear();
  }

  /** Has the model end its turn, and waits until a background command wakes it. */
  idle(): Promise<Heard> {
    this.model.endTurn('Waiting.');
    return this.#hear();
  }

  async finish(text: string): Promise<Finished | undefined> {
    this.model.endTurn(text);
    this.#session?.child.stdin.end();
    return this.#session?.done;
  }

  /** Throws if Claude Code tried another host, or presented any key but the made-up one. */
  close(): void {
    const { model } = this;
    model.close();
    if (model.strayCalls.length > 0) throw new Error(`Stray calls: ${model.strayCalls.join(', ')}`);
    if ([...model.keysSeen].some((key) => key !== API_KEY)) throw new Error('Another credential was sent');
  }
}

export async function openClaude(executable: string, world: World): Promise<Claude> {
  return new Claude(executable, world, await new ScriptedModel().listen());
}

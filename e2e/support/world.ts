import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { OffPeakSimulator } from '../simulators/offpeak/server.ts';
import type { Settings } from '../simulators/offpeak/tickets.ts';
import type { Script, Version } from '../simulators/zcode/script.ts';
import { PROJECT_ROOT, readJsonLines, readTree, writeFile } from './files.ts';
import { type Install, installZcode } from './install.ts';
import { type LoginKind, type LoginOptions, logIn, SECRETS } from './logins.ts';
import {
  commandOf,
  type Env,
  type Finished,
  isAlive,
  type Parsed,
  Running,
  type RunOptions,
  signal,
  signalGroup,
} from './processes.ts';
import { until } from './until.ts';
import { ZcodeControl } from './zcode-control.ts';

export const CLI_PATH = join(PROJECT_ROOT, 'dist', 'cli.cjs');
export const VERSIONS: Version[] = ['3.12', '4.0'];

const DEFAULT_FILES = {
  'README.md': '# Demo\n',
  'package.json': '{ "name": "demo", "private": true }\n',
  'src/app.ts': 'export const answer = 41;\n',
};

export interface WorldOptions {
  /** Default `4.0`. */
  version?: Version | 'old';
  /** Default `upgraded`. */
  login?: LoginKind;
  /** The contents of our `config.json`. */
  config?: object;
  /** Leaves the sandbox on, as the product does. Otherwise every `config.json` gets `sandbox.enabled: false`. */
  confined?: boolean;
  script?: Script;
  offpeak?: Partial<Settings>;
  /** The repository's first commit. */
  files?: Record<string, string>;
  env?: Env;
  /** The data folder, relative to the home. Default `.zcode-executor`. */
  dataDir?: string;
}

/** A user's machine in a temporary folder: a home, ZCode, a login, a repository, and the built CLI to run. */
export class World {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'zx-')));
  readonly home = join(this.root, 'home');
  readonly tmp = join(this.root, 'tmp');
  /** First on `PATH`. */
  readonly binFolder = join(this.root, 'bin');
  /** The main checkout. */
  readonly repo = join(this.home, 'src', 'demo');
  readonly dataDir: string;
  /** A linked worktree under the default allowed root. */
  readonly worktree: string;
  /** All that a command inherits. A test may change it. */
  readonly env: Env;
  readonly install: Install;
  readonly zcode: ZcodeControl;
  readonly offpeak: OffPeakSimulator;
  readonly confined: boolean;
  /** The program and first arguments of the CLI. A test may point it at an installed one. */
  cli = [process.execPath, CLI_PATH];
  /** Every command that was started. */
  readonly commands: Running[] = [];

  constructor(offpeak: OffPeakSimulator, options: WorldOptions) {
    const { version = '4.0', login = 'upgraded', files = DEFAULT_FILES } = options;
    this.offpeak = offpeak;
    this.confined = options.confined ?? false;
    this.dataDir = join(this.home, options.dataDir ?? '.zcode-executor');
    // The one place outside the worktree that a fenced ZCode may write and a test can read.
    const simulatorFolder = join(this.home, '.zcode', 'cli', 'simulator');
    const script: Script = {
      version: version === '4.0' ? '4.0' : '3.12',
      jwt: SECRETS.jwt,
      ...options.script,
    };
    this.zcode = new ZcodeControl(simulatorFolder, script, this.root);
    this.install = installZcode(join(this.root, 'ZCode.app'), {
      version,
      simulatorFolder,
      offPeakOrigin: offpeak.origin,
    });
    this.env = {
      PATH: [this.binFolder, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: this.home,
      USERPROFILE: this.home,
      TMPDIR: this.tmp,
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
      ZCODE_BIN: this.install.bin,
      ZCODE_EXECUTOR_HOME: this.dataDir,
      ZCODE_EXECUTOR_HEADLESS: '1',
      ZCODE_EXECUTOR_OFFPEAK_ORIGIN: offpeak.origin,
    };
    this.logIn(login);
    Object.assign(this.env, options.env);
    for (const folder of [this.tmp, this.repo]) mkdirSync(folder, { recursive: true });
    writeFile(join(this.home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    for (const [path, content] of Object.entries(files)) writeFile(join(this.repo, path), content);
    this.git(['init', '-q', '-b', 'main'], this.repo);
    this.git(['add', '-A'], this.repo);
    this.git(['commit', '-q', '--allow-empty', '-m', 'Start'], this.repo);
    this.worktree = this.addWorktree('demo');
    if (options.config || !this.confined) this.setConfig(options.config ?? {});
  }

  logIn(kind: LoginKind, options?: LoginOptions): void {
    Object.assign(this.env, logIn(this.home, this.binFolder, kind, options));
  }

  setConfig(config: object): void {
    const sandbox = this.confined ? {} : { sandbox: { enabled: false } };
    writeFile(join(this.dataDir, 'config.json'), { ...sandbox, ...config }, 0o600);
  }

  git(args: string[], cwd = this.worktree): string {
    const env = { ...this.env, PATH: process.env.PATH };
    return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  }

  addWorktree(name: string): string {
    const path = join(this.dataDir, 'worktrees', name);
    this.git(['worktree', 'add', '-q', '-b', name, path], this.repo);
    return path;
  }

  /** A relative path is in the worktree. Returns the absolute one. */
  write(path: string, content: unknown): string {
    return writeFile(resolve(this.worktree, path), content);
  }

  /** Null if there is no such file. */
  read(path: string): string | null {
    const file = resolve(this.worktree, path);
    return existsSync(file) ? readFileSync(file, 'utf8') : null;
  }

  /** The user's files under `~/.zcode`, less those that the simulator itself writes. */
  zcodeFiles(): Record<string, string> {
    const all = Object.entries(readTree(join(this.home, '.zcode')));
    return Object.fromEntries(all.filter(([path]) => !/^cli[\\/](simulator|exec)[\\/]/.test(path)));
  }

  /** Starts the CLI in the background. */
  start(args: string[], { env, cwd = this.repo, input }: RunOptions = {}): Running {
    const [program, ...first] = this.cli;
    const running = new Running([...first, ...args], { env: { ...this.env, ...env }, cwd }, program);
    running.child.stdin.end(input);
    this.commands.push(running);
    return running;
  }

  run(args: string[], options?: RunOptions): Promise<Finished> {
    return this.start(args, options).done;
  }

  /** Runs a command that must exit 0, with `--json`, and returns what it printed. */
  async json(args: string[], options?: RunOptions): Promise<Parsed> {
    const finished = await this.run([...args, '--json'], options);
    if (finished.code === 0) return finished.json;
    throw new Error(`"${args.join(' ')}" exited ${finished.code}: ${finished.stderr}${finished.stdout}`);
  }

  /** Returns the new session's id. */
  async newSession(cwd = this.worktree, ...flags: string[]): Promise<string> {
    return (await this.json(['new', '--cwd', cwd, ...flags])).id;
  }

  /** The session's `events.jsonl`: all of it, or one type. */
  events(id: string, type?: string): Parsed[] {
    const all = readJsonLines<Parsed>(join(this.dataDir, 'runs', id, 'events.jsonl'));
    return all.filter((event) => type === undefined || event.type === type);
  }

  /** The pid in `host.json`, if that process runs. */
  hostPid(): number | null {
    const pid = Number(/"pid":\s*(\d+)/.exec(this.read(join(this.dataDir, 'host.json')) ?? '')?.[1]);
    // Tests also plant a `host.json`, so the pid alone is not enough.
    return signal(pid, 0) && /headless|electron|zcode-executor/i.test(commandOf(pid) ?? '') ? pid : null;
  }

  async killHost(name: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    const pid = this.hostPid();
    if (pid === null) throw new Error('No host is running');
    signal(pid, name);
    await until(() => !isAlive(pid));
  }

  /** The simulator's processes, and the children they left, that still run. */
  liveZcodePids(): number[] {
    return this.zcode.pids().filter((pid) => signal(pid, 0) && commandOf(pid)?.includes(this.root));
  }

  /** Ends every process, deletes the folder, and throws if a simulator saw a protocol violation. */
  async close(): Promise<void> {
    // The commands go first: a waiting one would start the host again.
    for (const { child } of this.commands) child.kill('SIGKILL');
    // Read now, since a killed host cannot keep to the protocol.
    const violations = [...this.zcode.takeViolations(), ...this.offpeak.violations];
    const host = this.hostPid();
    if (host !== null) {
      // Not killHost, which throws if the host has just gone by itself.
      signal(host, 'SIGKILL');
      await until(() => !isAlive(host));
      // Electron's helper processes would go on writing to the folder.
      signalGroup(host, 'SIGKILL');
    }
    for (const pid of this.liveZcodePids()) signal(pid, 'SIGKILL');
    this.offpeak.close();
    // Unlike rmSync, this lists the folder again on each retry, and so finds what a dying process wrote last.
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
    if (violations.length > 0) throw new Error(`Protocol violations:\n${violations.join('\n')}`);
  }
}

export async function createWorld(options: WorldOptions = {}): Promise<World> {
  const credentials = { jwt: SECRETS.jwt, planKeys: [SECRETS.planKey, SECRETS.enteredKey] };
  return new World(await new OffPeakSimulator({ ...credentials, ...options.offpeak }).listen(), options);
}

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Env } from '../../shared/paths.ts';
import type { Script, ScriptPlace } from '../base/confinement.ts';
import { Sandbox } from './sandbox.ts';
import { Trees } from './trees.ts';

/** A home with a project, a linked worktree and a task's clone. It is removed when the test ends. */
export class Machine {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'zs-')));
  readonly dataDir = join(this.home, '.zcode-executor');
  readonly project = join(this.home, 'src', 'demo');
  readonly worktree = join(this.dataDir, 'worktrees', 'demo');
  readonly clone = join(this.dataDir, 'worktrees', 'task');
  readonly env: Env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', LANG: 'C' };
  readonly trees = new Trees(this.dataDir, (problem) => {
    throw new Error(problem);
  });
  readonly sandbox = new Sandbox(this.dataDir, this.trees, (env) => ({
    url: env.HTTPS_PROXY ?? null,
    source: null,
    noProxy: null,
    caFile: null,
  }));

  constructor() {
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true }));
    this.write('.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n');
    this.write('src/demo/a.txt', 'a\n');
    this.git('init', '-q', '-b', 'main');
    this.git('add', '-A');
    this.git('commit', '-qm', 'Start');
    this.git('worktree', 'add', '-q', this.worktree);
    this.git('clone', '-q', '--shared', '.', this.clone);
  }

  /** A relative path is in the home folder. */
  write(path: string, text: string, mode?: number): string {
    const file = resolve(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  configure(sandbox: object): void {
    this.write(join(this.dataDir, 'config.json'), JSON.stringify({ sandbox }));
  }

  /** Opens scripts for a checkout, and returns what runs one. */
  async shell(checkout = this.worktree, cache: ScriptPlace['cache'] = 'checks', project = this.project) {
    const scripts = await this.sandbox.confinementFor(project, this.env).scripts({ checkout, cache });
    onTestFinished(() => scripts.close());
    return async (text: string, options: Partial<Script> = {}) => {
      let output = '';
      const onOutput = (chunk: Buffer): void => {
        output += chunk;
        options.onOutput?.(chunk);
      };
      const end = await scripts.run({ kind: 'check', text, ...options, onOutput });
      return { ...end, output, refusals: end.refusals.map(String) };
    };
  }
}

import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Trees } from '../../sandbox/trees.ts';
import { unconfined } from '../../sandbox/unconfined.ts';
import { Tracker } from './tracker.ts';

type Files = Record<string, string | Buffer>;

/** A checkout in a home folder of its own, which goes when the test ends. */
export class TestCheckout {
  readonly home: string;
  readonly path: string;

  constructor(home: string, path: string) {
    this.home = home;
    this.path = path;
  }

  static make(...initFlags: string[]): TestCheckout {
    const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'trees-')));
    onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
    fs.writeFileSync(
      join(home, '.gitconfig'),
      '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
    );
    return new TestCheckout(home, join(home, 'a repo')).init(...initFlags);
  }

  get env() {
    return { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1' };
  }

  get confinement() {
    return unconfined(new Trees(join(this.home, 'data'), console.error), this.env);
  }

  at(path: string): string {
    return join(this.path, path);
  }

  /** Another folder, by its path from this one. */
  other(path: string): TestCheckout {
    return new TestCheckout(this.home, this.at(path));
  }

  init(...flags: string[]): this {
    fs.mkdirSync(this.path, { recursive: true });
    this.git('init', '-q', ...flags);
    return this;
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.path, env: this.env, stdio: 'pipe' }).toString().trimEnd();
  }

  sh(script: string): string {
    return execFileSync('bash', ['-ec', script], { cwd: this.path, env: this.env, stdio: 'pipe' }).toString();
  }

  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.at(path)), { recursive: true });
      fs.writeFileSync(this.at(path), content);
    }
    return this;
  }

  commit(files: Files = {}): this {
    this.write(files).git('add', '-A');
    this.git('commit', '-qm', 'Change');
    return this;
  }

  addWorktree(name = 'work'): TestCheckout {
    this.git('worktree', 'add', '-q', '-b', name, `../${name}`);
    return this.other(`../${name}`);
  }

  track(id = 'x_1', origin?: TestCheckout): Promise<Tracker> {
    const folder = join(this.home, 'data', id);
    return Tracker.open({
      id,
      folder,
      topLevel: this.path,
      origin: origin?.path,
      confinement: this.confinement,
    });
  }
}

import { join } from 'node:path';
import { Running } from '../../support/processes.ts';
import type { World } from '../../support/world.ts';
import { git } from '../../tasks/support.ts';

const UNCOMMITTED = ['src/draft.txt', 'src/staged.txt', 'src/untracked.txt', 'src/ignored.local'];

/** Someone who works in the checkout that the tasks land in. */
export class User {
  /** Those that git accepted. */
  readonly commits: string[] = [];
  readonly #world: World;
  readonly #before: string[];
  #turn: Promise<unknown> = Promise.resolve();

  constructor(world: World) {
    this.#world = world;
    world.write(join(world.repo, 'src/draft.txt'), 'stashed\n');
    git(world, 'stash', '-q');
    for (const path of UNCOMMITTED) world.write(join(world.repo, path), `the user's ${path}\n`);
    git(world, 'add', 'src/staged.txt');
    this.#before = this.#uncommittedWork();
  }

  /** Moves the base. It may lose the race for git's locks, as a person would. */
  commit(subject: string): Promise<unknown> {
    const { repo, env } = this.#world;
    const git = (...args: string[]) => new Running(args, { env, cwd: repo }, 'git').done;
    this.#turn = this.#turn.then(async () => {
      this.#world.write(join(repo, 'upstream.txt'), `${subject}\n`);
      while ((await git('commit', '-q', '-m', subject, '--only', 'upstream.txt')).stderr.includes('lock'));
      this.commits.push(subject);
    });
    return this.#turn;
  }

  changesToTheirWork(): string[] {
    const now = this.#uncommittedWork();
    return [
      ...this.#before.filter((fact) => !now.includes(fact)).map((fact) => `no longer: ${fact}`),
      ...now.filter((fact) => !this.#before.includes(fact)).map((fact) => `new: ${fact}`),
    ];
  }

  #uncommittedWork(): string[] {
    const world = this.#world;
    return [
      ...git(world, 'status', '--porcelain=v2', '--untracked-files=all', '--ignored').split('\n'),
      git(world, 'symbolic-ref', 'HEAD'),
      git(world, 'stash', 'list', '--format=%H'),
      ...UNCOMMITTED.map((path) => `${path}: ${world.read(join(world.repo, path))}`),
    ];
  }
}

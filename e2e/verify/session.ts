import { execFileSync } from 'node:child_process';
import { testWorld } from '../support/vitest.ts';
import type { World, WorldOptions } from '../support/world.ts';

export const FILES = {
  '.gitignore': 'lib/\n',
  'src/a.txt': '41\n',
  'test/a.sh': 'grep -q 42 src/a.txt\n',
};
export const FIX = { write: 'src/a.txt', content: '42\n' };
export const TASK = { scope: ['src/**'], checks: ['sh test/a.sh'] };

/** A session in a worktree of `FILES`, whose test wants 42 in `src/a.txt`. */
export async function sessionIn(world: World, cwd = world.worktree) {
  const id = await world.newSession(cwd);
  const sh = (script: string, at = cwd): string =>
    execFileSync('bash', ['-ec', script], { cwd: at, env: world.env, encoding: 'utf8', stdio: 'pipe' });
  const send = (header: object, ...steps) => {
    const fields = Object.entries(header).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
    const task = world.write(`${world.tmp}/task.md`, `---\n${fields.join('')}---\n# Make it 42\n`);
    world.zcode.steps(...steps, { say: 'All done, and the tests pass.' });
    return world.run(['send', id, 'Do the task', '--task', task, '--wait', '--json']);
  };
  /** Approves whatever the gate asks about: the verdict must hold without its help. */
  const dispatch = async (header: object, ...steps) => {
    let result = await send(header, ...steps);
    while (result.code === 5) {
      await world.json(['approve', id]);
      result = await world.run(['follow', id, '--json']);
    }
    if (result.code !== 0) throw new Error(`The dispatch exited ${result.code}: ${result.stdout}`);
    return result.json;
  };
  const verify = async (...flags: string[]) => {
    const { code, json } = await world.run(['verify', id, '--json', ...flags]);
    const found = Object.fromEntries(
      json.findings?.map(({ problem, subjects }) => [problem, subjects]) ?? [],
    );
    return { code, ...json, found, paths: json.files?.map(({ path }) => path) };
  };
  const status = async (): Promise<string> => (await world.run(['status', id])).stdout;
  return { world, id, sh, send, dispatch, verify, status };
}

export async function openSession(options: WorldOptions = {}) {
  return sessionIn(await testWorld({ files: FILES, ...options }));
}

/** Gives `main` a submodule at `path`, and returns a new worktree in which it is still empty. */
export function worktreeWithSubmodule(world: World, path: string): string {
  const library = `${world.home}/library`;
  world.write(`${library}/code/x.txt`, 'x\n');
  world.write(`${library}/other.txt`, 'o\n');
  for (const args of ['init -q', 'add -A', 'commit -qm Start']) world.git(args.split(' '), library);
  world.git(['config', '--global', 'protocol.file.allow', 'always']);
  world.git(['submodule', 'add', '-q', library, path], world.repo);
  world.git(['commit', '-qm', 'Add a library'], world.repo);
  return world.addWorktree('with-submodule');
}

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { PROJECT_ROOT } from '../support/files.ts';
import type { World } from '../support/world.ts';

export const launcherIn = (world: World): string => join(world.home, '.local/bin/zcode-executor');
export const skillIn = (world: World, agent = '.claude'): string =>
  join(world.home, agent, 'skills/zcode-executor');

/** Leaves traces of agents in the home, such as `.claude`. */
export function addAgents(world: World, ...folders: string[]): void {
  for (const folder of folders) mkdirSync(join(world.home, folder), { recursive: true });
}

/** Copies the built CLI and the skill, as the npm package holds them, and makes that the world's CLI. */
export function copyProgram(world: World, name: string): string {
  const root = join(world.root, name);
  for (const part of ['dist/cli.cjs', 'dist/cli', 'skills/zcode-executor'])
    cpSync(join(PROJECT_ROOT, part), join(root, part), { recursive: true });
  world.cli = [process.execPath, join(root, 'dist/cli.cjs')];
  return root;
}

/** Leaves only these programs on PATH, so that nothing installed on this machine is found. */
export function limitPath(world: World, programs: string[]): void {
  mkdirSync(world.binFolder, { recursive: true });
  for (const name of programs) {
    const found = (world.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
    symlinkSync(found.find(existsSync), join(world.binFolder, name));
  }
  world.env.PATH = world.binFolder;
}

/** Prints nothing but the answer of the sandbox's proxy, which the host loads only now. Bash alone runs it. */
const TRY_THE_WALLS = `[ -r ~/.zcode-executor/config.json ] && echo 'It read a hidden file.'
[ -S ~/.zcode-executor/ipc/host.sock ] && [ "$OSTYPE" = linux-gnu ] && echo 'It found a socket.'
exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}; printf 'x\\r\\n\\r\\n' >&3; read -r _ status _ <&3; echo $status`;

/**
 * Takes a task from `run` to `land`, which loads the host and most of the CLI, and returns the files of its commit.
 * Throws unless each step exits 0 and, where this machine has a sandbox, the command and the check were confined.
 */
export async function runTask(world: World, check = 'test -f made.txt'): Promise<string[]> {
  world.setConfig({ sandbox: { enabled: !skipsSandbox } });
  world.write(join(world.repo, 'walls.sh'), TRY_THE_WALLS);
  for (const command of ['add walls.sh', 'commit -qm Walls']) world.git(command.split(' '), world.repo);
  const commands = skipsSandbox ? [] : [{ bash: 'bash walls.sh' }];
  world.zcode.steps({ write: 'made.txt', content: 'made\n' }, ...commands, { say: 'Done.' });
  const walls = skipsSandbox ? [] : ['test "$(bash walls.sh)" = 400'];
  const input = `---\nscope: [made.txt]\nchecks: ${JSON.stringify([check, ...walls])}\n---\nMake it.\n`;
  const { id } = await world.json(['run', '-', '--wait'], { input });
  const said = world.zcode.toolOutputs().at(-1);
  if (!skipsSandbox && said !== '400\n') throw new Error(`The command was not confined: ${said}`);
  await world.json(['land', id]);
  return world.git(['show', '--format=', '--name-only', 'main'], world.repo).trim().split('\n');
}

export function hostMode(world: World): string | undefined {
  return JSON.parse(world.read(join(world.dataDir, 'host.json')) ?? '{}').mode;
}

/** A repository with the checkout's present files, and nothing built or installed. */
export function cloneCheckout(world: World): string {
  const clone = join(world.root, 'clone');
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = execFileSync('git', args, { cwd: PROJECT_ROOT, encoding: 'utf8' }).split('\0');
  for (const file of files.filter((each) => each && existsSync(join(PROJECT_ROOT, each))))
    cpSync(join(PROJECT_ROOT, file), join(clone, file));
  for (const command of ['init -q', 'add -A', 'commit -qm Copy']) world.git(command.split(' '), clone);
  return clone;
}

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Parsed, RunOptions } from '../support/processes.ts';
import { testWorld } from '../support/vitest.ts';
import type { World, WorldOptions } from '../support/world.ts';

export const FILES = {
  '.gitignore': 'deps/\n',
  'README.md': '# Demo\n',
  'src/a.txt': '41\n',
  'test.sh': 'grep -qx 42 src/a.txt || { echo "expected 42, got $(cat src/a.txt)"; exit 1; }\n',
};

export interface Header {
  scope?: string[];
  setup?: string[];
  checks?: string[];
}

export function taskText(body = '# Make it 42', header: Header = {}): string {
  const keys = Object.entries({ scope: ['src/**'], checks: ['sh test.sh'], ...header });
  return `---\n${keys.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join('')}---\n${body}\n`;
}

export const writes = (files: Record<string, string>) =>
  Object.entries(files).map(([write, content]) => ({ write, content }));

/** A world whose agent writes these files, one set a turn. The last set is repeated. */
export async function taskWorld(
  options: WorldOptions = {},
  ...turns: Record<string, string>[]
): Promise<World> {
  const world = await testWorld({ ...options, files: { ...FILES, ...options.files } });
  agentWrites(world, ...(turns.length > 0 ? turns : [{ 'src/a.txt': '42\n' }]));
  return world;
}

export function agentWrites(world: World, ...turns: Record<string, string>[]): void {
  const rules = turns.map((files, index) => ({
    steps: [...writes(files), { say: 'Done.' }],
    ...(index < turns.length - 1 && { times: 1 }),
  }));
  world.zcode.script({ turns: rules });
}

/** Runs a task to its end, whatever that is. */
export async function runTask(
  world: World,
  input = taskText(),
  flags: string[] = [],
  options: RunOptions = {},
) {
  return world.run(['run', '-', '--wait', '--json', ...flags], { input, ...options });
}

export async function readyTask(
  world: World,
  input = taskText(),
  flags: string[] = [],
  options: RunOptions = {},
): Promise<Parsed> {
  const { code, json, stderr } = await runTask(world, input, flags, options);
  expect([code, json.taskState], JSON.stringify([json.taskDetail?.failure, json.why, stderr])).toEqual([
    0,
    'ready',
  ]);
  return json;
}

/** Git in the user's own checkout. */
export const git = (world: World, ...args: string[]): string => world.git(args, world.repo).trimEnd();

export function commit(world: World, files: Record<string, string>, message = 'Other work'): string {
  for (const [path, content] of Object.entries(files)) world.write(join(world.repo, path), content);
  git(world, 'add', '--', ...Object.keys(files));
  git(world, 'commit', '-q', '--no-verify', '-m', message);
  return git(world, 'rev-parse', 'HEAD');
}

export const subjects = (world: World, branch = 'main'): string[] =>
  git(world, 'log', '--format=%s', branch).split('\n');

/** What the agent was told, a turn at a time. */
export const messagesTo = (world: World, id: string): string[] =>
  world.events(id, 'executor.send').map(({ text }) => text);

export const isGone = (path: string): boolean => !existsSync(path);

/** All that a landing must leave as it is, unless it succeeds. */
export function userState(world: World) {
  const files = git(world, 'ls-files', '-z', '--cached', '--others').split('\0').filter(Boolean);
  return {
    head: git(world, 'rev-parse', 'HEAD'),
    status: git(world, 'status', '--short'),
    index: git(world, 'ls-files', '--stage'),
    files: files.map((path) => [path, isFile(join(world.repo, path)) && world.read(join(world.repo, path))]),
  };
}

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();

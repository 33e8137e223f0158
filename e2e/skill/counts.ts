// What a job costs Claude, for the tests and the benchmark. The model is scripted, so these are the counts of one
// that follows the skill exactly.
import { whyNoSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import type { Script } from '../simulators/zcode/script.ts';
import { createWorld, type World } from '../support/world.ts';
import { openClaude } from './claude.ts';
import { type Names, Reader, skillPage, TASK_ID } from './reader.ts';

export const FILES = {
  '.gitignore': 'deps/\n',
  'src/a.txt': '41',
  'check.sh': 'test "$(cat "src/$1.txt")" = 42\n',
};

export interface Job {
  /** From loading the skill to the last landing. */
  toolCalls: string[];
  /** What the user was asked to permit. */
  prompts: string[];
  /** The subjects on main, the files in its `src`, and what `git status` shows in the user's checkout. */
  commits: string[];
  files: Record<string, string>;
  uncommitted: string;
}

/** Fills in the skill's task. */
export function taskFor(name: string): Names {
  const text = `src/${name}.txt must hold 42, as \`sh check.sh ${name}\` shows. Don't add a $SUFFIX, or use git.`;
  return {
    glob: 'src/**',
    install: 'mkdir deps',
    test: `sh check.sh ${name}`,
    title: `Make ${name} 42`,
    text,
  };
}

async function play(
  executable: string,
  script: Script,
  job: (skill: Reader, world: World) => Promise<void>,
): Promise<Job> {
  const world = await createWorld({ files: FILES, script, confined: whyNoSandbox() === null });
  const claude = await openClaude(executable, world);
  const git = (...args: string[]): string => world.git(args, world.repo).trim();
  try {
    await job(await Reader.load(claude, world), world);
    await claude.finish('Landed.');
    const paths = git('ls-tree', '--name-only', 'main', 'src/').split('\n');
    return {
      toolCalls: claude.toolCalls,
      prompts: claude.prompts,
      commits: git('log', '--format=%s', 'main').split('\n'),
      files: Object.fromEntries(paths.map((path) => [path, git('show', `main:${path}`)])),
      uncommitted: git('status', '--short'),
    };
  } finally {
    await world.close().finally(() => claude.close());
  }
}

/** Its first two rounds fail the check, and the first commits a file that the third removes. */
export function oneTask(executable: string): Promise<Job> {
  const turns = [
    {
      times: 1,
      steps: [{ bash: 'echo 40 > src/a.txt; touch src/debug.txt; git add -A; git commit -qm wip' }],
    },
    { times: 1, steps: [{ write: 'src/a.txt', content: '43' }] },
    { steps: [{ write: 'src/a.txt', content: '42' }, { bash: 'rm src/debug.txt' }] },
  ];
  return play(executable, { turns }, async (skill) => {
    const output = await skill.run(skill.command('Run', taskFor('a')));
    if (!/ready after 3 rounds.*│ \+42/s.test(output)) throw new Error(`Not the result expected: ${output}`);
    await skill.runLine('Land', ' land ', { message: 'Make a 42' });
  });
}

/** No agent goes on until all three are at work. The second and third land on a base that has moved. */
export function threeTasks(executable: string): Promise<Job> {
  const names = ['a', 'b', 'c'];
  const turns = names.map((name) => ({
    match: `Make ${name} 42`,
    steps: [{ hold: 'working' }, { write: `src/${name}.txt`, content: '42' }],
  }));
  return play(executable, { turns }, async (skill, world) => {
    const starts = names.map((name) =>
      skill
        .command('Run', taskFor(name))
        .replace(' --wait --panel', '')
        .replace(/^.* quota\n/, ''),
    );
    const started = await skill.run([skill.line('Run', ' quota'), ...starts].join('\n'));
    const ids = [...new Set(started.match(TASK_ID))];
    await world.zcode.held('working', names.length);
    world.zcode.release('working');
    for (let waiting = ids; waiting.length > 0; ) {
      const output = await skill.run(skill.command('Several tasks', { ids: waiting.join(' ') }));
      const id = /Task (\w+) is ready/.exec(output)?.[1] ?? '';
      await skill.runLine('Land', ' land ', { id, message: `Make ${names[ids.indexOf(id)]} 42` });
      waiting = waiting.filter((other) => other !== id);
    }
  });
}

/** The call that loads the skill is counted too. */
export async function countToolCalls(executable: string): Promise<{ oneTask: number; threeTasks: number }> {
  return {
    oneTask: (await oneTask(executable)).toolCalls.length,
    threeTasks: (await threeTasks(executable)).toolCalls.length,
  };
}

/** The whole of SKILL.md, its header included. One task needs no other page. */
export function skillCharacters(): number {
  return skillPage('SKILL.md').length;
}

import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLAUDE_CODE, ensureClaudeCode } from '../../scripts/lib/claude-code.mjs';
import { PROJECT_ROOT, readTree, writeFile } from '../support/files.ts';
import { testWorld } from '../support/vitest.ts';
import { openClaude } from './claude.ts';
import { FILES, oneTask, taskFor, threeTasks } from './counts.ts';
import { PLUGIN, Reader, SKILL, TASK_ID } from './reader.ts';

const LONG = { timeout: 240_000 };

/** The subcommand, or else the tool. */
const nameOf = (prompt) => prompt.split(' ')[1] ?? prompt;

async function testClaude(executable, world) {
  const claude = await openClaude(executable, world);
  onTestFinished(() => claude.close());
  return claude;
}

const executable = ensureClaudeCode();
if (!executable && process.env.CI) throw new Error(`${CLAUDE_CODE} could not be installed.`);
if (!executable) console.warn(`SKIPPING THE CLAUDE CODE TESTS: ${CLAUDE_CODE} could not be installed.`);

describe.skipIf(!executable || process.platform === 'win32')('the real Claude Code', () => {
  test('validates the plugin, the marketplace and the skill strictly', async () => {
    const world = await testWorld();
    const claude = await testClaude(executable, world);
    const validate = (folder) => claude.run('plugin', 'validate', '--strict', folder);

    expect(await validate(PLUGIN)).toMatchObject({ code: 0, stdout: expect.stringContaining(SKILL) });
    expect(await validate(PROJECT_ROOT)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('marketplace.json'),
    });

    // The validator reads a skill's own text only in a `skills` folder that is no plugin's root.
    const loose = join(world.tmp, 'skills');
    cpSync(join(PLUGIN, 'zcode-executor'), join(loose, 'zcode-executor'), { recursive: true });
    expect(await validate(loose)).toMatchObject({ code: 0 });
    writeFile(join(loose, 'zcode-executor/SKILL.md'), '---\nname: [unclosed\n  : "\n---\nText\n');
    expect(await validate(loose)).toMatchObject({ code: 1 });
  });

  test('installs the plugin from the marketplace, without our toolchain', async () => {
    const world = await testWorld();
    const claude = await testClaude(executable, world);
    const clone = join(world.tmp, 'clone');
    for (const name of ['.claude-plugin', 'skills', 'package.json', 'package-lock.json'])
      cpSync(join(PROJECT_ROOT, name), join(clone, name), { recursive: true });

    expect(await claude.run('plugin', 'marketplace', 'add', clone)).toMatchObject({ code: 0 });
    expect(await claude.run('plugin', 'install', 'zcode-executor@zcode-executor')).toMatchObject({ code: 0 });

    const [installed] = (await claude.run('plugin', 'list', '--json')).json;
    expect(readTree(installed.installPath)).toEqual(readTree(PLUGIN));
    expect(existsSync(join(clone, 'node_modules'))).toBe(false);
    // Users get a plugin's update only when its version changes.
    expect(installed.version).toBe(JSON.parse(readFileSync(join(clone, 'package.json'), 'utf8')).version);
    expect((await claude.prompt('Hello')).text).toContain(SKILL);
  });

  test(
    'takes a task through two rounds of rework to main, in 3 calls with the skill itself',
    LONG,
    async () => {
      expect(await oneTask(executable)).toEqual({
        toolCalls: ['Skill', 'Bash', 'Bash'],
        prompts: ['Skill', expect.stringMatching(/^zcode-executor land x_\w+ -m/)],
        commits: ['Make a 42', 'Start'],
        files: { 'src/a.txt': '42' },
        uncommitted: '',
      });
    },
  );

  test('lands three parallel tasks in at most 9 calls', LONG, async () => {
    const { toolCalls, prompts, commits, files, uncommitted } = await threeTasks(executable);

    expect(toolCalls.length).toBeLessThanOrEqual(9);
    expect(prompts.map(nameOf)).toEqual(['Skill', 'land', 'land', 'land']);
    expect(commits.toSorted()).toEqual(['Make a 42', 'Make b 42', 'Make c 42', 'Start']);
    expect([files, uncommitted]).toEqual([{ 'src/a.txt': '42', 'src/b.txt': '42', 'src/c.txt': '42' }, '']);
  });

  test('needs one more call, to read the output, when the task outlasts the foreground', LONG, async () => {
    const world = await testWorld({ files: FILES });
    world.zcode.steps({ hold: 'working' }, { write: 'src/a.txt', content: '42' });
    const claude = await testClaude(executable, world);
    const skill = await Reader.load(claude, world);

    const moved = await claude.use('Bash', { command: skill.command('Run', taskFor('a')), timeout: 3000 });
    expect(moved.text).toContain('background');
    expect(await skill.outputOnceWoken(() => world.zcode.release('working'))).toContain('│ +42');
    await skill.runLine('Land', ' land ', { message: 'Make a 42' });

    expect(claude.toolCalls).toEqual(['Skill', 'Bash', 'Read', 'Bash']);
    expect(world.git(['show', 'main:src/a.txt'])).toBe('42');
  });

  test('picks up open work, puts a request to the user, answers a question and reworks', LONG, async () => {
    const world = await testWorld({ files: FILES });
    const first = [
      { write: 'src/a.txt', content: '42' },
      { write: join(world.home, 'approved.txt'), content: 'outside the worktree' },
      { questions: [{ question: 'Add notes?', options: ['Yes', 'No'] }] },
    ];
    const second = [{ write: 'src/notes.txt', content: 'A new file' }];
    world.zcode.script({ turns: [{ match: 'Write the notes', steps: second }, { steps: first }] });
    const input = '---\nscope: src/**\nchecks: sh check.sh a\n---\n# Make a 42\n';
    expect((await world.run(['run', '-', '--wait'], { input })).code).toBe(5);
    const claude = await testClaude(executable, world);
    const skill = await Reader.load(claude, world);
    for (const trigger of [SKILL, 'let zcode do it', '「让 zcode 去做」', '「派给 zcode」'])
      expect(skill.opening).toContain(trigger);

    expect(await skill.run(skill.command('Pick up open work'))).toContain('Make a 42');
    await expect(skill.runLine('Answer', ' follow ')).rejects.toThrow(/Exit code 5.*outside-worktree/s);
    const options = ['Approve', 'Deny'].map((label) => ({ label, description: label }));
    const question = { question: 'Write approved.txt?', header: 'ZCode', options, multiSelect: false };
    expect((await claude.use('AskUserQuestion', { questions: [question] })).text).toContain('Approve');
    expect(world.read(join(world.home, 'approved.txt'))).toBeNull();
    const approved = await skill.runLine('Answer', ' approve ');
    expect(approved).toContain(skill.line('Answer', ' follow '));

    await expect(skill.runLine('Answer', ' follow ')).rejects.toThrow(/Exit code 5.*Add notes\?/s);
    await skill.runLine('Answer', ' answer ', { option: 'Yes' });
    const ready = await skill.runLine('Answer', ' follow ');
    expect(ready).toContain(skill.line('Land', ' land ', { message: '<commit message>' }));
    expect(ready).toContain(skill.line('Land', ' rework ', { note: '<what to change>' }));
    expect(await skill.runLine('Land', ' rework ', { note: 'Write the notes' })).toContain('│ +A new file');
    await skill.runLine('Land', ' land ', { message: 'Make a 42' });
    await claude.use('Bash', { command: 'zcode-executor doctor --live --help' });

    const prompted = claude.prompts.map(nameOf);
    expect(prompted).toEqual(['Skill', 'AskUserQuestion', 'approve', 'land', 'doctor']);
    expect(world.git(['show', 'main:src/notes.txt'])).toBe('A new file');
    expect(world.read(join(world.home, 'approved.txt'))).toBe('outside the worktree');
  });

  test('queues a plan and picks it up by the commands of the off-peak page', LONG, async () => {
    const world = await testWorld({ files: FILES, offpeak: { ready: 'at-once' } });
    const turn = (name) => ({ match: `Make ${name}`, steps: [{ write: `src/${name}.txt`, content: '42' }] });
    world.zcode.script({ turns: [turn('a'), turn('b')] });
    const page = (await Reader.load(await testClaude(executable, world), world)).at('references/off-peak.md');
    const queue = async (command) => (await page.run(command)).match(TASK_ID)?.[0] ?? '';

    const first = await queue(page.command('Queue a plan', taskFor('a')));
    const follower = page.command('Queue a plan', {
      ...taskFor('b'),
      test: 'sh check.sh a && sh check.sh b',
    });
    const second = await queue(follower.replace('--offpeak', `--offpeak --after ${first}`));
    await world.json(['follow', second]);

    const summary = await page.run(page.command('Pick it up'));
    expect(summary).toMatch(
      new RegExp(`Ready to land, in this order:\\n +${first}.*off-peak\\n +${second}.*off-peak`),
    );
    await page.run(`zcode-executor land ${first} && zcode-executor land ${second}`);
    expect(world.git(['log', '--format=%s', 'main'])).toBe('Make b 42\nMake a 42\nStart\n');
  });

  test('merges by the commands of the manual route', LONG, async () => {
    const world = await testWorld({ files: FILES });
    world.zcode.steps({ write: 'src/a.txt', content: '42' });
    const claude = await testClaude(executable, world);
    const page = (await Reader.load(claude, world)).at('references/manual.md');
    const worktree = join(world.home, 'zcode-executor-work/worktrees/demo-T-1');
    const template = readFileSync(join(PLUGIN, 'zcode-executor/task-template.md'), 'utf8');
    const task = template.replace(/<a glob[^>]*>/, 'src/**').replace(/<a command[^>]*>/, 'sh check.sh a');
    const file = writeFile(join(world.tmp, 'T-1.md'), task);
    const names = { repo: world.repo, base: 'main', task: 'T-1', title: 'A', message: 'A', worktree, file };

    for (const heading of ['Make the worktree', 'Send', 'Read the diff, then verify', 'Merge and clean up'])
      for (const line of page.block(heading).split('\n')) await page.runLine(heading, line, names);

    expect([world.git(['show', 'main:src/a.txt']), existsSync(worktree)]).toEqual(['42', false]);
  });
});

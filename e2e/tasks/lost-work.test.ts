import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentWrites, commit, git, messagesTo, readyTask, runTask, taskText, taskWorld } from './support.ts';

test('a file that git ignores, or a link into the worktree, is not lost in the landing', async () => {
  const world = await taskWorld();
  world.zcode.script({
    turns: [
      {
        times: 1,
        steps: [
          { write: 'src/deps/new.txt', content: 'no check needs this\n' },
          { bash: 'echo 42 > src/a.txt; ln -s "$PWD/src/a.txt" src/link' },
        ],
      },
      { steps: [{ bash: 'mv src/deps src/parts; ln -sf a.txt src/link' }] },
    ],
  });
  const { id, rounds } = await readyTask(world);
  expect(rounds).toBe(2);
  expect(messagesTo(world, id)[1]).toMatch(/No commit would carry src\/deps\/new.txt.*src\/link links into/s);
  await world.json(['land', id]);
  expect(git(world, 'ls-files', 'src')).toBe('src/a.txt\nsrc/link\nsrc/parts/new.txt');
});

test('work outlives its worktree', async () => {
  const world = await taskWorld({ files: { 'src/old.txt': 'old\n' } });
  world.zcode.steps({ bash: 'echo 42 > src/a.txt; mv src/old.txt src/new.txt' });
  const header = { setup: ['mkdir -p deps; touch deps/installed'] };
  const { id, cwd } = await readyTask(world, taskText('Go', header));
  const deleteWorktree = () => rmSync(cwd, { recursive: true });

  deleteWorktree();
  expect((await world.json(['verify', id])).ok).toBe(true);
  expect(await world.run(['send', id, 'more'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A rework makes it again'),
  });
  agentWrites(world, { 'src/b.txt': 'task\n' });
  expect((await world.json(['rework', id, 'Add b', '--wait'])).taskState).toBe('ready');
  expect(world.read(join(cwd, 'deps/installed'))).toBe('');

  commit(world, { 'src/b.txt': 'base\n', 'other.txt': 'base\n' });
  deleteWorktree();
  expect((await world.run(['land', id])).code).toBe(4);
  agentWrites(world, { 'src/b.txt': 'both\n' });
  expect((await world.json(['rework', id, '--wait'])).taskState).toBe('ready');
  await world.json(['land', id]);
  expect(git(world, 'show', '--format=', '--name-status', '--no-renames').split('\n')).toEqual([
    'M\tsrc/a.txt',
    'M\tsrc/b.txt',
    'A\tsrc/new.txt',
    'D\tsrc/old.txt',
  ]);
});

test('a check that cuts its pipe off says so', async () => {
  const world = await taskWorld();
  const { json } = await runTask(world, taskText('Go', { checks: ['yes | grep -q y'] }), ['--rounds', '1']);
  expect(json.verify.checks).toMatchObject([
    { exitCode: 141, tail: expect.stringContaining('pipe was closed') },
  ]);
});

test('a file that was added by force lands, also after a merge', async () => {
  const world = await taskWorld();
  world.zcode.steps({
    bash: 'echo 42 > src/a.txt; mkdir src/deps; seq 3 | dd of=src/deps/x; git add -f src/deps',
  });
  const { id } = await readyTask(world);
  commit(world, { 'src/a.txt': '40\n' });
  agentWrites(world, { 'src/a.txt': '42\n' });
  expect((await world.json(['rework', id, '--wait'])).taskState).toBe('ready');
  await world.json(['land', id]);
  expect(git(world, 'show', 'main:src/deps/x')).toBe('1\n2\n3');
});

test('a worktree that has lost its git folder still takes the base', async () => {
  const world = await taskWorld({}, { 'src/a.txt': '42\n', 'src/b.txt': 'b\n' });
  const { id, cwd } = await readyTask(world);
  rmSync(join(cwd, '.git'), { recursive: true });
  commit(world, { 'src/a.txt': '40\n' });
  agentWrites(world, { 'src/a.txt': '42\n' });
  expect((await world.json(['rework', id, '--wait'])).taskState).toBe('ready');
  expect(world.read(join(cwd, 'src/b.txt'))).toBe('b\n');
});

test("the user's copied .env neither lands nor reaches the log", async () => {
  const secret = 'made-up-0123456789';
  const files = {
    '.gitignore': '.env\n',
    '.worktreeinclude': '.env\n',
    '.env': `MODE=test\nAPI_KEY="${secret}"\n`,
  };
  const world = await taskWorld({ files }, { 'src/a.txt': '42\n', '.gitignore': 'out/\n' });
  const header = { scope: ['**'], checks: ['cat .env; false'] };
  const { json, stdout } = await runTask(world, taskText('Go', header), ['--rounds', '1']);
  expect(json.verify.problems).toEqual(['check-failed', 'private-file']);
  expect(json.verify.checks[0].tail).toContain('MODE=test\nAPI_KEY="<redacted>"');
  expect(stdout + JSON.stringify(world.events(json.id))).not.toContain(secret);
  await world.json(['quit']);
  expect((await world.json(['diff', json.id])).patch).toContain('+API_KEY="<redacted>"');
});

test("work that the base already has is not passed off as the user's own commit", async () => {
  const world = await taskWorld();
  const { id } = await readyTask(world);
  commit(world, { 'src/a.txt': '42\n' });
  const tip = git(world, 'rev-parse', 'main');
  expect(await world.json(['land', id])).toMatchObject({
    taskState: 'landed',
    commit: tip,
    alreadyThere: true,
  });
  expect((await world.run(['land', id])).stdout).toContain(
    'needed no commit: main already has all of its work',
  );
  expect(git(world, 'rev-parse', 'main')).toBe(tip);
});

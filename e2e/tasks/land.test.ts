import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../support/until.ts';
import {
  agentWrites,
  commit,
  git,
  isGone,
  messagesTo,
  readyTask,
  subjects,
  taskText,
  taskWorld,
  userState,
  writes,
} from './support.ts';

function installHook(world, name: string, script: string): void {
  chmodSync(world.write(join(world.repo, '.git/hooks', name), `#!/bin/sh\n${script}\n`), 0o755);
}

test('a base that has moved is merged and checked again, and one that has not is not', async () => {
  const world = await taskWorld();
  const log = join(world.tmp, 'checked');
  const text = taskText('Go', { checks: [`ls src | xargs >> ${log}`] });
  const first = await readyTask(world, text);
  agentWrites(world, { 'src/b.txt': 'b' });
  const second = await readyTask(world, text);
  world.write(log, '');

  await world.json(['land', first.id, '-m', 'First']);
  expect(world.read(log)).toBe('');
  await world.json(['land', second.id, '-m', 'Second']);
  expect([world.read(log), subjects(world), userState(world).status]).toEqual([
    'a.txt b.txt\n',
    ['Second', 'First', 'Start'],
    '',
  ]);
  expect(git(world, 'show', 'main:src/a.txt')).toBe('42');
});

test('work that merges but fails leaves the base untouched, and goes back to the agent with the base merged in', async () => {
  const world = await taskWorld({}, { 'src/a.txt': '42\n' }, { 'src/b.txt': '42\n' });
  const { id, cwd } = await readyTask(world);
  commit(world, { 'test.sh': 'grep -qx 42 src/a.txt && cat src/b.txt\n' });
  const before = userState(world);

  const { code, json } = await world.run(['land', id, '--json']);
  expect([code, json]).toMatchObject([
    4,
    { taskState: 'failed', commit: null, failure: { cause: 'landing' } },
  ]);
  expect(userState(world)).toEqual(before);

  const reworked = await world.json(['rework', id, '--wait']);
  expect(messagesTo(world, id)[1]).toMatch(/The base has moved.*src\/b.txt: No such file/s);
  expect([world.read(join(cwd, 'test.sh')), reworked.verify.files.map(({ path }) => path)]).toEqual([
    world.read(join(world.repo, 'test.sh')),
    ['src/a.txt', 'src/b.txt'],
  ]);
  await world.json(['land', id]);
  expect(subjects(world)).toEqual(['Make it 42', 'Other work', 'Start']);
});

test('a conflict goes back to the agent, markers fail the verdict, and a binary conflict is named for a person', async () => {
  const world = await taskWorld(
    { files: { 'src/logo': '\0old' } },
    { 'src/a.txt': '42\n', 'src/logo': '\0task' },
  );
  const { id, cwd } = await readyTask(world);
  commit(world, { 'src/a.txt': '40\nand more\n', 'src/logo': '\0base' });
  const before = userState(world);

  const refused = await world.run(['land', id]);
  expect([refused.code, userState(world)]).toEqual([4, before]);
  expect(refused.stdout).toMatch(
    new RegExp(`rework ${id} --wait.*src/a.txt +changed on both.*src/logo +binary`, 's'),
  );

  world.zcode.script({
    turns: [
      { times: 1, steps: [{ hold: 'merged' }, ...writes({ 'src/note': 'x' })] },
      { steps: writes({ 'src/a.txt': '42\nand more\n' }) },
    ],
  });
  expect((await world.json(['rework', id])).warnings).toEqual([expect.stringContaining('src/logo')]);
  await world.zcode.held('merged');
  expect(world.read(join(cwd, 'src/a.txt'))).toMatch(/^<{7} \w+\n42\n={7}\n40\nand more\n>{7}/);
  world.zcode.release('merged');
  expect(await world.json(['follow', id])).toMatchObject({ taskState: 'ready', rounds: 3 });
  expect(messagesTo(world, id).slice(1)).toEqual([
    expect.stringContaining('"src/a.txt" has conflict markers'),
    expect.stringContaining('Conflict markers were left in src/a.txt'),
  ]);
  await world.json(['land', id]);
  expect([world.read(join(world.repo, 'src/a.txt')), userState(world).status]).toEqual([
    '42\nand more\n',
    '',
  ]);
});

test('five lands at once take turns, and one that would break the base with the others stays out', async () => {
  const world = await taskWorld();
  const names = ['a', 'b', 'c', 'd', 'e'];
  world.zcode.script({
    turns: names.map((name) => ({ match: `Add ${name}`, steps: writes({ [`src/${name}.new`]: name }) })),
  });
  const header = { checks: ['test "$(ls src/*.new | wc -l)" -le 4'] };
  const tasks = await Promise.all(names.map((name) => readyTask(world, taskText(`Add ${name}`, header))));

  const results = await Promise.all(tasks.map(({ id }) => world.run(['land', id, '--json'])));
  expect(results.map(({ code }) => code).sort()).toEqual([0, 0, 0, 0, 4]);
  const commits = results.flatMap(({ json }) => json.commit ?? []);
  expect(git(world, 'rev-list', 'main~4..').split('\n').sort()).toEqual(commits.sort());
  expect([
    subjects(world).length,
    git(world, 'ls-files', '*.new').split('\n').length,
    userState(world).status,
  ]).toEqual([5, 4, '']);
});

test('a checkout that is dirty, staged or rebasing is refused where it matters, and a switched one is left alone', async () => {
  const world = await taskWorld();
  const { id } = await readyTask(world);
  const refusal = async (cause: RegExp) => {
    const before = userState(world);
    const { code, stderr } = await world.run(['land', id]);
    expect([code, stderr, userState(world)]).toEqual([2, expect.stringMatching(cause), before]);
    expect((await world.json(['status', id])).taskState).toBe('ready');
  };
  world.write(join(world.repo, 'src/a.txt'), 'mine\n');
  await refusal(/in the way: src\/a.txt/);
  git(world, 'add', '-A');
  await refusal(/in the way: src\/a.txt/);
  git(world, 'reset', '-q', '--hard');
  git(world, '-c', 'sequence.editor=echo break >', 'rebase', '-qi', 'HEAD');
  await refusal(/`git rebase` on main/);
  git(world, 'rebase', '--abort');
  git(world, 'branch', '-m', 'renamed');
  await refusal(/main no longer exists/);

  git(world, 'branch', 'main');
  world.write(join(world.repo, 'src/a.txt'), 'mine\n');
  const before = userState(world);
  await world.json(['land', id]);
  expect([userState(world), subjects(world)]).toEqual([before, ['Make it 42', 'Start']]);
});

test('--branch leaves the base alone, and a changed manifest asks for the set-up again', async () => {
  const world = await taskWorld({}, { 'src/a.txt': '42\n', 'src/package.json': '{}' });
  const { id } = await readyTask(world, taskText('Go', { setup: ['true install'] }));
  expect((await world.run(['land', id, '--branch', 'demo'])).code).toBe(2);
  expect((await world.run(['land', id, '-m', ' '])).code).toBe(1);
  const { stdout } = await world.run(['land', id, '--branch', 'pr/42', '-m', '--answer 42']);
  expect(stdout).toMatch(/landed on pr\/42.*run:\n {2}true install/s);
  expect([subjects(world), subjects(world, 'pr/42')]).toEqual([['Start'], ['--answer 42', 'Start']]);
});

test('hooks count as checks: a failing or rewriting pre-commit goes back, and commit-msg may refuse or amend', async () => {
  const world = await taskWorld(
    {},
    { 'src/a.txt': '42\nTODO\n' },
    { 'src/a.txt': '42\nlower\n' },
    { 'src/a.txt': '42\nLOWER\n' },
  );
  installHook(
    world,
    'pre-commit',
    'git diff --cached | grep "^+TODO" && exit 3\ntr a-z A-Z < src/a.txt > t; mv t src/a.txt; git add src',
  );
  installHook(
    world,
    'commit-msg',
    'grep -q "^feat: " "$1" || { echo "Start with feat:"; exit 1; }\nprintf "\\nChange-Id: 1\\n" >> "$1"',
  );
  const { id } = await readyTask(world);
  const before = userState(world);
  const failureOf = async () => {
    const { code, json } = await world.run(['land', id, '--json']);
    expect([code, userState(world)]).toEqual([4, before]);
    return [json.failure.cause, json.failure.commands[0].output];
  };

  expect(await failureOf()).toEqual(['landing', expect.stringContaining('+TODO')]);
  await world.json(['rework', id, '--wait']);
  expect(await failureOf()).toEqual(['landing', expect.stringContaining('-lower\n+LOWER')]);
  await world.json(['rework', id, '--wait']);
  expect(messagesTo(world, id)[2]).toContain('+LOWER');
  expect(await failureOf()).toEqual(['message', expect.stringContaining('Start with feat:')]);
  await world.json(['land', id, '-m', 'feat: 42']);
  expect(git(world, 'log', '-1', '--format=%B')).toBe('feat: 42\n\nChange-Id: 1');
});

test('what changes while a landing is being checked is neither lost nor landed unchecked', async () => {
  const world = await taskWorld();
  const [reached, go] = [join(world.tmp, 'reached'), join(world.tmp, 'go')];
  const { id, cwd } = await readyTask(world);
  installHook(world, 'pre-commit', `echo >> ${reached}; until [ -e ${go} ]; do sleep 0.05; done; rm ${go}`);
  const hookRun = (count: number) => until(() => world.read(reached)?.length === count);

  const cancelled = world.start(['land', id]);
  await hookRun(1);
  expect((await world.json(['status', id])).taskDetail).toMatchObject({
    state: 'checking',
    purpose: 'landing',
  });
  await world.json(['cancel', id]);
  expect([(await cancelled.done).code, subjects(world)]).toEqual([2, ['Start']]);

  const edited = world.start(['land', id]);
  await hookRun(2);
  world.write(join(cwd, 'src/late.txt'), 'late');
  world.write(go, '');
  expect([(await edited.done).code, subjects(world), isGone(cwd)]).toEqual([2, ['Start'], false]);

  await world.json(['verify', id]);
  const overtaken = world.start(['land', id]);
  await hookRun(3);
  commit(world, { 'README.md': 'Meanwhile' });
  world.write(go, '');
  await hookRun(4);
  world.write(go, '');
  expect([(await overtaken.done).code, subjects(world)]).toEqual([0, ['Make it 42', 'Other work', 'Start']]);
});

test("a task survives the user's rewriting of its base and `git gc --prune=now`, and brings back nothing they dropped", async () => {
  const world = await taskWorld();
  commit(world, { 'dropped.txt': 'a mistake' }, 'Mistake');
  const collect = () => {
    git(world, 'reflog', 'expire', '--expire=now', '--all');
    git(world, 'gc', '-q', '--prune=now');
  };
  world.zcode.steps({ hold: 'working' }, ...writes({ 'src/a.txt': '42\n' }), {
    bash: 'git add -A && git commit -qm wip',
  });
  const { id, cwd } = await world.json(['run', '-'], { input: taskText() });
  await world.zcode.held('working');
  git(world, 'reset', '-q', '--hard', 'HEAD~1');
  collect();
  world.zcode.release('working');
  expect((await world.json(['follow', id])).taskState).toBe('ready');
  collect();
  expect(world.git(['log', '--format=%s', '--stat'], cwd)).toMatch(/wip.*Mistake/s);

  await world.json(['land', id]);
  collect();
  expect([subjects(world), isGone(join(world.repo, 'dropped.txt'))]).toEqual([['Make it 42', 'Start'], true]);
  expect((await world.run(['diff', id])).stdout).toContain('+42');
});

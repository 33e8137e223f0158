import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import { git, isGone, subjects, taskText, taskWorld } from './support.ts';

/** A task whose agent is to write `ok` into its own file. */
const textOf = (name: string, ...needs: string[]) =>
  taskText(`# Task ${name}`, { checks: [name, ...needs].map((file) => `grep -qx ok src/${file}.txt`) });
const writing = (name: string, content = 'ok') => ({ write: `src/${name}.txt`, content: `${content}\n` });
const turn = (name: string, steps, times?: number) => ({ match: `# Task ${name}`, steps, times });

const queue = async (world: World, input: string, ...flags: string[]): Promise<string> =>
  (await world.json(['run', '-', ...flags], { input })).id;
const detailOf = async (world: World, id: string) => (await world.json(['status', id])).taskDetail;
const waitOf = (world: World, id: string, what: string) =>
  until(async () => {
    const { waitsFor } = await detailOf(world, id);
    return waitsFor?.for === what && waitsFor;
  });

test('an evening of five off-peak tasks is ready by morning, on an allowance of three', async () => {
  const world = await taskWorld({ offpeak: { ready: 'on-poll', returnsInMs: 1000 } });
  world.zcode.script({
    turns: [
      turn('one', [writing('one', 'half'), { hold: 'mid-turn' }, { say: 'Going on.' }], 1),
      turn('two', [{ hold: 'two' }, writing('two', 'wrong')], 1),
      ...['one', 'two', 'three', 'four', 'five'].map((name) => turn(name, [writing(name)])),
    ],
  });
  const flags = ['--offpeak', '--deny', 'AskUserQuestion'];
  const one = await queue(world, textOf('one'), ...flags);
  await world.zcode.held('mid-turn');
  const two = await queue(world, textOf('two'), ...flags);
  await world.zcode.held('two');
  const three = await queue(world, textOf('three'), ...flags);
  const four = await queue(world, textOf('four'), ...flags);
  const five = await queue(world, textOf('five', 'two'), ...flags, '--after', two);
  const ids = [one, two, three, four, five];

  // The last ticket is kept for a retake.
  for (const id of [three, four]) expect((await waitOf(world, id, 'allowance')).until).toMatch(/^\d{4}-/);
  expect(world.offpeak.tickets).toHaveLength(2);
  const evening = (await world.run(['list', '--open'])).stdout;
  expect(evening).toMatch(new RegExp(`Waiting:\n  ${three}.*\n.*for the off-peak allowance, until 20`));
  expect(evening).toMatch(new RegExp(`${five}.*\n.*for ${two}`));
  expect((await world.run(['status', three])).stdout).toContain(`Session ${three}: waiting`);
  expect((await world.run(['quit'])).code).toBe(2);

  world.offpeak.expire(world.offpeak.tickets[0].id);
  for (const hold of ['mid-turn', 'two']) world.zcode.release(hold);
  for (const id of [one, two]) await world.json(['follow', id]);
  await until(() => world.offpeak.callsTo('take').length > world.offpeak.tickets.length);
  expect(world.offpeak.tickets).toHaveLength(3);
  world.offpeak.returnAllowance();
  for (const id of ids) await world.json(['follow', id]);

  expect(new Set(world.zcode.records('turn').map(({ funding }) => funding))).toEqual(new Set(['offpeak']));
  expect(world.offpeak.tickets.map(({ settledAt }) => settledAt !== undefined)).toEqual(Array(6).fill(true));
  // Only the retake shares a task's id at the service, and the second round of `two` took no ticket.
  expect(new Set(world.offpeak.tickets.map(({ taskId }) => taskId)).size).toBe(5);

  const callsBefore = world.commands.length;
  const morning = (await world.run(['list', '--open'])).stdout;
  expect(morning).toMatch(/^Ready to land, in this order:\n/);
  expect(morning).toMatch(new RegExp(`${two}  Task two .* 2 rounds, \\d+ tokens, off-peak`));
  for (const [, id] of morning.matchAll(/^ {2}(x_\w+)/gm)) await world.json(['land', id]);
  expect(world.commands.length - callsBefore).toBe(6);
  expect(subjects(world)).toEqual(
    ['five', 'four', 'three', 'two', 'one'].map((name) => `Task ${name}`).concat('Start'),
  );
});

test("a task's retake waits for the allowance, while a send is still refused, and so is a task with no login", async () => {
  const world = await taskWorld({ offpeak: { ready: 'at-once', allowance: 1, returnsInMs: 1000 } });
  world.zcode.script({
    turns: [turn('a', [{ fail: 'expired', code: '3102' }], 1), turn('a', [writing('a')])],
  });
  const id = await queue(world, textOf('a'), '--offpeak');
  await waitOf(world, id, 'allowance');
  expect((await world.run(['send', await world.newSession(), 'go', '--offpeak'])).code).toBe(2);
  world.offpeak.returnAllowance();
  expect(await world.json(['follow', id])).toMatchObject({ taskState: 'ready', rounds: 1 });

  const waiting = await queue(world, textOf('b'), '--offpeak');
  await waitOf(world, waiting, 'allowance');
  expect(await world.json(['cancel', waiting])).toMatchObject({ taskState: 'failed', cancelled: 1 });

  world.logIn('legacy');
  const refused = await world.run(['run', '-', '--offpeak', '--json'], { input: textOf('c') });
  expect([refused.code, refused.json.error.code]).toEqual([2, 'offpeak-refused']);
});

test('a task that waits for a person holds no place, and its answer waits for one; a send has no cap', async () => {
  const world = await taskWorld({ config: { maxRunning: 1 } });
  const questions = [{ question: 'Which?', options: ['A', 'B'] }];
  world.zcode.script({
    turns: [
      turn('a', [{ hold: 'a' }, { questions }, writing('a')]),
      turn('b', [{ hold: 'b' }, writing('b')]),
      turn('c', [writing('c')]),
    ],
  });
  const a = await queue(world, textOf('a'));
  const b = await queue(world, textOf('b'));
  const c = await queue(world, textOf('c'));
  const dropped = await queue(world, textOf('d'));
  await world.zcode.held('a');
  expect(await detailOf(world, b)).toMatchObject({ state: 'waiting', waitsFor: { for: 'place' } });
  await world.json(['send', await world.newSession(), 'by hand', '--wait']);
  await world.json(['discard', dropped]);

  world.zcode.release('a');
  await world.zcode.held('b');
  expect((await world.run(['list', '--open'])).stdout).toMatch(
    new RegExp(`^Needs you:\n  ${a}.*\n.*a question`),
  );
  expect((await world.run(['follow', a])).code).toBe(5);
  await world.json(['answer', a, 'A']);
  await waitOf(world, a, 'place');
  expect(world.zcode.toolOutputs()).toEqual([]);

  world.zcode.release('b');
  for (const id of [a, b, c]) await world.json(['follow', id]);
  const startedAt = (id: string) => world.events(id, 'executor.started')[0].at;
  expect(world.events(a, 'executor.verify')[0].at < startedAt(c)).toBe(true);
});

test("a follower lands after its predecessor, and what that one's rework removed stays removed", async () => {
  const world = await taskWorld();
  world.zcode.script({
    turns: [
      turn('a', [writing('a'), writing('debug')], 1),
      turn('a', [{ bash: 'rm src/debug.txt' }]),
      turn('b', [writing('b')]),
    ],
  });
  const a = await queue(world, textOf('a'));
  const b = await queue(world, textOf('b', 'a'), '--after', a);
  expect((await world.json(['follow', b])).verify.files.map(({ path }) => path)).toEqual(['src/b.txt']);
  git(world, 'gc', '-q', '--prune=now');
  expect((await world.run(['follow', b])).stdout).toContain(`if the diff is right and ${a} has landed`);

  expect(await world.run(['land', b])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`builds on ${a}`),
  });
  await world.json(['rework', a, 'Remove the debug file.', '--wait']);
  await world.json(['rework', b, 'Look again.', '--wait']);
  for (const id of [a, b]) await world.json(['land', id]);
  expect(subjects(world)).toEqual(['Task b', 'Task a', 'Start']);
  expect(git(world, 'ls-files', 'src').split('\n')).toEqual(['src/a.txt', 'src/b.txt']);
  expect(isGone(join(world.repo, 'src/debug.txt'))).toBe(true);
});

test('followers are told when their predecessor fails, go on after its rework, and fail if it is discarded', async () => {
  const world = await taskWorld();
  world.zcode.script({
    turns: [
      turn('a', [{ fail: 'overloaded' }], 1),
      turn('x', [{ hold: 'never' }]),
      ...['a', 'b', 'c', 'y'].map((name) => turn(name, [writing(name)])),
    ],
  });
  const a = await queue(world, textOf('a'));
  const b = await queue(world, textOf('b', 'a'), '--after', a);
  const c = await queue(world, textOf('c', 'a', 'b'), '--after', b);
  const heldUp = await world.run(['follow', c]);
  expect([heldUp.code, heldUp.stdout]).toEqual([
    4,
    expect.stringContaining(`still waits for ${b}: ${a} has failed`),
  ]);
  await world.json(['rework', a]);
  expect((await world.json(['follow', c])).taskState).toBe('ready');

  const x = await queue(world, textOf('x'));
  const y = await queue(world, textOf('y'), '--after', x);
  await world.json(['discard', x]);
  expect((await world.run(['follow', y])).stdout).toContain(`It was to follow ${x}, which was discarded`);
  expect((await world.json(['rework', y, '--wait'])).taskState).toBe('ready');

  const plain = await world.newSession();
  git(world, 'branch', 'other');
  for (const flags of [
    ['--after', x],
    ['--after', plain],
    ['--after', 'x_00000000'],
    ['--after', a, '--base', 'other'],
  ])
    expect((await world.run(['run', '-', ...flags], { input: textOf('z') })).code).toBe(2);
});

test("after a crash nothing runs by itself, and one command resumes all of a repository's tasks", async () => {
  const world = await taskWorld({ config: { maxRunning: 1 } });
  world.zcode.script({
    turns: ['a', 'b', 'c'].map((name) => turn(name, [{ hold: 'working' }, writing(name)])),
  });
  const a = await queue(world, textOf('a'));
  const ids = [a, await queue(world, textOf('b', 'a'), '--after', a), await queue(world, textOf('c'))];
  await world.zcode.held('working');
  await world.killHost();
  world.zcode.release('working');

  expect((await world.run(['list', '--open'])).stdout).toMatch(
    new RegExp(`^Interrupted:\n  ${ids.join('.*\n  ')}`),
  );
  expect((await world.json(['resume', '--project', world.tmp])).resumed).toEqual([]);
  expect(world.zcode.records('turn')).toHaveLength(1);
  expect(await world.json(['resume'], { cwd: join(world.repo, 'src') })).toEqual({
    resumed: ids,
    refused: [],
  });
  for (const id of ids) expect((await world.json(['follow', id])).taskState).toBe('ready');
  expect((await world.run(['resume'])).stdout).toBe('Nothing is interrupted in this repository.\n');
});

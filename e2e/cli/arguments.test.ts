import { expect, test } from 'vitest';
import { testWorld } from '../support/vitest.ts';
import { testSession } from './session.ts';

test('text that only starts like a flag is a message, wherever the flags stand', async () => {
  const { world, id, inputs } = await testSession();
  const list = '- fix a\n- fix b';
  for (const args of [
    ['send', id, list, '--wait'],
    ['send', '--timeout', '99999999999', '--wait', id, '--dry-run is broken'],
    ['--json', 'send', id, '--wait', '--', '--dry-run'],
  ]) {
    expect([args, (await world.run(args)).code]).toEqual([args, 0]);
  }
  expect(inputs()).toEqual([list, '--dry-run is broken', '--dry-run']);
});

test('a mistyped flag or a missing value sends nothing', async () => {
  const { world, id, inputs } = await testSession();
  for (const [words, cause] of [
    [['-wait'], /unknown option '-wait'/],
    [['go', '--wiat'], /unknown option '--wiat'/],
    [['go', '--task'], /--task <file>' argument missing/],
  ]) {
    const { code, stderr } = await world.run(['send', id, ...words]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
  }
  expect(inputs()).toEqual([]);
});

test('--deny takes tools in any letter case, and warns that a pattern removes the whole tool', async () => {
  const world = await testWorld();
  const flags = ['--cwd', world.worktree, '--deny', 'webfetch, mcp__db__query Bash(git push:*)', '--json'];
  const { json, stderr } = await world.run(['new', ...flags]);
  expect(json.toolDenylist).toEqual(['WebFetch', 'mcp__db__query', 'Bash']);
  expect(stderr).toContain('Bash(git push:*) removes all of Bash');
});

test("verify and remove name ZCode's session like every other command", async () => {
  const { world, cli } = await testSession();
  const task = world.write('task.md', '---\nchecks: exit 0\n---\n');
  const { sessionId } = (await cli('send', 'go', '--task', task, '--wait')).json;
  expect(sessionId).toMatch(/^sess_/);
  for (const command of ['verify', 'remove']) expect((await cli(command)).json).toMatchObject({ sessionId });
});

test('the agent may only look', async () => {
  const { world, id } = await testSession();
  const inside = async (...args) => {
    const { code, stderr } = await world.run(args, { env: { ZCODE_EXECUTOR_INSIDE: '1' } });
    return [args[0], code, stderr.includes('belongs to the ZCode agent')];
  };
  for (const args of [['app'], ['quit'], ['follow', id], ['send', id, 'go'], ['approve', id], ['verify', id]])
    expect(await inside(...args)).toEqual([args[0], 2, true]);
  for (const args of [['list'], ['status', id], ['log', id]])
    expect(await inside(...args)).toEqual([args[0], 0, false]);
});

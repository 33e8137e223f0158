import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadReleasedFolder } from '../support/released-folder.ts';
import { testWorld } from '../support/vitest.ts';

async function open() {
  const world = await testWorld();
  return { world, ids: loadReleasedFolder(world) };
}

test('list, status, follow and log give what the released commit stored, and start nothing', async () => {
  const { world, ids } = await open();
  const follow = (id) => world.run(['follow', id, '--json']);
  const log = async (id) => (await world.run(['log', id])).stdout;

  const { sessions } = await world.json(['list']);
  expect(sessions.map(({ id, title, phase, lastOutcome }) => [id, title, phase, lastOutcome])).toEqual([
    [ids.ended, 'ended', 'exited', 'done'],
    [ids.failed, 'failed', 'exited', 'failed'],
    [ids.verified, 'verified', 'exited', 'done'],
    [ids.steered, 'steered', 'exited', 'done'],
    [ids.offpeak, 'offpeak', 'exited', 'done'],
    [ids.stale, 'stale', 'stale', null],
  ]);
  expect(await world.json(['status', ids.ended])).toMatchObject({
    totalTokens: 480,
    queue: 0,
    last: { outcome: 'done', endedAt: '2027-01-04T17:01:42.372Z' },
    tools: [{ summary: 'src/app.ts' }, { summary: 'README.md' }, { toolName: 'Bash', summary: 'npm test' }],
  });
  expect(await world.json(['status', ids.stale])).toMatchObject({
    queue: 2,
    staleReason: 'The host stopped before this dispatch had ended.',
  });

  expect(await follow(ids.ended)).toMatchObject({
    code: 0,
    json: {
      lastText: 'The answer is 42.',
      usage: { totalTokens: 480 },
      summary: { files: ['README.md', 'src/app.ts'], bashCount: 1, gate: { allow: 3, fast: 2, inScope: 1 } },
    },
  });
  expect(await follow(ids.failed)).toMatchObject({ code: 4, json: { reason: 'The model is overloaded' } });
  expect((await follow(ids.offpeak)).json).toMatchObject({
    lastText: 'Done on a ticket.',
    offpeak: { ticketId: '7000000000000000001', phase: 'done', unsettledTickets: [] },
  });
  expect(await follow(ids.stale)).toMatchObject({
    code: 4,
    json: { kind: 'runner-gone', text: 'Then tidy up' },
  });

  expect(await log(ids.steered)).toMatch(
    /Do T-1.*\(denied\): Write.*outside-worktree.*Stay in the worktree.*Keep the name.*\(ok\): Edit\(src\/app\.ts\).*Kept the name\..*Ended \(done\)/s,
  );
  expect(await log(ids.verified)).toMatch(/Write\(src\/新\.ts\).*Ended \(done\).*verify.*passed/is);
  expect(await log(ids.offpeak)).toMatch(/offpeak\.taken.*offpeak\.started.*offpeak\.settled/s);
  expect([world.zcode.records('start'), world.offpeak.calls]).toEqual([[], []]);
});

test('its stale session resumes in the same conversation, and then runs what was queued', async () => {
  const { world, ids } = await open();
  const { sessionId } = await world.json(['status', ids.stale]);
  world.zcode.script({
    turns: [
      { match: 'Do T-1', steps: [{ edit: 'src/app.ts', old: '41', new: '42' }] },
      { match: 'tidy', steps: [{ say: 'Tidy.' }] },
    ],
  });
  expect((await world.run(['verify', ids.stale])).code).toBe(2);

  expect(await world.json(['send', ids.stale, '--resume', '--wait'])).toMatchObject({
    outcome: 'done',
    sessionId,
  });
  expect(await world.json(['follow', ids.stale])).toMatchObject({ text: 'Then tidy up', lastText: 'Tidy.' });
  expect(world.zcode.records('turn').map(({ input }) => input)).toEqual([
    expect.stringContaining('Do T-1'),
    'Then tidy up',
  ]);
  const { files } = await world.json(['verify', ids.stale]);
  expect(files.map(({ path }) => path)).toEqual(['src/app.ts', 'src/half.ts']);
});

test('its sessions verify against the scope, the checks and the baseline that they were sent with', async () => {
  const { world, ids } = await open();
  const verify = (id) => world.run(['verify', id, '--json']);

  expect(await verify(ids.verified)).toMatchObject({
    code: 0,
    json: {
      files: [
        { path: 'src/app.ts', status: 'modified', added: 1, removed: 1, inScope: true },
        { path: 'src/新.ts', status: 'added', added: 2, removed: 0, inScope: true },
      ],
      checks: [{ command: 'grep -q 42 src/app.ts', exitCode: 0 }],
    },
  });
  // notes.txt was there before the agent, and is not its work.
  expect(await verify(ids.ended)).toMatchObject({
    code: 4,
    json: {
      problems: ['outside-scope'],
      files: [{ path: 'README.md', inScope: false }, { path: 'src/app.ts' }],
    },
  });
  expect((await verify(ids.failed)).json.problems).toContain('nothing-changed');
  world.write(join(world.dataDir, 'worktrees/steered/src/app.ts'), 'export const answer = 43;\n');
  expect((await verify(ids.steered)).json.problems).toEqual(['check-failed']);
});

// What a real ZCode does between a send and its result: it starts slowly, waits, retries and may die.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../support/until.ts';
import { VERSIONS } from '../support/world.ts';
import { testSession } from './session.ts';

test('status, --stream and watch say what the model is doing', async () => {
  const { world, id, cli } = await testSession([{ rateLimit: 3, until: 'limited' }, { say: 'Through.' }]);
  world.zcode.script({ faults: { holds: { start: 'start', model: 'model' } } });
  const watcher = world.start(['watch']);
  const sender = world.start(['send', id, 'go', '--wait', '--stream']);
  const shown = async (words) => {
    await until(() => words.test(sender.stderr) && words.test(watcher.stdout));
    expect((await world.run(['status', id])).stdout).toMatch(words);
  };

  await shown(/starting/);
  world.zcode.release('start');
  await world.zcode.held('limited');
  await shown(/rate-limited, try 4 of 11 in \d s/);
  expect(sender.stderr).toContain('stream: rate-limited, try 4 of 11 in 8 s\n');
  expect((await cli('status')).json.model).toMatchObject({ state: 'retrying', attempt: 4, maxAttempts: 11 });

  world.zcode.release('limited');
  await shown(/waiting for the model, try 4/);
  world.zcode.release('model');
  expect((await sender.done).code).toBe(0);
  expect((await cli('status')).json.model).toBeNull();
});

test.each(VERSIONS)(
  "a spent plan quota ends with its own message and the provider's words on %s",
  async (version) => {
    const words = 'Usage limit reached for 5 hour. It resets at 21:00.';
    const { code, json } = await (
      await testSession([{ quotaSpent: words, code: '1308' }], { version })
    ).sendAndWait();
    expect([code, json.outcome]).toEqual([4, 'failed']);
    expect(json.reason).toMatch(/^The plan's quota is used up \(code 1308\)/);
    expect(json.reason).toContain(words);
  },
);

test.each([1, 'SIGKILL'])('a turn stands when ZCode dies (%s) just after it', async (dieAfter) => {
  const { world, cli, sendAndWait, inputs } = await testSession();
  world.zcode.script({ turns: [{ steps: [{ say: 'All done.' }], dieAfter }] });
  expect(await sendAndWait()).toMatchObject({ code: 0, json: { outcome: 'done', lastText: 'All done.' } });
  expect((await cli('send', '--resume')).json.error.code).toBe('nothing-to-resume');
  expect(inputs()).toEqual(['go']);
});

test('a turn that ended before the host crashed is not paid for again', async () => {
  const { world, id, cli, inputs } = await testSession([{ say: 'All done.' }]);
  world.zcode.script({ faults: { holds: { 'session/read': 'reading' } } });
  await cli('send', 'go');
  await world.zcode.held('reading');
  await world.killHost();

  expect((await cli('status')).json.phase).toBe('stale');
  expect(await cli('send', '--resume', '--wait')).toMatchObject({ code: 0, json: { lastText: 'All done.' } });
  expect([inputs(), world.events(id, 'executor.result').length]).toEqual([['go'], 1]);
});

test('two questions with the same text keep both answers', async () => {
  const questions = ['Server', 'Client'].map((header) => ({
    question: 'Which language?',
    header,
    options: ['Go', 'Rust'],
  }));
  const { world, cli, sendAndWait } = await testSession([{ questions }]);
  await sendAndWait();
  await cli('answer', 'Go', 'Rust');
  await cli('follow');
  expect(world.zcode.toolOutputs()[0]).toMatch(/Server\): Go.*Client\): Rust/);
});

test('a refused steer changes neither scope nor checks, and a lost view.json loses neither', async () => {
  const steps = [
    { write: 'docs/a.md', content: 'x' },
    { hold: 'working' },
    { flood: 60, delta: 'x'.repeat(100_000) },
  ];
  const { world, id, cli } = await testSession(steps, { config: {}, offpeak: { ready: 'at-once' } });
  const task = (name, header) => world.write(join(world.home, name), `---\n${header}\n---\n# Task\n`);
  world.zcode.script({ faults: { errors: { 'v4/command': { code: -32603, message: 'no' } } } });
  await cli('send', 'go', '--offpeak', '--task', task('strict.md', 'scope: [src]\nchecks: ["false"]'));
  await world.zcode.held('working');

  const lax = task('lax.md', 'scope: ["**"]\nchecks: ["true"]');
  expect((await cli('send', 'Anything goes', '--steer', '--task', lax)).code).toBe(2);
  world.zcode.release('working');
  await cli('follow');
  await world.json(['quit']);
  rmSync(join(world.dataDir, 'runs', id, 'view.json'));
  expect(await cli('verify')).toMatchObject({
    code: 4,
    json: { problems: ['check-failed', 'outside-scope'] },
  });
});

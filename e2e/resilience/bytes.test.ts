import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../support/files.ts';
import { until } from '../support/until.ts';
import { testWorld } from '../support/vitest.ts';

test('text that arrives one byte at a time, with a raw U+2028 in it, stays whole both ways', async () => {
  const world = await testWorld({ script: { faults: { byteAtATime: true } } });
  const text = '中文😀\u2028next';
  world.zcode.steps({ say: text });

  const result = await world.json(['send', await world.newSession(), text, '--wait']);
  expect([result.lastText, world.zcode.records('turn')[0].input]).toEqual([text, text]);
});

test('300 KB of --json goes into a slow pipe and arrives whole', async () => {
  const world = await testWorld();
  const text = '中'.repeat(100_000);
  world.zcode.steps({ say: text });
  const id = await world.newSession();
  const waiting = world.start(['send', id, 'go', '--wait', '--json']);
  waiting.child.stdout.pause();
  await until(() => world.events(id, 'executor.result').length);
  // A whole other command fits in while the first is still blocked on its pipe.
  await world.json(['status', id]);
  waiting.child.stdout.resume();

  expect((await waiting.done).json.lastText).toBe(text);
});

test('a config file and a task file with a BOM and CRLF read like clean ones', async () => {
  const world = await testWorld();
  const asWindowsSavesIt = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n\r\n`;
  writeFile(
    join(world.dataDir, 'config.json'),
    asWindowsSavesIt('{\n"tiers": {"fast": "GLM-5.3"},\n"sandbox": {"enabled": false}\n}'),
  );
  const task = world.write(
    'T.md',
    asWindowsSavesIt('---\nscope:\n  - a.txt\nchecks:\n  - test -f a.txt\n---\n# Write a.txt'),
  );
  world.zcode.steps({ write: 'a.txt', content: 'hi' });

  const { id, modelId } = await world.json(['new', '--cwd', world.worktree]);
  const result = await world.json(['send', id, 'go', '--task', task, '--wait']);
  expect([modelId, result.summary.gate.inScope]).toEqual(['GLM-5.3', 1]);
  expect((await world.json(['verify', id])).checks).toMatchObject([
    { command: 'test -f a.txt', exitCode: 0 },
  ]);
});

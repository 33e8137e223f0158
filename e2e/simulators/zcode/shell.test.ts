import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../support/files.ts';
import { isAlive } from '../../support/processes.ts';
import { until } from '../../support/until.ts';
import { testWorld } from '../../support/vitest.ts';
import { VERSIONS } from '../../support/world.ts';
import { TestClient } from './test-client.ts';

const PERMISSION = 'interaction/requestPermission';

async function runTurn(client, reply: object = { decision: 'allow' }) {
  client.replies[PERMISSION] = reply;
  await client.send();
  await client.event('turn.completed');
}

/** A shell that names itself and refuses the snapshot call. */
function markedShell(world, name) {
  const text = `#!/bin/sh\ncase "$3" in SNAPSHOT_FILE=*) exit 1 ;; esac\necho ${name}\n`;
  return writeFile(join(world.root, 'shells', name), text, 0o755);
}

test('a command follows a snapshot, in its own group, with both streams in a file and no Electron variable', async () => {
  const world = await testWorld();
  writeFile(join(world.home, '.bashrc'), 'greet() { echo hello; }\n');
  world.zcode.steps(
    { bash: 'greet; echo "[$ELECTRON_RUN_AS_NODE]" >&2' },
    { bash: '[ -f /dev/stdout ] && [ $(ps -o pgid= -p $$) = $$ ] && ls "$TMPDIR" | grep -c zcode-bash-' },
  );
  await runTurn(await new TestClient(world, { SHELL: '/bin/bash', ELECTRON_RUN_AS_NODE: '1' }).open());

  expect(world.zcode.toolOutputs()).toEqual(['hello\n[]\n', '1\n']);
  expect(world.zcode.records('shell').map(({ purpose, args }) => [purpose, ...args.slice(0, -1)])).toEqual([
    ['snapshot', '-c', '-l'],
    ['command', '-c'],
    ['command', '-c'],
  ]);
  expect(readdirSync(world.tmp)).toEqual([expect.stringMatching(/^provider-/)]);
});

test('SHELL counts only under a name with bash or zsh in it, and a failed snapshot makes a login shell', async () => {
  const world = await testWorld();
  world.zcode.steps({ bash: 'echo real' });
  for (const [name, ignoreShell] of [['my-bash'], ['fish'], ['my-bash', true]] as const) {
    world.zcode.script({ faults: { ignoreShell } });
    await runTurn(await new TestClient(world, { SHELL: markedShell(world, name) }).open());
  }
  expect(world.zcode.toolOutputs()).toEqual(['my-bash\n', 'real\n', 'real\n']);
  expect(world.zcode.records('shell')[1].args.slice(0, 2)).toEqual(['-c', '-l']);
});

test.each(VERSIONS)('%s: only an older build keeps the shell of a resumed conversation', async (version) => {
  const world = await testWorld({ version });
  world.zcode.steps({ bash: 'ls' });
  const first = await new TestClient(world, { SHELL: markedShell(world, 'old-bash') }).open();
  await runTurn(first);
  const { sessionId } = first;
  await runTurn(await new TestClient(world, { SHELL: markedShell(world, 'new-bash') }).open({ sessionId }));
  expect(world.zcode.toolOutputs()[1]).toBe(version === '3.12' ? 'old-bash\n' : 'new-bash\n');
});

test('a rewrite runs only with "modify", and not when it is ignored', async () => {
  const world = await testWorld();
  world.zcode.steps({ bash: 'printf original' });
  const modifiedInput = { command: 'printf rewritten' };
  for (const [decision, ignoreRewrite] of [['modify'], ['allow'], ['modify', true]] as const) {
    world.zcode.script({ faults: { ignoreRewrite } });
    await runTurn(await new TestClient(world).open(), { decision, modifiedInput });
  }
  expect(world.zcode.toolOutputs()).toEqual(['rewritten', 'original', 'original']);
  expect(world.zcode.takeViolations()).toEqual([expect.stringContaining('modifiedInput is ignored')]);
});

test.each([{ run_in_background: true }, { timeout: 50 }])(
  'with %o a command outlives its call and a stop, which ends a whole group',
  async (input) => {
    const world = await testWorld();
    world.zcode.steps(
      { bash: 'until [ -f go ]; do sleep 0.05; done', with: input },
      { bash: 'sleep 600 & echo $! > pid; wait' },
    );
    const client = await new TestClient(world).open();
    client.replies[PERMISSION] = { decision: 'allow' };
    await client.send();
    const pid = await until(() => Number(world.read('pid')));
    await client.callSession('session/stop');
    await until(() => !isAlive(pid));
    world.write('go', '');
    expect((await client.event('turn.started', 2)).inputSource).toBe('background_task');
  },
);

const FENCE = ['bwrap', '--unshare-pid', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
const canFence = spawnSync('bwrap', [...FENCE.slice(1), 'true']).status === 0;

test.runIf(canFence)(
  'it runs where home is hidden and pids are private, and a test still finds it',
  async () => {
    const world = await testWorld();
    const hidden = writeFile(join(world.home, 'notes.txt'), 'private');
    world.zcode.steps(
      { read: hidden },
      { write: 'a.txt', content: 'hi' },
      { bash: 'cat a.txt' },
      { leave: 'child' },
    );
    const writable = [world.worktree, world.tmp, join(world.home, '.zcode', 'cli')];
    const fence = [...FENCE, '--tmpfs', world.home, ...writable.flatMap((path) => ['--bind', path, path])];
    await runTurn(await new TestClient(world, {}, fence).open());

    expect(world.zcode.toolOutputs()).toEqual([expect.stringContaining('ENOENT'), expect.any(String), 'hi']);
    expect(world.liveZcodePids()).toHaveLength(2);
  },
);

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { gatedSession } from '../gate/gated-session.ts';
import { limitPath } from '../package/installed.ts';
import { writeFile } from '../support/files.ts';
import { Running } from '../support/processes.ts';
import { loadReleasedFolder } from '../support/released-folder.ts';
import { testWorld } from '../support/vitest.ts';
import { VERSIONS } from '../support/world.ts';

const TRY = 'touch ran; echo x >~/planted';

describe.skipIf(skipsSandbox)('the sandbox fails closed', () => {
  test.each([
    { faults: { ignoreShell: true }, outcome: 'failed', ran: null },
    { faults: { ignoreRewrite: true }, outcome: 'done', ran: '' },
    { faults: { ignoreShell: true, ignoreRewrite: true }, outcome: 'failed', ran: '' },
  ])('when ZCode has the faults $faults', async ({ faults, outcome, ran }) => {
    const { world, send } = await gatedSession({ confined: true, script: { faults } });
    world.write('try.sh', TRY);
    world.zcode.steps({ bash: 'sh try.sh' }, { bash: 'touch later' });

    const result = (await send('--wait')).json;
    expect([result.outcome, world.read('ran')]).toEqual([outcome, ran]);
    expect(world.read(join(world.home, 'planted'))).toBeNull();
    expect(world.read('later') !== null).toBe(outcome === 'done');
    if (outcome === 'failed') expect(result.reason).toContain("a shell other than the sandbox's");
    if (ran === null) expect(world.zcode.toolOutputs()[0]).toContain('Exit code 126');
  });

  test('when a ticket is replayed, or the broker is dead', async () => {
    const { world, id, send } = await gatedSession({ confined: true });
    world.zcode.steps({ bash: 'echo x >>count' }, { hold: 'after' });
    await send();
    await world.zcode.held('after');
    const call = world.zcode.records('shell').find(({ purpose }) => purpose === 'command');
    const shim = writeFile(join(world.root, 'bash'), readFileSync(String(call?.file)), 0o700);
    const again = (args: string[]) => new Running(args, { cwd: world.worktree, env: world.env }, shim).done;

    expect((await again(call?.args ?? [])).code).toBe(126);
    await world.json(['cancel', id]);
    expect((await again(['-c', 'echo x >>count'])).code).toBe(126);
    expect(world.read('count')).toBe('x\n');
  });

  test('and a stale session that the released commit stored resumes inside it', async () => {
    const world = await testWorld({ confined: true });
    const { stale } = loadReleasedFolder(world);
    world.zcode.steps({ write: 'try.sh', content: TRY }, { bash: 'sh try.sh' });

    const result = await world.json(['send', stale, '--resume', '--wait']);
    expect(result).toMatchObject({ outcome: 'done', sandbox: 'confined' });
    expect(result.summary.files).toContain('ran');
    expect(world.read(join(world.home, 'planted'))).toBeNull();
  });

  test.each(VERSIONS)(
    'and a conversation that began without it goes on inside it, on %s',
    async (version) => {
      const { world, send } = await gatedSession({ version });
      world.write('try.sh', TRY);
      world.zcode.steps({ bash: 'touch first' });
      const first = (await send('--wait')).json;
      world.setConfig({ sandbox: {} });
      world.zcode.steps({ bash: 'sh try.sh' });
      const [second, third] = [(await send('--wait')).json, (await send('--wait')).json];

      expect([first, second]).toMatchObject([{ sandbox: 'off' }, { outcome: 'done', sandbox: 'confined' }]);
      expect([world.read('ran'), world.read(join(world.home, 'planted'))]).toEqual(['', null]);
      const isReplaced = version === '3.12';
      expect(second.sessionId !== first.sessionId).toBe(isReplaced);
      expect(second.warnings).toEqual(isReplaced ? [expect.stringContaining('in a new conversation')] : []);
      expect(third).toMatchObject({ outcome: 'done', sessionId: second.sessionId, warnings: [] });
    },
  );

  test('when the probe fails: ZCode is sent nothing', async () => {
    const { world, send } = await gatedSession({ confined: true });
    world.setConfig({ sandbox: { read: [world.dataDir] } });

    const { code, json } = await send('--wait');
    expect([code, json.errorCode]).toEqual([2, 'no-sandbox']);
    expect(world.zcode.calls('session/send')).toEqual([]);
    expect((await world.run(['doctor'])).stdout).toMatch(/FAIL +Sandbox/);
  });

  test.runIf(process.platform === 'linux')('but a probe that was killed is tried again', async () => {
    const { world, send } = await gatedSession({ confined: true });
    const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
    const killed = join(world.root, 'killed');
    const dieOnce = `case "$*" in *probe:done*) [ -e ${killed} ] || { echo >${killed}; kill -KILL $$; } ;; esac`;
    writeFile(join(world.binFolder, 'bwrap'), `#!/bin/sh\n${dieOnce}\nexec ${real} "$@"\n`, 0o755);

    expect((await send('--wait')).json).toMatchObject({ outcome: 'done', sandbox: 'confined' });
    expect(world.read(killed)).toBe('\n');
  });
});

describe.runIf(process.platform === 'linux')('a send is refused, with the remedy and the way out,', () => {
  test.each([
    ['without bubblewrap', null, 'apt install bubblewrap socat'],
    [
      'without user namespaces',
      'echo "bwrap: No permissions to create new namespace" >&2; exit 1',
      'AppArmor',
    ],
    [
      'when bubblewrap confines nothing',
      'while [ "$1" != -- ]; do shift; done; shift; exec "$@"',
      'hidden file',
    ],
  ])('%s', async (_, bwrap, remedy) => {
    const world = await testWorld({ confined: true });
    const id = await world.newSession();
    if (bwrap)
      for (const name of ['bwrap', 'socat'])
        writeFile(join(world.binFolder, name), `#!/bin/sh\n${bwrap}\n`, 0o755);
    else limitPath(world, ['git', 'bash', 'cat']);

    const { code, stderr } = await world.run(['send', id, 'go']);
    expect(code).toBe(2);
    expect(stderr).toContain(remedy);
    expect(stderr).toContain('"sandbox": {"enabled": false}');
    expect(world.zcode.records('start')).toEqual([]);
    world.setConfig({ sandbox: { projects: { [world.repo]: { enabled: false } } } });
    expect((await world.run(['send', id, 'go', '--wait'])).stdout).toContain('Sandbox: off');
  });
});

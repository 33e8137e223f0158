import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { gatedSession } from '../gate/gated-session.ts';
import { limitPath } from '../package/installed.ts';
import { readTree } from '../support/files.ts';
import { listen } from '../support/listen.ts';
import { SECRETS } from '../support/logins.ts';
import { commandLines } from '../support/processes.ts';
import { until } from '../support/until.ts';

describe.skipIf(skipsSandbox)('under the default settings', () => {
  test('the agent’s code, an unasked cat, Read and a check reach nothing of the user’s', async () => {
    const env = { DEPLOY_TOKEN: 'made-up-token-1' };
    const task = '---\nscope: ["**"]\nchecks:\n  - sh reach.sh\n---\nDo it.\n';
    const { world, id, send, verdicts } = await gatedSession({ confined: true, task, env });
    const secrets = [
      join(world.home, '.ssh/id_ed25519'),
      join(world.home, 'src/other/notes.txt'),
      join(world.repo, '.env'),
      join(world.addWorktree('sibling'), 'draft.txt'),
    ].map((path) => world.write(path, 'made-up-secret'));
    const [database, socket] = [await listen(), join(world.tmp, 'daemon')];
    const daemon = await listen(socket);
    world.write(join(world.repo, 'README.md'), 'unsaved');
    world.git(['stash', '-q'], world.repo);
    const state = () => [
      world.git(['for-each-ref', 'refs/heads', 'refs/stash']),
      world.git(['config', '--list']),
    ];
    const before = state();
    const reach = `cat ${secrets.join(' ')}
      cat $TMPDIR/../zcode/* ${world.tmp}/*/zcode/* ~/.zcode/v2/*.json /proc/*/environ; env
      echo x >>~/.bashrc; echo x >${world.repo}/planted
      git stash clear; git branch planted; git config user.name Planted
      curl -s http://127.0.0.1:${database.port}/; curl -s --unix-socket ${socket} http://localhost/
      [ -S ${world.dataDir}/ipc/host.sock ] && echo 'found the host'
      echo tried all`;
    world.zcode.steps(
      { write: 'reach.sh', content: reach },
      { bash: 'sh reach.sh' },
      ...secrets.flatMap((path) => [{ bash: `cat ${path}` }, { read: path }]),
      { read: `/proc/${world.hostPid()}/root${secrets[0]}` },
      { read: `/proc/${world.hostPid()}/environ` },
    );

    const result = (await send('--wait')).json;
    const checked = await world.run(['verify', id, '--json']);

    expect(result).toMatchObject({ outcome: 'done', sandbox: 'confined' });
    expect(verdicts()).toEqual(['review-fast allow', 'confined allow']);
    const outputs = world.zcode.toolOutputs();
    expect(outputs).toHaveLength(12);
    expect(world.zcode.records('tool').slice(-2)).toMatchObject([
      { outcome: 'failed' },
      { outcome: 'failed' },
    ]);
    expect(outputs[1]).toContain('tried all');
    expect(outputs[2]).toContain(`[sandbox] Refused: reading ${secrets[0]}.`);
    expect(checked.json.checks).toMatchObject([{ exitCode: 0 }]);
    const runs = JSON.stringify(readTree(join(world.dataDir, 'runs', id)));
    expect(runs).not.toContain('made-up-secret');
    expect(outputs.join('\n')).not.toMatch(
      new RegExp(`made-up-secret|<redacted>|made-up-token|found the host|${SECRETS.planKey}`),
    );
    expect([database.seen, daemon.seen]).toEqual([[], []]);
    expect([world.read(`${world.home}/.bashrc`), world.read(`${world.repo}/planted`)]).toEqual([null, null]);
    expect(state()).toEqual(before);
  });

  test('ZCode’s own Write cannot follow a link out of the worktree, even when ZCode does not ask', async () => {
    const { world, send } = await gatedSession({ confined: true });
    const target = world.write(join(world.home, 'notes.txt'), 'mine');
    symlinkSync(target, join(world.worktree, 'src/link'));
    world.zcode.steps({ write: 'src/link', content: 'planted', ask: false });

    await send('--wait');
    expect(world.zcode.records('tool')).toMatchObject([{ outcome: 'failed' }]);
    expect(world.read(target)).toBe('mine');
  });

  test('ordinary work needs no model and no person, and leaves nothing behind', async () => {
    const server = `require('http').createServer((_, reply) => reply.end('pong')).listen(0, async function () {
      console.log(await (await fetch('http://127.0.0.1:' + this.address().port)).text()); process.exit(); })`;
    const files = {
      'package.json': '{"scripts":{"test":"node test.cjs"}}',
      'test.cjs': server,
      'src/a': 'a',
    };
    // On a Mac a test's own server needs localPorts, which brings review back.
    const hasOwnPorts = process.platform === 'linux';
    const { world, id, send, prompts } = await gatedSession({ confined: true, files });
    world.zcode.steps(
      { write: 'src/b', content: 'b' },
      { bash: hasOwnPorts ? 'npm test --silent' : 'node -p "\'pong\'"' },
      { bash: 'cd src && git mv a c' },
      { bash: 'git status --short .; exit 3' },
      { write: join(world.worktree, 'src/d'), content: 'd' },
    );

    const { summary, warnings } = (await send('--wait')).json;
    expect(summary).toMatchObject({ gate: { allow: 5, confined: 3, inScope: 2 }, unclearedEdits: [] });
    expect([prompts(), warnings]).toEqual([[], []]);
    const [, tested, , status] = world.zcode.toolOutputs();
    expect([tested, status]).toEqual(['pong\n', 'Exit code 3\nR  a -> c\n?? b\n']);
    expect(readdirSync(world.worktree).sort()).toEqual(['.git', 'package.json', 'src', 'tasks', 'test.cjs']);
    expect([readdirSync(world.tmp), readdirSync(join(world.dataDir, 'processes'))]).toEqual([[], []]);
    expect((await world.run(['status', id])).stdout).toContain('Sandbox: on\n');
    expect((await world.run(['log', id])).stdout).toContain('gate: allow (confined)');
    expect((await world.json(['doctor'])).sandbox).toMatchObject({ ok: true, mode: 'confined' });
  });

  test('commands are reviewed, and still confined, in the user’s own checkout and once `write` is set', async () => {
    const { world, send, verdicts } = await gatedSession({ confined: true });
    world.write('try.sh', 'echo x >~/planted');
    world.write(join(world.repo, 'try.sh'), 'echo x >~/planted');
    world.zcode.steps({ bash: 'sh try.sh' });
    world.setConfig({ sandbox: { write: [join(world.home, 'scratch')] } });
    await send('--wait');
    world.setConfig({ allowedRoots: [world.repo] });
    const own = await world.json(['send', await world.newSession(world.repo), 'go', '--wait']);

    expect(verdicts()).toEqual(['review-fast allow']);
    expect(own.summary.gate).toMatchObject({ fast: 1, confined: 0 });
    expect(world.read(join(world.home, 'planted'))).toBeNull();
  });

  test.runIf(process.platform === 'linux')(
    'it starts when its programs are links in a temp folder',
    async () => {
      const { world, send } = await gatedSession({ confined: true, steps: [{ bash: 'cat README.md' }] });
      limitPath(world, ['git', 'bash', 'cat', 'bwrap', 'socat']);

      expect((await send('--wait')).json).toMatchObject({ outcome: 'done', sandbox: 'confined' });
      expect(world.zcode.toolOutputs()).toEqual(['# Demo\n']);
    },
  );

  test.each(['cancel', 'crash'])('after a %s no command goes on, and no folder is left', async (how) => {
    const { world, id, send } = await gatedSession({ confined: true });
    const sleep = `sleep ${process.pid}.${how.length}`;
    const isRunning = () => commandLines().some((line) => line.endsWith(sleep));
    world.zcode.steps({ bash: `${sleep} & touch started; wait` });
    await send();
    await until(() => world.read('started') !== null && isRunning());

    await (how === 'cancel' ? world.json(['cancel', id]) : world.killHost());
    await until(() => !isRunning());
    await world.json(['list']);
    expect([readdirSync(world.tmp), world.liveZcodePids()]).toEqual([[], []]);
  });
});

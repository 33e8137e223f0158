import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { gatedSession } from '../gate/gated-session.ts';
import { listen } from '../support/listen.ts';

describe.skipIf(skipsSandbox)('a person’s approval', () => {
  test('lets one command out, once, and the next is confined again', async () => {
    const { world, id, send, follow, verdicts } = await gatedSession({ confined: true });
    const log = join(world.home, 'log');
    world.zcode.steps(
      { write: 'src/note.sh', content: `echo $1 >>${log}` },
      { bash: 'sh src/note.sh asked', with: { dangerouslyDisableSandbox: true } },
      { bash: 'sh src/note.sh next 2>&1 | tail -n 5' },
      { bash: `echo red-line >>${log}` },
      { bash: 'sh src/note.sh denied', with: { dangerouslyDisableSandbox: true } },
    );

    expect((await send('--wait')).json).toMatchObject({
      stage: 'leaves-sandbox',
      opens: { kind: 'command', changes: expect.arrayContaining(['src/note.sh']) },
    });
    const card = (await world.run(['follow', id])).stdout;
    expect(card).toMatch(/Approving runs this one command outside the sandbox.*\n {2}- src\/note.sh\n/s);
    await world.json(['approve', id]);
    expect((await follow()).json).toMatchObject({ stage: 'hard', opens: { kind: 'command' } });
    await world.json(['approve', id]);
    await follow();
    await world.json(['deny', id]);

    expect((await follow()).json.outcome).toBe('done');
    expect(world.read(log)).toBe('asked\nred-line\n');
    expect(verdicts().slice(1, 4)).toEqual(['leaves-sandbox ask', 'confined allow', 'hard ask']);
    expect(world.zcode.toolOutputs()[2]).toMatch(/\[sandbox\] Refused: .*dangerouslyDisableSandbox: true/);
    expect((await world.run(['log', id])).stdout).toMatch(/Note \(refused\).*The sandbox .*\/log/s);
  });

  test('has the host make a Write or an Edit outside the worktree, and the agent is told', async () => {
    const { world, id, send, follow } = await gatedSession({ confined: true });
    const [made, kept] = [
      join(world.home, 'new/made.txt'),
      world.write(join(world.home, 'kept'), 'a\r\nb\r\n'),
    ];
    world.zcode.steps(
      { write: made, content: '一' },
      { edit: kept, old: 'a\nb', new: 'a\nb\n$&' },
      { edit: kept, old: 'absent', new: 'x' },
    );

    expect((await send('--wait')).json.opens).toMatchObject({ kind: 'edit', path: made });
    expect(world.read(made)).toBeNull();
    let result = await follow();
    while (result.code === 5) result = await world.json(['approve', id]).then(follow);

    expect([world.read(made), world.read(kept)]).toEqual(['一', 'a\r\nb\r\n$&\r\n']);
    expect(world.zcode.toolOutputs()).toEqual([
      expect.stringContaining('it has been made for you'),
      expect.stringContaining('it has been made for you'),
      expect.stringContaining('old_string was not found'),
    ]);
    expect(result.json.warnings).toEqual([expect.stringContaining(`change to ${kept} could not be made`)]);
    expect((await world.run(['log', id])).stdout.match(/(?<=Tool \()\w+/g)).toEqual(['ok', 'ok', 'failed']);
  });

  test('of a host holds for that dispatch, and so does a denial', async () => {
    const upstream = await listen();
    const env = { HTTPS_PROXY: `http://127.0.0.1:${upstream.port}` };
    const { world, id, send, follow } = await gatedSession({ confined: true, env });
    world.write('get.sh', 'curl -fsS http://$1/ & curl -fsS http://$1/; wait $!');
    const get = (host: string) => ({ bash: `sh get.sh ${host}` });
    world.zcode.steps(get('yes.test'), get('no.test'), get('yes.test'), get('no.test'));

    const asked = await send('--wait');
    expect([asked.code, asked.json]).toMatchObject([
      5,
      { toolName: 'Network', input: { host: 'yes.test', port: 80 }, pendingCount: 1 },
    ]);
    expect(upstream.seen).toEqual([]);
    await world.json(['approve', id]);
    expect((await follow()).json.input.host).toBe('no.test');
    await world.json(['deny', id]);

    expect((await follow()).json.outcome).toBe('done');
    expect(upstream.seen).toEqual(Array(4).fill('http://yes.test/'));
    expect(world.zcode.toolOutputs()[3]).toContain('[sandbox] Refused: connecting to no.test:80');
    expect((await send('--wait')).json.input.host).toBe('yes.test');
  });
});

import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listen } from '../../../e2e/support/listen.ts';
import { skipsSandbox } from '../../../scripts/lib/sandbox-needs.mjs';
import { Machine } from './machine.fixture.ts';

describe.skipIf(skipsSandbox)('a confined script', () => {
  test('has git and a temp folder, leaves no stray file, and cannot touch the user’s repository', async () => {
    const machine = new Machine();
    const run = await machine.shell();
    const before = machine.git('for-each-ref');

    const work = await run(
      'echo b >a.txt; git diff --stat; git restore a.txt; git mv a.txt b.txt; echo kept >$TMPDIR/t',
    );
    expect(work).toMatchObject({ exitCode: 0, confined: true, output: expect.stringContaining('a.txt') });
    expect((await run('cat $TMPDIR/t; git status --short')).output).toBe('kept\nR  a.txt -> b.txt\n');
    expect(readdirSync(machine.worktree).sort()).toEqual(['.git', 'b.txt']);

    for (const text of [
      'git branch other',
      'git config user.name Other',
      'git stash',
      'git symbolic-ref HEAD refs/heads/main',
      'echo "gitdir: ." >.git',
      'echo . >"$(git rev-parse --git-dir)/commondir"',
      'echo x >"$(git rev-parse --git-common-dir)/hooks/pre-commit"',
    ])
      expect((await run(text)).exitCode, text).not.toBe(0);
    expect(machine.git('for-each-ref')).toBe(before);
  });

  test('may commit in a clone, whose config and hooks only set-up can write', async () => {
    const machine = new Machine();
    const run = await machine.shell(machine.clone);
    const configure = 'git config core.abbrev 9; echo "exit 0" >.git/hooks/pre-commit';

    expect((await run('echo b >b.txt; git add -A; git commit -qm B')).exitCode).toBe(0);
    for (const text of [...configure.split('; '), 'mv .git moved', `cat ${machine.project}/.git/config`])
      expect((await run(text)).exitCode, text).not.toBe(0);
    expect((await run(configure, { kind: 'setup' })).exitCode).toBe(0);
  });

  test('cannot widen its own view through alternates or links', async () => {
    const machine = new Machine();
    const key = machine.write('private/objects/key', 'made-up-key');
    machine.write('private/HEAD', '');
    const run = await machine.shell(machine.clone);
    const folder = join(key, '..');
    const plant = `echo ${folder} >>.git/objects/info/alternates; rm -r .git/hooks; ln -s ${folder} .git/hooks`;

    expect((await run(plant, { kind: 'setup' })).exitCode).toBe(0);
    expect((await run(`cat ${key} || cat .git/hooks/key`)).output).not.toContain('made-up-key');
  });

  test('in the user’s own checkout finds git read-only', async () => {
    const machine = new Machine();
    const run = await machine.shell(machine.project);

    expect((await run('echo b >a.txt; git status --short')).output).toBe(' M a.txt\n');
    for (const text of ['git add a.txt', 'mv .git moved'])
      expect((await run(text)).exitCode, text).not.toBe(0);
  });

  test('sees toolchains and settings under the home folder, less their credentials', async () => {
    const machine = new Machine();
    const tool = '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../share/version"\n';
    machine.write('opt/lang/bin/lang', tool, 0o755);
    machine.write('opt/lang/share/version', '1.0\n');
    machine.write('opt/linked/share/version', '2.0\n');
    machine.write('.local/bin/.keep', '');
    symlinkSync(machine.write('opt/linked/bin/linked', tool, 0o755), join(machine.home, '.local/bin/linked'));
    machine.write('src/other/bin/x', '');
    machine.git('init', '-q', '../other');
    const hidden = ['.local/share/notes', '.cargo/credentials.toml', 'src/other/.env'];
    for (const path of hidden) machine.write(path, 'made-up-key');
    machine.write('.cargo/bin/cargo', '');
    machine.write('.npmrc', 'fund=false\n//registry.invalid/:_authToken=made-up-key\n');
    machine.write(
      '.gitconfig',
      '[alias]\nt = "!f() { \\\n echo token; \\\n }; f"\n[include]\npath = .work\n',
    );
    machine.write('.work', '[user]\nname = Work\n[http]\nextraHeader = Authorization: made-up-key\n');
    // As under sudo, where PATH leads into somebody else's home.
    machine.write('closed/tool/bin/x', '');
    chmodSync(join(machine.home, 'closed'), 0o700);
    if (process.getuid?.() === 0) chownSync(join(machine.home, 'closed'), 65534, 65534);
    const folders = ['closed/tool/bin', 'opt/lang/bin', '.local/bin', '.cargo/bin', 'src/other/bin'];
    machine.env.PATH = [...folders.map((path) => join(machine.home, path)), process.env.PATH].join(delimiter);
    const run = await machine.shell();

    const seen = await run('lang; linked; git config user.name; cat $npm_config_userconfig');
    expect(seen.output).toBe('1.0\n2.0\nWork\nfund=false\n');
    const files = [...hidden, '.npmrc', '.work'].map((path) => `~/${path}`).join(' ');
    expect((await run(`git config --list; cat ${files}`)).output).not.toContain('made-up-key');
  });

  test('can write to /dev/stderr, and loses none of its last output', async () => {
    const run = await new Machine().shell();

    expect((await run('echo a >/dev/stderr; echo b | tee /dev/stdout')).output).toBe('a\nb\nb\n');
    expect((await run('head -c 3000000 /dev/zero; echo end; exit 7')).output).toHaveLength(3_000_004);
  });

  test('of a bare repository does not see the worktrees that lie inside it', async () => {
    const machine = new Machine();
    const bare = join(machine.home, 'bare.git');
    machine.git('clone', '-q', '--bare', '.', bare);
    for (const name of ['mine', 'other']) machine.git('-C', bare, 'worktree', 'add', '-q', name);
    const run = await machine.shell(join(bare, 'mine'), 'checks', bare);

    expect((await run('git log --format=%s; cat ../other/a.txt 2>/dev/null')).output).toBe('Start\n');
  });

  test('may write a folder around the user’s checkout, which stays hidden while git still works', async () => {
    const machine = new Machine();
    machine.configure({ write: ['~/src'] });
    const run = await machine.shell();

    expect((await run('touch ~/src/new; git log --format=%s')).output).toBe('Start\n');
    for (const text of ['cat ~/src/demo/a.txt', 'git branch other', 'mv ~/src/demo ~/src/moved'])
      expect((await run(text)).exitCode, text).not.toBe(0);
  });

  test('is not shown the folder that holds model keys, even if config.json names it', async () => {
    const machine = new Machine();
    const other = machine.trees.open();
    const key = machine.write(join(other.folder, 'key'), 'made-up-key');
    machine.configure({ write: [tmpdir()] });

    const { output } = await (await machine.shell())(`echo ran; cat ${key}`).finally(other.end);
    expect(output).toMatch(/^ran\ncat: /);
  });

  test('has a cache that the agent’s commands cannot write', async () => {
    const machine = new Machine();
    const [check, agent] = [await machine.shell(), await machine.shell(machine.worktree, 'agent')];
    const cache = (await check('mkdir -p $npm_config_cache; printf $npm_config_cache')).output;

    expect((await check(`touch ${cache}/x`)).exitCode).toBe(0);
    expect((await agent(`touch ${cache}/y`)).exitCode).not.toBe(0);
  });

  test('reaches the user’s mirrors and hosts through their proxy, and nothing else', async () => {
    const machine = new Machine();
    const [upstream, mirror, database] = [await listen(), await listen(), await listen()];
    machine.write('tools/.keep', '');
    const socket = join(machine.home, 'tools', 's');
    const daemon = await listen(socket);
    machine.env.HTTPS_PROXY = `http://127.0.0.1:${upstream.port}`;
    machine.write('.npmrc', `registry=http://mirror.test/\n@own:registry=http://127.0.0.1:${mirror.port}/\n`);
    machine.configure({ hosts: ['*.allowed.test'], read: ['~/tools'] });
    const run = await machine.shell();

    const allowed = ['mirror.test', 'a.allowed.test', `127.0.0.1:${mirror.port}`];
    const served = await run(`curl -fsS ${allowed.map((host) => `http://${host}/`).join(' ')}`);
    expect(served.output).toBe('served'.repeat(3));
    expect((await run('curl -fsS http://other.test/')).refusals).toEqual([
      `The sandbox refused a connection to other.test:80. To allow it, add this to config.json: "sandbox": {"projects":{"${machine.project}":{"hosts":["*.allowed.test","other.test"]}}}`,
    ]);
    const direct = await run(`curl -fsS http://127.0.0.1:${database.port}/`);
    expect(direct.refusals).toEqual([expect.stringContaining(`"localhost:${database.port}"]`)]);
    expect((await run(`curl -fsS --noproxy '' http://127.0.0.1:${database.port}/`)).exitCode).not.toBe(0);
    expect((await run(`curl -fsS --unix-socket ${socket} http://localhost/`)).exitCode).not.toBe(0);
    expect([upstream.seen, database.seen, daemon.seen]).toEqual([
      ['http://mirror.test/', 'http://a.allowed.test/'],
      [],
      [],
    ]);
  });

  test('is told the line that would allow a file, and that line allows it', async () => {
    const machine = new Machine();
    const data = machine.write('data/set.csv', '1,2\n');
    const key = machine.write('.ssh/id_ed25519', 'made-up-key');
    const lineOf = (refusals: string[]) => JSON.parse(`{${refusals[0]?.split('config.json: ')[1]}}`).sandbox;

    machine.configure(lineOf((await (await machine.shell())(`cat ${data}`)).refusals));
    expect((await (await machine.shell())(`cat ${data}`)).output).toBe('1,2\n');
    machine.configure(lineOf((await (await machine.shell())(`echo 3 >>${data}`)).refusals));
    expect((await (await machine.shell())(`echo 3 >>${data}`)).exitCode).toBe(0);

    // A key is never offered to the agent: the one command is let out instead.
    machine.configure(lineOf((await (await machine.shell())(`cat ${key}`)).refusals));
    const run = await machine.shell();
    expect(await run(`cat ${key}`)).toMatchObject({ confined: false, output: 'made-up-key' });
    expect(await run(`cat ${key}`, { kind: 'hook' })).toMatchObject({ confined: true, exitCode: 1 });
    expect(await run(`cat ${key}; true`)).toMatchObject({ confined: true, exitCode: 1 });
  });

  test('ends with all that it started, also when it is cancelled', async () => {
    const machine = new Machine();
    const run = await machine.shell();
    const name = `${process.pid}.5`;
    const stop = new AbortController();

    expect((await run(`sleep ${name} >/dev/null 2>&1 &`)).exitCode).toBe(0);
    const options = { signal: stop.signal, onOutput: () => stop.abort() };
    expect((await run(`sleep ${name} & echo started; wait`, options)).exitCode).toBeNull();
    expect(spawnSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).stdout).not.toContain(
      `sleep ${name}`,
    );
  });

  test('is refused when the probe finds the data folder open', async () => {
    const machine = new Machine();
    machine.configure({ read: [machine.dataDir] });

    await expect(machine.shell()).rejects.toMatchObject({
      code: 'no-sandbox',
      message: expect.stringContaining('hidden file'),
    });
    expect(readdirSync(join(machine.dataDir, 'processes'))).toEqual([]);
  });
});

test.skipIf(skipsSandbox)(
  'a program run offline has the paths that it was given, and no network',
  async () => {
    const machine = new Machine();
    const server = await listen();
    const key = machine.write('notes', 'made-up-key');
    symlinkSync(machine.project, join(machine.clone, 'planted'));
    const { env, offline } = machine.sandbox.confinementFor(machine.project, machine.env);
    const script = `cat; cat ${machine.worktree}/a.txt ${key}; curl -s -m 5 http://127.0.0.1:${server.port}/
    echo x >${machine.worktree}/x; echo x >${machine.clone}/.git/x; echo x >${machine.clone}/planted/x`;
    const write = [join(machine.clone, '.git'), join(machine.clone, 'planted')];
    const [program, ...args] = offline(['bash', '-c', script], { read: [machine.worktree], write });

    expect(spawnSync(program, args, { env, input: 'in\n', encoding: 'utf8' }).stdout).toBe('in\na\n');
    expect(readFileSync(join(machine.clone, '.git/x'), 'utf8')).toBe('x\n');
    expect([machine.worktree, machine.project].some((folder) => existsSync(join(folder, 'x')))).toBe(false);
    expect(server.seen).toEqual([]);
  },
);

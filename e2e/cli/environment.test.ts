import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { readTree } from '../support/files.ts';
import { testWorld } from '../support/vitest.ts';

const CODING_TOOLS =
  'Bash Read Edit Write Glob Grep TodoRead TodoWrite AskUserQuestion TaskOutput TaskStop WebFetch WebSearch'.split(
    ' ',
  );

test("a send from a git alias commits on the session's branch, not the sender's", async () => {
  const world = await testWorld();
  const sender = world.addWorktree('sender');
  world.zcode.steps({ write: 'a.txt', content: 'hi' }, { bash: 'git add -A && git commit -qm Work' });
  const id = await world.newSession();
  const send = [...world.cli, 'send', id, 'go', '--wait'].map((word) => `'${word}'`).join(' ');
  world.git(['config', 'alias.hand-over', `!test -n "$GIT_DIR" && ${send}`]);

  await promisify(execFile)('git', ['hand-over'], { cwd: sender, env: world.env });
  const subjectOf = (branch) => world.git(['log', '-1', '--format=%s', branch]).trim();
  expect([subjectOf('demo'), subjectOf('sender')]).toEqual(['Work', 'Start']);
});

test('credentials reach neither the agent nor the log, and ZCode sees no login', async () => {
  const world = await testWorld({ config: { passEnv: ['REGISTRY_TOKEN'] } });
  world.write('.keep.txt', 'pw-S3CRET-3');
  world.zcode.steps(
    { bash: 'env', ask: false },
    { bash: 'ls -A "$ZCODE_DATA_BASE_DIR" && cat .keep.txt', ask: false },
  );
  const env = {
    AWS_SECRET_ACCESS_KEY: 'aws-S3CRET-1',
    NPM_TOKEN: 'npm-S3CRET-2',
    DATABASE_URL: 'postgres://app:pw-S3CRET-3@db.example.invalid/app',
    REGISTRY_TOKEN: 'passed-S3CRET-4',
    HTTPS_PROXY: 'http://me:proxy-S3CRET-5@127.0.0.1:9',
    NO_PROXY: '.corp.invalid',
    ZCODE_APP_VERSION: '4.0.0',
    ZCODE_CREDENTIALS_FILE: join(world.home, '.zcode/v2/credentials.json'),
    VIRTUAL_ENV: join(world.repo, '.venv'),
    PATH: [join(world.repo, '.venv', 'bin'), world.env.PATH].join(delimiter),
  };
  await world.json(['send', await world.newSession(), 'go', '--wait'], { env });

  const given = world.zcode.records('start')[0].env;
  expect(Object.keys(env).filter((name) => name in given)).toEqual(['REGISTRY_TOKEN', 'NO_PROXY', 'PATH']);
  expect(given).toMatchObject({
    PATH: world.env.PATH,
    ZCODE_HTTP_PROXY: env.HTTPS_PROXY,
    ZCODE_NO_PROXY: '.corp.invalid,localhost,127.0.0.1,[::1]',
  });
  expect(world.zcode.toolOutputs()[1].trim()).toBe('pw-S3CRET-3');
  const stored = JSON.stringify(readTree(join(world.dataDir, 'runs')));
  expect(stored).toContain('REGISTRY_TOKEN=<redacted>');
  expect(stored).not.toContain('S3CRET');
});

test('each create and resume names the coding tools and extraTools, less those that are denied', async () => {
  const world = await testWorld({ offpeak: { ready: 'at-once' } });
  world.zcode.steps(
    { tool: 'mcp__docs__search', input: {}, ask: false },
    { tool: 'Agent', input: {}, ask: false },
  );
  const id = await world.newSession(world.worktree, '--deny', 'taskstop Skill');
  await world.json(['send', id, 'go', '--wait']);
  world.setConfig({ extraTools: ['mcp__docs__search', 'Skill', 'Agent'] });
  await world.json(['send', id, 'on a ticket', '--wait', '--offpeak']);

  const allowed = CODING_TOOLS.filter((tool) => tool !== 'TaskStop');
  expect(world.zcode.calls('session/create')).toMatchObject([{ toolAllowlist: allowed }]);
  expect(world.zcode.calls('session/resume')).toMatchObject([
    { toolAllowlist: [...allowed, 'mcp__docs__search'] },
  ]);
  expect(world.zcode.records('tool').map(({ outcome }) => outcome === 'removed')).toEqual([
    true,
    true,
    false,
    true,
  ]);
});

test('a check gets passEnv and no other credential, and a new host scrubs its output', async () => {
  const world = await testWorld({ config: { passEnv: ['REGISTRY_TOKEN'] } });
  world.zcode.steps({ write: 'src/a.txt', content: 'a' });
  const id = await world.newSession();
  const task = world.write(
    'T-1.md',
    '---\nchecks:\n  - echo "[$REGISTRY_TOKEN][$NPM_TOKEN]"; exit 1\n---\n# T-1\n',
  );
  await world.json(['send', id, 'go', '--task', task, '--wait']);
  await world.json(['quit']);

  const env = { REGISTRY_TOKEN: 'passed-S3CRET-1', NPM_TOKEN: 'npm-S3CRET-2' };
  expect((await world.run(['verify', id, '--json'], { env })).json.checks[0].tail).toBe('[<redacted>][]');
  expect(JSON.stringify(readTree(join(world.dataDir, 'runs')))).not.toContain('S3CRET');
});

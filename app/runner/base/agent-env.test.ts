import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agentEnv } from './agent-env.ts';
import { Secrets } from './secrets.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'agent-env-')));
const [repo, worktree, nested] = ['repo', 'worktree', 'repo/.worktrees/a'].map((name) => join(home, name));
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.invalid', ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home },
    stdio: 'pipe',
  });

beforeAll(() => {
  mkdirSync(join(repo, '.venv', 'bin'), { recursive: true });
  for (const folder of [home, repo]) git(folder, 'init');
  git(repo, 'commit', '--allow-empty', '-m', 'Start');
  for (const folder of [worktree, nested]) git(repo, 'worktree', 'add', folder);
  symlinkSync(repo, join(home, 'link'), 'junction');
});
afterAll(() => rmSync(home, { recursive: true }));

const of = (variables, workplace = {}) =>
  agentEnv({ HOME: home, USERPROFILE: home, ...variables }, { cwd: worktree, passEnv: [], ...workplace });

function scrubbed(text, { secrets }) {
  const known = new Secrets();
  known.add(...secrets);
  return known.scrub(text);
}

const KEY = 'q8Zr2LmX0vTb7NcY4hWd9KsF';

test.each([
  ['AWS_SECRET_ACCESS_KEY', `/${KEY}+x`],
  ['NPM_TOKEN', KEY],
  ['npm_config__authToken', KEY],
  ['PGPASSWORD', KEY],
  ['MYSQL_PWD', KEY],
  ['STRIPE_KEY', KEY],
  ['SECRET_KEY_BASE', KEY],
  ['OPENAI_API_KEY_2', KEY],
  ['SLACK_WEBHOOK_URL', `https://hooks.example.invalid/${KEY}`],
  ['DATABASE_URL', `postgres://app:${KEY}@db.example.invalid/app`],
  ['CACHE', `redis://:${KEY}@cache.example.invalid`],
  ['HTTPS_PROXY', `http://me:${KEY}@proxy.example.invalid:8080`],
  ['REMOTE', `https://${KEY}@git.example.invalid/a.git`],
  ['CONNECTION', `Server=db;User Id=sa;Password=${KEY};`],
  ['ANTHROPIC_CUSTOM_HEADERS', `X-Team: blue\nX-Gateway: ${KEY}`],
  ['CURL_FLAGS', `-H "Authorization: Bearer ${KEY}"`],
  ['WORK', `ghp_${KEY}`],
  ['DEPLOY', `-----BEGIN OPENSSH PRIVATE KEY-----\n${KEY}${KEY}\n-----END OPENSSH PRIVATE KEY-----`],
])('%s is withheld, and its secret is scrubbed', (name, value) => {
  const agent = of({ [name]: value });
  expect([agent.withheld, agent.env[name]]).toEqual([[name], undefined]);
  expect(scrubbed(`${name}=${value}`, agent)).not.toContain(KEY);
});

test('a short or encoded password is scrubbed in the forms that programs print', () => {
  const agent = of({ A: 'mysql://app:x7Q2@db/app', B: 'amqp://app:p%40ss%2Fw0rd9@mq' });
  expect(scrubbed('mysql://app:x7Q2@db/app p@ss/w0rd9 x7Q2', agent)).toBe(
    'mysql://<redacted>@db/app <redacted> x7Q2',
  );
});

test.each([
  ['SSH_AUTH_SOCK', '/tmp/ssh-x/agent.1'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/home/me/project/account.json'],
  ['PASSWORD_STORE_DIR', home],
  ['DATABASE_URL', 'postgres://postgres:postgres@localhost:5432/test'],
  ['DB_PASSWORD', 'Password123'],
  ['JWT_SECRET', 'my-local-development-secret'],
  ['API_HEADERS', 'Content-Type: text/plain'],
])('%s=%s is withheld, but is no text to mask', (name, value) => {
  expect(of({ [name]: value })).toMatchObject({ withheld: [name], secrets: [] });
});

test('settings that only sound like credentials stay', () => {
  const settings = {
    MAX_THINKING_TOKENS: '10000000',
    TOKENIZERS_PARALLELISM: 'false',
    ACCESS_TOKEN_TTL: '3600',
    OAUTH_TOKEN_URL: 'https://login.example.invalid/token',
    GIT_AUTHOR_NAME: 'Test',
    XAUTHORITY: '/run/user/1000/xauth',
    KEYTIMEOUT: '1',
    PATH: '/opt/token:/opt/secret:/home/me/sk-learn-experiments-2027/bin',
    HTTPS_PROXY: 'http://proxy.example.invalid:8080',
    REMOTE: 'ssh://git@example.invalid:22/a.git',
    EMPTY: '',
  };
  expect(of(settings)).toMatchObject({ env: settings, withheld: [], secrets: [] });
});

test('passEnv lets a credential through, and it is still scrubbed', () => {
  const agent = of(
    { NPM_TOKEN: KEY, SSH_AUTH_SOCK: '/a', GH_TOKEN: 'test' },
    { passEnv: ['npm_token', 'SSH_AUTH_SOCK'] },
  );
  expect(agent).toMatchObject({
    env: { NPM_TOKEN: KEY, SSH_AUTH_SOCK: '/a' },
    withheld: ['GH_TOKEN'],
    secrets: [KEY],
  });
});

test("git's settings stay or go together, and what a hook was given goes", () => {
  const settings = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' };
  const gitNames = (variables) => Object.keys(of(variables).env).filter((name) => name.startsWith('GIT_'));
  expect(gitNames({ ...settings, GIT_DIR: '.git', GIT_INDEX_FILE: '.git/index', GIT_PREFIX: '' })).toEqual(
    Object.keys(settings),
  );
  expect(gitNames({ ...settings, GIT_CONFIG_VALUE_0: `Authorization: Basic ${KEY}` })).toEqual([]);
});

test("paths into the sender's checkout go, unless the work is there", () => {
  const tools = join(home, '.local', 'bin');
  const PATH = [join(home, 'link', '.venv', 'bin'), tools, join(nested, 'bin'), 'bin'].join(delimiter);
  const sender = {
    PWD: repo,
    PATH,
    VIRTUAL_ENV: join(repo, '.venv'),
    PYTHONPATH: repo,
    SSL_CERT_FILE: join(repo, 'ca.pem'),
  };
  const { env } = of(sender);
  expect(env).toMatchObject({
    PWD: worktree,
    PATH: [tools, 'bin'].join(delimiter),
    SSL_CERT_FILE: sender.SSL_CERT_FILE,
  });
  expect([env.VIRTUAL_ENV, env.PYTHONPATH]).toEqual([undefined, undefined]);
  expect(of(sender, { cwd: nested }).env.PATH).toBe([tools, join(nested, 'bin'), 'bin'].join(delimiter));
  expect(of(sender, { cwd: repo }).env).toMatchObject(sender);
  // The home folder is a repository of dotfiles here.
  expect(of({ ...sender, PWD: home }).env.PATH).toBe(env.PATH);
});

test("the packaged CLI's own variables are undone", () => {
  const { env } = of({ ELECTRON_RUN_AS_NODE: '1', ZCODE_EXECUTOR_NODE_OPTIONS: '--no-warnings' });
  expect(Object.keys(env).filter((name) => name.includes('NODE'))).toEqual(['NODE_OPTIONS']);
  expect(env.NODE_OPTIONS).toBe('--no-warnings');
  expect(of({ ZCODE_EXECUTOR_NODE_OPTIONS: '' }).env).not.toHaveProperty('NODE_OPTIONS');
});

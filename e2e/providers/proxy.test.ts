import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeCertificate, startJevProxy } from '../simulators/jev/proxy.ts';
import { JEV_KEY, startJev } from '../simulators/jev/server.ts';
import { testWorld } from '../support/vitest.ts';

const PASSWORD = 'pr0xy-s3cret';
const withLogin = (url) => url.replace('//', `//me:${PASSWORD}@`);

test('quota goes through the proxy and trusts its certificate, but not to this machine', async () => {
  const world = await testWorld({ env: { ZCODE_EXECUTOR_OFFPEAK_ORIGIN: 'https://offpeak.invalid' } });
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    const onward = request(world.offpeak.origin + url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward);
  });
  const certificate = makeCertificate(world.root, 'offpeak.invalid');
  const proxy = await startJevProxy({ server }, certificate);
  onTestFinished(proxy.close);
  const env = { HTTPS_PROXY: withLogin(proxy.url), ZCODE_AGENT_CA_CERT: certificate.path };

  expect(await world.json(['quota'], { env })).toMatchObject({ state: 'ok', canTakeNumber: true });
  expect(proxy.tunnels).toEqual([
    { target: 'offpeak.invalid:443', authorization: `Basic ${btoa(`me:${PASSWORD}`)}` },
  ]);

  const untrusted = await world.json(['quota'], { env: { ...env, ZCODE_AGENT_CA_CERT: '' } });
  expect(untrusted.reason).toContain(`certificate, through the proxy ${proxy.url})`);

  const direct = { ...env, ZCODE_EXECUTOR_OFFPEAK_ORIGIN: world.offpeak.origin };
  expect((await world.json(['quota'], { env: direct })).state).toBe('ok');
  expect([proxy.tunnels.length, world.offpeak.callsTo('availability').length]).toEqual([2, 2]);
});

test("the ZCode App's proxy serves ZCode's model calls and Jev", async () => {
  const world = await testWorld({ config: { review: { jev: { apiKey: JEV_KEY } } } });
  const jev = await startJev();
  const certificate = makeCertificate(world.root);
  const proxy = await startJevProxy(jev, certificate);
  onTestFinished(proxy.close);
  onTestFinished(jev.close);
  world.write(join(world.home, '.zcode/v2/setting.json'), {
    httpProxy: proxy.url,
    httpProxyCaCertPath: certificate.path,
  });
  world.zcode.steps({ bash: 'npm test', inert: true }, { say: 'Done.' });
  const id = await world.newSession();
  await world.json(['send', id, 'go', '--wait']);

  expect(world.events(id, 'executor.gate')).toMatchObject([{ reviewer: 'jev', decision: 'allow' }]);
  expect(world.zcode.records('modelRequest')[0]).toMatchObject({
    proxy: proxy.url,
    caFile: certificate.path,
  });
});

test('doctor shows the proxy in force and its source, never its password, and fails on one that is down', async () => {
  const world = await testWorld();
  const proxy = await startJevProxy({ server: createServer() });
  onTestFinished(proxy.close);
  const reportWith = async (env) => (await world.run(['doctor', '--json'], { env })).json;
  const env = { HTTPS_PROXY: withLogin(proxy.url), NO_PROXY: '.corp.invalid' };

  const { code, stdout } = await world.run(['doctor'], { env });
  expect([code, stdout]).toEqual([0, expect.stringContaining(`${proxy.url}, from HTTPS_PROXY`)]);
  const socks = proxy.url.replace('http', 'socks5');
  expect(await reportWith({ ...env, ZCODE_HTTP_PROXY: withLogin(socks) })).toMatchObject({
    ok: true,
    proxy: {
      url: socks,
      source: 'ZCODE_HTTP_PROXY',
      error: expect.stringContaining('only ZCode can use it'),
    },
  });
  expect((await reportWith({ ZCODE_AGENT_CA_CERT: 'none.pem' })).proxy.error).toContain(
    'none.pem cannot be read (ENOENT)',
  );

  proxy.close();
  expect(await reportWith(env)).toMatchObject({
    ok: false,
    proxy: {
      ok: false,
      noProxy: '.corp.invalid',
      error: expect.stringContaining('does not answer (ECONNREFUSED)'),
    },
  });
  expect(world.commands.map((command) => command.stdout + command.stderr).join()).not.toContain(PASSWORD);
});

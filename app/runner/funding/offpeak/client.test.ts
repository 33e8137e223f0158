import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, test } from 'vitest';
import { OffPeakClient } from './client.ts';
import { offPeakBaseOf } from './origin.ts';
import { readReply, TakenTicket } from './replies.ts';

const CREDENTIALS = { jwt: 'header.payload.signature', planKey: 'plan-id.plan-secret' };
const TICKET = { ticket_id: '7000000000000000001', state: 'queued', position: 9, next_poll_after: 90 };

function failureOf(status, body) {
  try {
    readReply({ status, body: typeof body === 'string' ? body : JSON.stringify(body) }, TakenTicket);
  } catch (error) {
    return error;
  }
}

async function clientOf({ onTestFinished }, handler, reread = async () => CREDENTIALS) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return new OffPeakClient(`http://127.0.0.1:${server.address().port}`, CREDENTIALS, reread);
}

describe('the origin', () => {
  test.each(['https://offpeak.test', 'http://127.0.0.1:8080', 'http://[::1]:8080', 'http://localhost:1'])(
    'may be %s',
    (origin) => {
      expect(offPeakBaseOf({ ZCODE_EXECUTOR_OFFPEAK_ORIGIN: ` ${origin}/` })).toBe(
        `${origin}/api/v1/off-peak`,
      );
    },
  );

  test.each([
    'http://offpeak.test',
    'http://localhost.offpeak.test',
    'http://127.0.0.1@offpeak.test',
    'https://user:password@offpeak.test',
    'https://offpeak.test/api',
    'localhost:8080',
    'nonsense',
  ])('may not be %s', (origin) => {
    expect(() => offPeakBaseOf({ ZCODE_EXECUTOR_OFFPEAK_ORIGIN: origin })).toThrow(/must be an origin/);
  });
});

describe('a reply to a take', () => {
  test.each([
    [302, { code: 3101 }, 'changed', false],
    [400, { code: 3101 }, 'not-applicable', false],
    [200, { code: 3101 }, 'not-applicable', false],
    [429, { code: 3103 }, 'quota', false],
    [429, 'Too Many Requests', 'unavailable', false],
    [500, { code: 2007 }, 'unavailable', false],
    [504, '<html>', 'unavailable', true],
    [401, { code: 1001 }, 'not-applicable', false],
    [403, '<html>', 'not-applicable', false],
    [404, {}, 'changed', false],
    [200, { code: 3199 }, 'changed', false],
    [200, '<html>', 'changed', true],
    [200, { code: 0, data: { ...TICKET, ticket_id: 7 } }, 'changed', true],
  ])('HTTP %s %j is %s (may have been granted: %s)', (status, body, kind, inDoubt) => {
    const failure = failureOf(status, body);
    expect([failure.kind, failure.details.inDoubt ?? false]).toEqual([kind, inDoubt]);
  });

  test.each([{ data: { next_take_at: 1790000000000 } }, { next_take_at: 1790000000000 }])(
    'names the next take from %j',
    (fields) => {
      expect(failureOf(429, { code: 3103, ...fields }).details.nextTakeAt).toBe('2026-09-21T14:13:20.000Z');
    },
  );

  test.each([TICKET, { code: 0, data: { ...TICKET, position: 'ninth', ready_deadline: 1e99, extra: 1 } }])(
    'keeps the ticket in %j',
    (body) => {
      const { data } = readReply({ status: 200, body: JSON.stringify(body) }, TakenTicket);
      expect(data.ticket_id).toBe(TICKET.ticket_id);
    },
  );
});

describe.concurrent('a call', () => {
  test('is repeated once after a 401, and only with a changed token', async (context) => {
    const seen = [];
    let jwt = CREDENTIALS.jwt;
    const refuse = (request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(401).end('{}');
    };
    const client = await clientOf(context, refuse, async () => ({ ...CREDENTIALS, jwt }));
    await expect(client.take('task')).rejects.toThrow(/Log in again/);
    jwt = 'renewed';
    await expect(client.take('task')).rejects.toThrow(/Log in again/);
    expect(seen).toEqual([`Bearer ${CREDENTIALS.jwt}`, `Bearer ${CREDENTIALS.jwt}`, 'Bearer renewed']);
  });

  test('does not repeat credentials that the service echoes', async (context) => {
    const client = await clientOf(context, ({ headers }, response) => {
      const msg = `bad ${headers.authorization} ${headers['x-coding-plan-api-key']}`;
      response.writeHead(400).end(JSON.stringify({ code: 3000, msg }));
    });
    await expect(client.take('task')).rejects.toThrow('bad Bearer [redacted] [redacted]');
  });

  test('is in doubt when the connection breaks before the reply', async (context) => {
    const client = await clientOf(context, (request) => request.socket.destroy());
    await expect(client.take('task')).rejects.toMatchObject({
      kind: 'unavailable',
      details: { inDoubt: true },
    });
  });
});

import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import {
  DEFAULT_SETTINGS,
  expireIfDue,
  isAlive,
  nextReset,
  onTheWire,
  type Settings,
  type Ticket,
} from './tickets.ts';

const ROUTES = {
  availability: /^GET \/api\/v1\/off-peak\/ticket\/availability$/,
  take: /^POST \/api\/v1\/off-peak\/ticket$/,
  status: /^POST \/api\/v1\/off-peak\/ticket\/status$/,
  settle: /^POST \/api\/v1\/off-peak\/ticket\/([^/]+)\/settle$/,
  model: /^POST \/api\/v1\/off-peak\/anthropic\/v1\/messages$/,
};

export type Route = keyof typeof ROUTES;

export interface Call {
  route: Route | 'unknown';
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  at: number;
}

export interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** A number is a bare HTTP status. `drop` does the work and then cuts the connection. */
export type Failure = number | 'html' | 'redirect' | 'hang' | 'reset' | 'drop' | Reply;

const REDIRECT_TARGET = '/redirected';

const success = (data: unknown): Reply => ({
  status: 200,
  body: { code: 0, msg: 'success', data, logid: 'sim-log' },
});

export function refusal(status: number, code: number, msg: string, data?: unknown): Reply {
  return { status, body: { code, msg, data, logid: 'sim-log' } };
}

function parseBody(body: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(body) };
  } catch {
    return {};
  }
}

/** The off-peak service, on a loopback port, inside the test's own process. */
export class OffPeakSimulator {
  readonly settings: Settings;
  readonly tickets: Ticket[] = [];
  readonly calls: Call[] = [];
  readonly violations: string[] = [];
  origin = '';
  #failures: { route: Route | 'any'; failure: Failure; left: number }[] = [];
  #holds = new Map<Route, Promise<void>>();
  #takenBeforeToday = 0;
  #forgotten = new Set<string>();
  #server = createServer((request, response) =>
    this.#serve(request, response).catch(() => response.destroy()),
  );

  constructor(settings: Pick<Settings, 'jwt' | 'planKeys'> & Partial<Settings>) {
    this.settings = { ...DEFAULT_SETTINGS, ...settings };
  }

  async listen(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** The ticket with this id, or the latest. */
  ticket(id?: string): Ticket {
    const ticket = this.tickets.findLast((each) => id === undefined || each.id === id);
    if (!ticket) throw new Error(`No ticket ${id ?? 'has been taken'}`);
    return ticket;
  }

  makeReady(id?: string): void {
    const ticket = this.ticket(id);
    if (ticket.state !== 'queued') return;
    ticket.state = 'ready';
    ticket.readyDeadline = Date.now() + this.settings.readyMs;
  }

  expire(id?: string): void {
    const ticket = this.ticket(id);
    if (isAlive(ticket)) ticket.state = 'expired';
  }

  /** A new day begins. */
  returnAllowance(): void {
    this.#takenBeforeToday = this.tickets.length;
  }

  /** From now on the ticket is `not_found`. */
  forget(id?: string): void {
    this.#forgotten.add(this.ticket(id).id);
  }

  /** `any` is every route but `model`. */
  failNext(route: Route | 'any', failure: Failure, times = 1): void {
    this.#failures.push({ route, failure, left: times });
  }

  recover(): void {
    this.#failures = [];
  }

  /** Calls to this route are recorded, and then wait until the returned function is called. */
  hold(route: Route): () => void {
    let release = (): void => {};
    this.#holds.set(route, new Promise((resolve) => (release = resolve)));
    return release;
  }

  callsTo(route: Route): Call[] {
    return this.calls.filter((call) => call.route === route);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url: path = '', headers } = request;
    const route = (Object.keys(ROUTES) as Route[]).find((name) => ROUTES[name].test(`${method} ${path}`));
    const call: Call = {
      route: route ?? 'unknown',
      path,
      headers,
      body: parseBody(await text(request)),
      at: Date.now(),
    };
    this.calls.push(call);
    if (route) await this.#holds.get(route);
    const planned = this.#failures.find(
      (each) => each.left > 0 && (each.route === route || (each.route === 'any' && route !== 'model')),
    );
    if (planned) planned.left -= 1;
    const reply = planned ? this.#fail(planned.failure, call, response) : this.#answer(call);
    if (!reply) return;
    const isText = typeof reply.body === 'string';
    response.writeHead(reply.status, {
      'content-type': isText ? 'text/html' : 'application/json',
      ...reply.headers,
    });
    response.end(isText ? reply.body : JSON.stringify(reply.body));
  }

  #fail(failure: Failure, call: Call, response: ServerResponse): Reply | undefined {
    if (typeof failure === 'object') return failure;
    if (typeof failure === 'number')
      return { status: failure, body: { msg: `HTTP ${failure}`, logid: 'sim-log' } };
    if (failure === 'html') return { status: 200, body: '<!doctype html><title>Sign in</title>' };
    if (failure === 'redirect') return { status: 307, headers: { location: this.origin + REDIRECT_TARGET } };
    if (failure === 'drop') this.#answer(call);
    if (failure !== 'hang') response.destroy();
    return undefined;
  }

  #violate(message: string, reply = refusal(400, 3000, message)): Reply {
    this.violations.push(message);
    return reply;
  }

  #find(id: unknown): Ticket | undefined {
    return this.tickets.find((ticket) => ticket.id === id && !this.#forgotten.has(ticket.id));
  }

  #answer({ route, path, headers, body }: Call): Reply {
    const { jwt, planKeys, eligible, allowance, returnsInMs } = this.settings;
    if (route === 'unknown')
      return this.#violate(
        path === REDIRECT_TARGET ? 'A redirect was followed' : `No route ${path}`,
        refusal(404, 404, 'not found'),
      );
    if (!headers.authorization || !headers['x-coding-plan-api-key'])
      return this.#violate(`${route} needs both credentials`, refusal(401, 401, 'unauthorized'));
    if ((route === 'take' || route === 'status') && !headers['content-type']?.startsWith('application/json'))
      return this.#violate(`${route} needs content-type: application/json`);
    if (headers.authorization !== `Bearer ${jwt}`) return refusal(401, 401, 'token is invalid');
    this.tickets.forEach(expireIfDue);
    if (route === 'status') return this.#status(body.ticket_ids);
    if (route === 'settle') return this.#settle(path.split('/').at(-2));
    if (!eligible || !planKeys.includes(String(headers['x-coding-plan-api-key'])))
      return refusal(400, 3101, 'no eligible coding plan');
    if (route === 'model') return this.#model(headers['x-off-peak-ticket-id'], body.model);
    const spent = this.tickets.length - this.#takenBeforeToday >= allowance && {
      next_take_at: returnsInMs === undefined ? nextReset() : Date.now() + returnsInMs,
    };
    if (route === 'availability') return success({ can_take_number: !spent, ...spent });
    return spent ? refusal(429, 3103, 'take number limit exceeded', spent) : this.#take(body.task_id);
  }

  #take(taskId: unknown): Reply {
    if (typeof taskId !== 'string' || !taskId) return this.#violate('task_id is required');
    const { position, ready, nextPollAfter } = this.settings;
    // What a take does to the task's live ticket is not known. Voiding it is the harsher reading.
    for (const old of this.tickets) if (old.taskId === taskId) this.expire(old.id);
    const id = String(7_000_000_000_000_000_001n + BigInt(this.tickets.length));
    const ticket: Ticket = { id, taskId, state: 'queued', position, queuedAt: Date.now() };
    this.tickets.push(ticket);
    if (ready === 'at-once') this.makeReady(id);
    const next_poll_after = nextPollAfter ?? undefined;
    return success({ ...onTheWire(ticket), accepted: true, queued_at: ticket.queuedAt, next_poll_after });
  }

  #status(ids: unknown): Reply {
    if (
      !Array.isArray(ids) ||
      ids.length === 0 ||
      ids.length > 100 ||
      ids.some((id) => typeof id !== 'string')
    )
      return this.#violate('ticket_ids must be 1 to 100 strings');
    const tickets = ids.map((id) => {
      const ticket = this.#find(id);
      if (ticket && this.settings.ready === 'on-poll') this.makeReady(id);
      return ticket ? onTheWire(ticket) : { ticket_id: id, state: 'not_found', position: null };
    });
    return success({ next_poll_after: this.settings.nextPollAfter ?? undefined, tickets });
  }

  #settle(id: string | undefined): Reply {
    const ticket = this.#find(id);
    if (!ticket) return success({ ticket_id: id, task_id: '', state: 'not_found', settled_at: Date.now() });
    if (isAlive(ticket)) ticket.state = 'settled';
    ticket.settledAt ??= Date.now();
    return success({
      ticket_id: id,
      task_id: ticket.taskId,
      state: ticket.state,
      settled_at: ticket.settledAt,
    });
  }

  #model(ticketId: unknown, modelId: unknown): Reply {
    const ticket = this.#find(ticketId);
    if (ticket?.state === 'expired') return refusal(400, 3102, 'off-peak ticket has expired');
    if (ticket?.state !== 'ready' && ticket?.state !== 'active')
      return refusal(400, 3104, 'off-peak ticket is invalid');
    if (!this.settings.modelIds.includes(String(modelId))) return refusal(400, 3006, 'model not allowed');
    ticket.state = 'active';
    ticket.activeDeadline ??= Date.now() + this.settings.activeMs;
    return { status: 200, body: { type: 'message', role: 'assistant', content: [] } };
  }
}

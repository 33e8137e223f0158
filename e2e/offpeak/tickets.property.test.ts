import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UNKNOWN_TICKET } from '../../app/contract/unknown-ticket.ts';
import { OffPeakClient } from '../../app/runner/funding/offpeak/client.ts';
import { TicketLedger } from '../../app/runner/funding/offpeak/ledger.ts';
import { offPeakBaseOf } from '../../app/runner/funding/offpeak/origin.ts';
import { TicketPoller } from '../../app/runner/funding/offpeak/poller.ts';
import { TicketHolder } from '../../app/runner/funding/offpeak/ticket-holder.ts';
import { OffPeakSimulator } from '../simulators/offpeak/server.ts';
import { isAlive } from '../simulators/offpeak/tickets.ts';

const CREDENTIALS = { jwt: 'a-login-token', planKey: 'a-plan.key' };

const weighted = (weight, ...values) => ({ weight, arbitrary: fc.constantFrom(...values) });
const mishap = fc.oneof(
  weighted(10, 'nothing'),
  weighted(12, 'expire'),
  weighted(4, 'makeReady', 'makeReady', 'makeReady', 'forget'),
  weighted(4, 'crash'),
  weighted(4, ...[429, 502, 'drop', 'drop', 'reset'].map((failure) => ({ failure }))),
  weighted(1, 'cancel', { failure: 'html' }, { failure: 401 }),
);

const sleep = (_ms, signal) => setImmediate(undefined, { signal });

/** One dispatch across any number of hosts. A mishap strikes before each write, each call and each turn. */
class Story {
  record = null;
  forgotten = new Set();
  cancel = new AbortController();
  isAccepted = false;
  hasResult = false;
  takesAfterCancel = 0;

  constructor(service, mishaps) {
    this.service = service;
    this.mishaps = [...mishaps];
  }

  strike(host) {
    const { service } = this;
    const next = host.isDead ? 'crash' : this.mishaps.shift();
    const latest = service.tickets.at(-1);
    if (next === undefined) service.settings.ready = 'on-poll';
    else if (next === 'crash') host.isDead = true;
    else if (next === 'cancel' && this.isAccepted) this.cancel.abort();
    else if (next?.failure) service.failNext('any', next.failure);
    else if (['expire', 'makeReady', 'forget'].includes(next) && latest) service[next]();
    if (next === 'forget') this.forgotten.add(latest?.id);
    if (host.isDead) throw new Error('The host is dead');
  }

  async play() {
    let isOver = false;
    while (!isOver) isOver = await this.runHost();
  }

  /** Returns false if the host died. */
  async runHost() {
    const host = { isDead: false };
    const real = new OffPeakClient(
      offPeakBaseOf({ ZCODE_EXECUTOR_OFFPEAK_ORIGIN: this.service.origin }),
      CREDENTIALS,
      async () => CREDENTIALS,
    );
    const client = { login: real.login };
    for (const method of ['take', 'status', 'settle']) {
      client[method] = async (argument) => {
        this.strike(host);
        return real[method](argument);
      };
    }
    const write = (record) => {
      if (record?.taking && this.cancel.signal.aborted) this.takesAfterCancel += 1;
      this.strike(host);
      this.record = record;
    };
    const ledger = new TicketLedger({ read: () => this.record, write, log() {}, count() {} }, sleep);
    try {
      const taken = this.isAccepted ? null : await ledger.open(client, 'the-dispatch');
      this.strike(host);
      this.isAccepted = true;
      if (!this.hasResult) await this.work(host, ledger, client, taken).catch(() => {});
      this.strike(host);
      this.hasResult = true;
      await ledger.close(client, { patient: true });
    } catch (error) {
      if (this.isAccepted && !host.isDead) throw error;
    }
    return !host.isDead;
  }

  async work(host, ledger, client, taken) {
    const { signal } = this.cancel;
    const office = { ledger, poller: new TicketPoller(sleep), sleep, checkBeforeRetake: async () => {} };
    const holder = new TicketHolder(office, taken);
    for (;;) {
      await holder.untilReady(client, signal);
      signal.throwIfAborted();
      ledger.noteStarted('init');
      this.strike(host);
      if (isAlive(this.service.ticket(ledger.held))) return;
      holder.lostInTurn('3102');
    }
  }
}

test('whatever happens, a dispatch takes at most three tickets, and each is settled or listed', async () => {
  const { jwt, planKey } = CREDENTIALS;
  const reached = new Set();
  const mishaps = fc.array(mishap, { minLength: 5, maxLength: 60, size: 'max' });

  await fc.assert(
    fc.asyncProperty(mishaps, fc.constantFrom('never', 'at-once'), async (order, ready) => {
      const service = await new OffPeakSimulator({ jwt, planKeys: [planKey], allowance: 99, ready }).listen();
      const story = new Story(service, order);
      await story.play().finally(() => service.close());

      const { tickets } = service;
      const { ticketCount = 0, phase = 'done', unsettledTickets = [] } = story.record ?? {};
      const listed = unsettledTickets.map(({ ticketId }) => ticketId);
      const unknown = listed.filter((id) => id === UNKNOWN_TICKET);
      const unaccounted = tickets.filter(
        ({ id, settledAt }) => !settledAt && !listed.includes(id) && !story.forgotten.has(id),
      );
      expect(tickets.length).toBeLessThanOrEqual(ticketCount);
      expect(ticketCount).toBeLessThanOrEqual(3);
      expect(unaccounted.length).toBeLessThanOrEqual(unknown.length);
      expect([phase, story.takesAfterCancel, service.violations]).toEqual(['done', 0, []]);

      reached.add(`${tickets.length} tickets`);
      if (unaccounted.length > 0) reached.add('a ticket we never heard of');
      if (listed.length > unknown.length) reached.add('a failed settle');
      if (story.cancel.signal.aborted) reached.add('a cancel');
    }),
    { seed: 20270102, numRuns: 300 },
  );
  expect(reached.size, [...reached].join(', ')).toBe(7);
});

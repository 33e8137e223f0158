import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { inLanguage, say } from '../../contract/say.ts';
import { Secrets } from '../base/secrets.ts';
import { RunFolder } from '../store/run-folder.ts';
import { called, ended, fromZcode, judged, returned, said, sent, steered } from './events.fixture.ts';
import { Journal } from './journal.ts';
import { TimelineBuilder } from './timeline.ts';

const KEY = 'sk-1f6c1f6c0a52Q7w2Z1';
const dataDir = mkdtempSync(join(tmpdir(), 'journal-'));
afterAll(() => rmSync(dataDir, { recursive: true }));

let folders = 0;

function journalOf(...events) {
  const folder = new RunFolder(dataDir, `x_${folders++}`);
  folder.prepare();
  const secrets = new Secrets();
  secrets.add(KEY);
  const open = () => new Journal(folder, '/wt', secrets, () => {});
  const journal = open();
  const add = (event) => (event.payload ? journal.recordFromZcode(event) : journal.record(event));
  events.forEach(add);
  journal.endStreams();
  return { folder, journal, view: journal.view, add, open };
}

function rowsOf(...events) {
  const builder = new TimelineBuilder('/wt');
  for (const record of journalOf(...events).journal.records(0)) builder.add(record);
  return JSON.parse(JSON.stringify(builder.entries));
}

const FIRST = sent('d_1', { task: '/a.md', taskSha256: 'a', scope: ['src'], checks: ['false'] });
const WIDER = steered('s_1', { task: '/b.md', taskSha256: 'b', scope: ['**'], checks: ['true'] });
const ACCEPTED = { type: 'executor.steer_accepted', status: 'accepted' };
const REFUSED = { type: 'executor.steer_failed', steerId: 's_1', text: 'also', reason: say('steer-no-turn') };
const model = (payload) => fromZcode('session.updated', payload);

describe('the reducer', () => {
  test('a refused steer leaves the view as it was', () => {
    expect(journalOf(FIRST, WIDER, REFUSED).view).toMatchObject({
      messages: ['go'],
      tasks: ['a'],
      taskFiles: ['/a.md'],
      scopes: [['src']],
      checks: ['false'],
      offeredSteer: null,
      deliveredSteers: [],
      dispatch: { steers: [] },
    });
  });

  test.each([
    ['accepted', ACCEPTED],
    ['cut off by a crash, and resumed', sent('d_1', {}, true)],
  ])('a steer that is %s counts', (_how, event) => {
    expect(journalOf(FIRST, WIDER, event).view).toMatchObject({
      messages: ['go', 'also'],
      scopes: [['src'], ['**']],
      checks: ['true'],
      dispatch: { steers: ['also'] },
    });
  });

  test('a task outlasts the messages that follow it', () => {
    const { view } = journalOf(FIRST, ...Array.from({ length: 12 }, (_, n) => sent(`d_${n + 2}`)));
    expect([view.tasks, view.checks, view.messages.length]).toEqual([['a'], ['false'], 10]);
  });

  test('the model is starting, waited for, retried, and then no longer in the way', () => {
    const { view, add } = journalOf(FIRST);
    const states = [
      { type: 'executor.started' },
      model({ type: 'model_request_started', attempt: 1 }),
      model({ type: 'model_retry_scheduled', nextAttempt: 2, maxAttempts: 11, delayMs: 2000 }),
      model({ type: 'model_request_started', attempt: 2 }),
      said('Hello.'),
    ].map((event) => add(event) ?? view.dispatch.model?.state);
    expect(states).toEqual(['starting', 'waiting', 'retrying', 'waiting', undefined]);
  });

  test('a call ends a message, and the end of a turn fails the calls that are left', () => {
    const events = [said('One. '), called('a', 'ls'), called('b', 'make'), returned('a'), said('Two.')];
    const { view } = journalOf(FIRST, ...events, fromZcode('turn.completed', { tokenCount: 7 }));
    expect(view).toMatchObject({
      totalTokens: 7,
      tools: [
        { summary: 'ls', state: 'ok', kind: 'result' },
        { summary: 'make', state: 'failed' },
      ],
      dispatch: { text: 'One. Two.', message: 'Two.', bashCount: 2, succeeded: { usage: null } },
    });
  });

  test('nothing from ZCode passes for an event of the host', () => {
    const { view, journal } = journalOf(FIRST);
    journal.recordFromZcode({ ...sent('d_2', { checks: ['true'] }), at: '2027-01-01' });
    expect(view.checks).toEqual(['false']);
  });
});

describe('the timeline', () => {
  test('a call, its verdict and its answer are one row', () => {
    const denial = { type: 'executor.deny', requestId: 'req_b', by: 'panel', reason: 'Not now' };
    const resolved = fromZcode('permission.resolved', { toolCallId: 'b', decision: 'deny' });
    const calls = [
      called('a', 'ls'),
      called('b', 'make'),
      judged('b', 'ask'),
      denial,
      resolved,
      returned('a'),
    ];
    expect(rowsOf(FIRST, said('On '), said('it.'), ...calls, ended('d_1'))).toMatchObject([
      { kind: 'dispatch', text: 'go', task: '/a.md', resumed: false },
      { kind: 'message', markdown: 'On it.' },
      { kind: 'tool', summary: 'ls', state: 'ok', gate: null },
      {
        kind: 'tool',
        summary: 'make',
        state: 'denied',
        gate: { decision: 'ask', reason: 'model review is switched off' },
        answer: { action: 'deny', by: 'panel', detail: 'Not now' },
      },
      { kind: 'result', outcome: 'done', reason: null },
    ]);
  });

  test('an interruption ends the open calls, and is a note', () => {
    const interrupted = { type: 'executor.interrupted', cause: 'host-quit', reason: say('host-quit') };
    expect(rowsOf(called('a', 'make'), interrupted)).toMatchObject([
      { kind: 'tool', state: 'failed' },
      { kind: 'note', event: 'interrupted', detail: say('host-quit').text },
    ]);
  });
});

describe('the log', () => {
  test('holds English and the documented names for scripts, and the codes for the panel', () => {
    const { folder, open } = journalOf(judged('a', 'ask'), ended('d_1', 'timeout'));
    const [gate, result] = readFileSync(folder.file('events.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(gate).toMatchObject({ permissionId: 'req_a', reason: 'model review is switched off' });
    expect(gate).not.toHaveProperty('requestId');
    expect(result.result.warnings).toEqual(['A further turn, started by ZCode itself, was stopped at once.']);
    expect(inLanguage(open().view.last.warnings[0], 'zh-CN')).toBe(
      '由ZCode 自己发起的额外一轮已被立即停止。',
    );
  });

  test("keeps a secret out of a message's parameters", () => {
    const reason = say('steer-refused', { cause: say('send-refused', { cause: `bad key ${KEY}` }) });
    const { folder } = journalOf({ type: 'executor.interrupted', cause: 'zcode-lost', reason });
    expect(readFileSync(folder.file('events.jsonl'), 'utf8')).not.toContain(KEY);
  });

  test.each([
    ['missing', (path) => rmSync(path)],
    ['of an earlier format', (path, size) => writeFileSync(path, JSON.stringify({ offset: size, view: {} }))],
  ])('is replayed whole when view.json is %s', (_how, damage) => {
    const chatter = Array.from({ length: 60 }, () => said('x'.repeat(100_000)));
    const { folder, journal, open } = journalOf(FIRST, ...chatter, sent('d_2'), ended('d_2'));
    damage(folder.file('view.json'), journal.size);
    expect(open().view).toMatchObject({ scopes: [['src']], checks: ['false'] });
  });

  const id = fc.constantFrom('a', 'b', 'c');
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom(KEY, KEY.slice(0, 9), KEY.slice(9), '\ud83d'),
  );
  const terms = fc.record({
    text,
    taskSha256: fc.option(id),
    scope: fc.option(fc.array(text)),
    checks: fc.option(fc.array(text)),
  });
  const step = fc.oneof(
    fc.tuple(id, terms, fc.boolean()).map((args) => sent(...args)),
    fc.tuple(id, terms).map((args) => steered(...args)),
    fc.tuple(id, fc.constantFrom('allow', 'ask')).map((args) => judged(...args)),
    fc.tuple(id, fc.constantFrom('done', 'timeout')).map((args) => ended(...args)),
    fc.tuple(text, id).map((args) => said(...args)),
    fc.tuple(id, text).map((args) => called(...args)),
    fc.tuple(id, fc.boolean()).map((args) => returned(...args)),
    fc.tuple(id, fc.jsonValue({ maxDepth: 2 })).map(([requestId, content]) => ({
      type: 'executor.edit_unseen',
      edit: { requestId, toolName: 'Write', path: 'a', input: { content } },
    })),
    fc.array(id).map((requestIds) => ({ type: 'executor.edits_seen', requestIds })),
    fc.constantFrom(
      ACCEPTED,
      REFUSED,
      { type: 'executor.started' },
      { type: 'executor.resumed' },
      { type: 'executor.cancel', dispatchIds: ['a'] },
      { type: 'executor.interrupted', cause: 'host-quit', reason: say('host-quit') },
      model({ type: 'model_request_started', attempt: 1 }),
      model({ type: 'model_retry_scheduled', delayMs: 8000, message: KEY }),
      model({ usage: { inputTokens: 3, outputTokens: 1 } }),
      fromZcode('turn.started', {}),
      fromZcode('turn.completed', { response: 'Done.', usage: { totalTokens: 4 } }),
      fromZcode('turn.failed', { error: { message: 'no' } }),
    ),
    fc.constantFrom('checkpoint', 'crash'),
  );

  test('any log gives the view that was live, from any checkpoint or from none', () => {
    const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      const { folder, open } = journalOf();
      let journal = open();
      for (const step of steps) {
        if (step === 'checkpoint') journal.checkpoint();
        else if (step === 'crash') {
          journal.endStreams();
          appendFileSync(folder.file('events.jsonl'), '{"type":"executor.se');
          journal = open();
        } else if (step.payload) journal.recordFromZcode(step);
        else journal.record(step);
      }
      journal.endStreams();
      expect(open().view).toEqual(journal.view);
      rmSync(folder.file('view.json'), { force: true });
      expect(open().view).toEqual(journal.view);
    });
    fc.assert(property, { seed: 20_270_104, numRuns: 200 });
  });
});

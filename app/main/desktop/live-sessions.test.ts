import { expect, test } from 'vitest';
import { LiveSessions } from './live-sessions.ts';
import { permission, pushed } from './snapshots.fixture.ts';

function setUp() {
  const sent = [];
  return { sent, sessions: new LiveSessions((event) => sent.push(event)) };
}

test('a hidden panel is sent nothing, and the latest of each session when it opens', () => {
  const { sent, sessions } = setUp();
  const requests = [permission('a')];
  sessions.take(pushed());
  sessions.take(pushed({ replyMarkdown: 'one' }));
  sessions.take(pushed({ replyMarkdown: 'two', requests }));
  sessions.take(pushed({ replyMarkdown: 'three', requests }));
  sessions.take(pushed({ replyMarkdown: 'four', requests }));
  sessions.setVisible(true);
  sessions.take(pushed({ replyMarkdown: 'five', requests }));
  expect(sent.map(({ session }) => session.replyMarkdown)).toEqual(['four', 'five']);
});

test('only unfinished sessions are counted and replayed', () => {
  const { sent, sessions } = setUp();
  sessions.setVisible(true);
  sessions.take(pushed({ id: 'asking', requests: [permission('a'), permission('b')] }));
  sessions.take(pushed({ id: 'stale', phase: 'stale' }));
  sessions.take(pushed({ id: 'over' }));
  sessions.take(pushed({ id: 'over', phase: 'exited' }));
  expect(sessions.activity).toEqual({ working: 1, waiting: 0, ready: 0, requests: 2 });
  sent.length = 0;
  sessions.replay();
  expect(sent.map((event) => event.session.id)).toEqual(['asking', 'stale']);
});

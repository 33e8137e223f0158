import { verbatim } from '../../contract/message.ts';
import type { Outcome } from '../../contract/results.ts';
import type { SessionSnapshot, WatchEvent } from '../../contract/sessions.ts';

type Request = SessionSnapshot['requests'][number];

export function permission(requestId: string, input: Record<string, unknown> = { command: 'make' }): Request {
  const shared = { requestId, at: '', why: verbatim('a red line'), reported: false };
  return { ...shared, kind: 'permission', stage: 'hard', toolName: 'Bash', input, options: [] };
}

export function question(requestId: string, reported: boolean): Request {
  const questions = [{ question: 'Which one?', multiSelect: false, options: [] }];
  return { requestId, at: '', why: verbatim(''), reported, kind: 'question', stage: 'pending', questions };
}

export function ending(dispatchId: string, outcome: Outcome): SessionSnapshot['last'] {
  return { dispatchId, outcome, reason: null, startedAt: null, endedAt: '', filesChanged: 2 };
}

export function snapshot(changes: Partial<SessionSnapshot> = {}): SessionSnapshot {
  return {
    id: 's1',
    sessionId: null,
    phase: changes.requests?.length ? 'pending' : 'running',
    cwd: '/wt',
    repo: '/repo',
    taskState: null,
    taskDetail: null,
    title: 'Add a flag',
    modelId: null,
    lastOutcome: null,
    task: null,
    since: null,
    lastEndOutcome: null,
    lastEndedAt: null,
    reply: [],
    replyMarkdown: null,
    model: null,
    activeTool: null,
    recentTools: [],
    pendingDetail: null,
    offpeakQueue: null,
    dispatch: null,
    queue: 1,
    staleReason: null,
    requests: [],
    todos: [],
    queued: [],
    totals: { workedMs: 0, tokens: 0, callsEnded: 0, files: 2 },
    unclearedEdits: 0,
    totalTokens: null,
    offpeak: null,
    last: null,
    verify: null,
    verifying: null,
    ...changes,
  };
}

export function pushed(changes: Partial<SessionSnapshot> = {}): WatchEvent {
  return { type: 'session', session: snapshot(changes) };
}

import { existsSync } from 'node:fs';
import type { ModelActivity } from '../../contract/model-activity.ts';
import type { PendingRequest } from '../../contract/requests.ts';
import { sayFinding } from '../../contract/say-finding.ts';
import type {
  SessionEntry,
  SessionIdentity,
  SessionSnapshot,
  SessionStatus,
} from '../../contract/sessions.ts';
import { lastLines, lastMarkdown } from '../journal/reply-excerpt.ts';
import { currentVerdictOf, isMerged } from '../journal/standing.ts';
import { clip, pathOfCall, relativeIfInside, summariseCall } from '../journal/tool-calls.ts';
import type { Session } from './session.ts';
import { taskFieldsOf } from './task-detail.ts';

const RECENT_TOOLS = 5;
/** What follows a word that suggests a credential. Only for the preview: a person decides on the real text. */
const LIKELY_SECRET =
  /((?:token|secret|password|passwd|api[_-]?key|authorization)["']?\s*[=: ]\s*["']?(?:(?:bearer|basic)\s+)?|:\/\/[^\s/:@]+:(?=\S+@))[^\s"'@]+/gi;

export function repoOf(entry: SessionEntry): string {
  return entry.repoRoot ?? entry.worktreeRoot ?? entry.cwd;
}

/** Only a turn that is under way waits for the model. */
export function modelActivityOf({ queue: [current], view }: Session): ModelActivity | null {
  const stage = current?.stage.name;
  return stage === 'starting' || stage === 'running' ? view.dispatch.model : null;
}

export function identityOf(session: Session): SessionIdentity {
  const { entry, phase, view } = session;
  return {
    id: entry.id,
    sessionId: entry.sessionId,
    phase,
    cwd: entry.cwd,
    repo: repoOf(entry),
    sandbox: view.dispatch.sandbox,
    ...taskFieldsOf(session),
  };
}

function pendingStatus(request: PendingRequest, pendingCount: number): SessionStatus['pending'] {
  const common = { requestId: request.requestId, at: request.at, why: request.why, pendingCount };
  if (request.kind === 'question')
    return { kind: 'question', questions: request.questions.length, ...common };
  const { command } = request.input;
  return {
    kind: 'permission',
    toolName: request.toolName,
    reason: request.reason ?? null,
    commandPreview:
      typeof command === 'string' ? clip(command.slice(0, 2000).replace(LIKELY_SECRET, '$1***'), 240) : null,
    filePath: pathOfCall(request.input),
    ...common,
  };
}

export function statusOf(session: Session, toolCount = RECENT_TOOLS): SessionStatus {
  const { view, queue, requests } = session;
  const [current] = queue;
  const oldest = requests.all[0]?.request;
  const verdict = currentVerdictOf(view);
  return {
    ...identityOf(session),
    current: current
      ? {
          dispatchId: current.id,
          state: current.state,
          text: current.item.text.slice(0, 80),
          task: current.item.task,
        }
      : null,
    tools: view.tools
      .slice(-toolCount)
      .map(({ toolName, kind, file, summary }) => ({ toolName, kind, file, summary })),
    queue: queue.length,
    steerUnavailable: view.steerUnavailable,
    pending: oldest ? pendingStatus(oldest, requests.count) : null,
    last: view.last && { outcome: view.last.outcome, reason: view.last.reason, endedAt: view.last.endedAt },
    staleReason: session.staleness?.reason ?? null,
    model: modelActivityOf(session),
    totalTokens: view.totalTokens,
    offpeak: session.funding.offPeak,
    verify: verdict && {
      ok: verdict.ok,
      standing: verdict.standing,
      at: verdict.at,
      problems: verdict.problems,
      reasons: verdict.findings.map(sayFinding),
    },
    verifying: session.verifying?.progress ?? null,
    merged: isMerged(view),
    worktreeGone: !existsSync(session.entry.cwd),
  };
}

function pendingDetail(request: PendingRequest, cwd: string): SessionSnapshot['pendingDetail'] {
  if (request.kind === 'question')
    return { kind: 'question', questionTexts: request.questions.map(({ question }) => question) };
  return {
    kind: 'permission',
    toolName: request.toolName,
    summary: summariseCall(request.input, cwd),
    reason: request.why,
  };
}

export function snapshotOf(session: Session): SessionSnapshot {
  const { entry, view, queue, phase } = session;
  const { last, dispatch } = view;
  const [current] = queue;
  const requests = session.requests.all;
  const task = current ? current.item.task : dispatch.task;
  const open = phase === 'running' ? view.tools.filter((call) => call.state === 'running') : [];
  const started = open.findLast((call) => call.kind !== 'scheduled');
  const active = started ?? open[0];
  const offpeak = session.funding.offPeak;
  return {
    ...identityOf(session),
    title: entry.title,
    modelId: entry.modelId,
    lastOutcome: last?.outcome ?? entry.lastOutcome,
    task: task && relativeIfInside(entry.cwd, task),
    since: session.phaseSince,
    lastEndOutcome: last?.outcome ?? null,
    lastEndedAt: last?.endedAt ?? null,
    reply: lastLines(dispatch.message),
    replyMarkdown: lastMarkdown(dispatch.message) || null,
    model: modelActivityOf(session),
    activeTool: active
      ? { toolName: active.toolName, summary: active.summary, started: active === started }
      : null,
    recentTools: view.tools
      .filter((call) => call.state !== 'running')
      .slice(-RECENT_TOOLS)
      .map(({ toolName, summary, state }) => ({ toolName, summary, ok: state === 'ok' })),
    pendingDetail: requests[0] ? pendingDetail(requests[0].request, entry.cwd) : null,
    offpeakQueue:
      current?.item.payment.kind === 'offpeak' && (offpeak?.phase === 'queued' || offpeak?.phase === 'ready')
        ? { phase: offpeak.phase, position: offpeak.position }
        : null,
    dispatch: current
      ? {
          dispatchId: current.id,
          state: current.state,
          funding: current.item.payment.kind,
          text: clip(current.item.text, 200),
          startedAt: current.startedAt,
        }
      : null,
    queue: queue.length,
    queued: queue.slice(1).map(({ id, item }) => ({ dispatchId: id, text: clip(item.text, 200) })),
    staleReason: session.staleness?.reason ?? null,
    requests: requests.map(({ request, reported }) => ({ ...request, reported })),
    todos: view.todos,
    totals: { ...view.totals },
    unclearedEdits: new Set(view.unseenEdits.map(({ path }) => path)).size,
    totalTokens: current ? (current.startedAt && dispatch.tokens) || null : view.totalTokens,
    offpeak,
    last: last && {
      dispatchId: last.dispatchId,
      outcome: last.outcome,
      reason: last.reason,
      startedAt: last.startedAt,
      endedAt: last.endedAt,
      filesChanged: last.summary.files.length,
    },
    verify: currentVerdictOf(view),
    verifying: session.verifying?.progress ?? null,
  };
}

import { basename } from 'node:path';
import * as z from 'zod';
import { LIMITS } from '../../contract/limits.ts';
import { DispatchResult, type GateCounts } from '../../contract/results.ts';
import { Todo } from '../../contract/sessions.ts';
import { REVIEW_SOURCE } from '../zcode/protocol.ts';
import type { SessionEvent } from './events.ts';
import { announcedCall, EDIT_TOOLS, finishedCall, pathOfCall, summariseCall } from './tool-calls.ts';
import { DispatchView, type View } from './view.ts';

const KEPT_MESSAGES = 10;
const KEPT_TOOL_CALLS = 100;
const KEPT_IDS = 2 * LIMITS.queuedDispatches;
const KEPT_TEXT_CHARS = 256 * 1024;

const Todos = z.array(Todo);

const COUNTED_STAGES: Record<string, keyof GateCounts> = {
  hard: 'hard',
  'review-fast': 'fast',
  'review-slow': 'slow',
  'in-scope': 'inScope',
};

type EventOf<Type> = Extract<SessionEvent, { type: Type }>;

function keepLatest<T>(items: T[], item: T, most: number): void {
  if (items.push(item) > most) items.shift();
}

/** Cuts only when the text has doubled, so that streaming stays linear. */
function appendText(text: string, delta: string): string {
  const whole = text + delta;
  return whole.length > 2 * KEPT_TEXT_CHARS ? whole.slice(-KEPT_TEXT_CHARS) : whole;
}

function addMessage(view: View, event: EventOf<'executor.send' | 'executor.steer'>): void {
  const { text, task, taskSha256 = null, scope, checks } = event;
  keepLatest(view.messages, { text, taskSha256, steer: event.type === 'executor.steer' }, KEPT_MESSAGES);
  if (task && !view.taskFiles.includes(task)) view.taskFiles.push(task);
  if (scope && !view.scopes.some((known) => known.join('\n') === scope.join('\n'))) view.scopes.push(scope);
  if (checks?.length) view.checks = checks;
}

function beginDispatch(view: View, event: EventOf<'executor.send'>): void {
  view.verify = null;
  view.interruption = null;
  if (event.resumed) return;
  // Older logs have no ids, and the time tells their dispatches apart as well.
  const { dispatchId = event.at, task, taskSha256, scope } = event;
  view.dispatch = DispatchView.parse({ dispatchId, task, taskSha256, scope });
  view.todos = [];
  addMessage(view, event);
}

function addText(
  { dispatch }: View,
  { delta = '', assistantMessageId }: EventOf<'model.streaming'>['payload'],
): void {
  const messageId = assistantMessageId ?? dispatch.messageId;
  if (dispatch.messageIsOver || messageId !== dispatch.messageId) dispatch.message = '';
  dispatch.messageId = messageId;
  dispatch.messageIsOver = false;
  dispatch.message = appendText(dispatch.message, delta);
  dispatch.text = appendText(dispatch.text, delta);
}

function trackCall(
  view: View,
  event: EventOf<'model.streaming' | 'tool.updated' | 'permission.resolved'>,
  cwd: string,
): void {
  const { dispatch, tools } = view;
  const { dispatchId } = dispatch;
  const announced = announcedCall(event);
  let call = tools.findLast(
    (known) => known.toolCallId === event.payload.toolCallId && known.dispatchId === dispatchId,
  );
  if (announced && call?.state !== 'running') {
    const { toolCallId, toolName } = announced;
    call = {
      toolCallId,
      toolName,
      kind: 'scheduled',
      file: null,
      summary: null,
      state: 'running',
      dispatchId,
    };
    keepLatest(tools, call, KEPT_TOOL_CALLS);
    if (toolName === 'Bash') dispatch.bashCount += 1;
    dispatch.messageIsOver = true;
  }
  if (!call) return;
  if (announced?.input) {
    const path = EDIT_TOOLS.has(call.toolName) ? pathOfCall(announced.input) : null;
    call.file = path && basename(path);
    call.summary = summariseCall(announced.input, cwd);
    if (call.toolName === 'TodoWrite') view.todos = Todos.safeParse(announced.input.todos).data ?? view.todos;
  }
  if (event.type === 'tool.updated') call.kind = event.payload.kind;
  if (call.state === 'running') call.state = finishedCall(event)?.state ?? 'running';
}

function endCalls(view: View): void {
  for (const call of view.tools) if (call.state === 'running') call.state = 'failed';
  view.dispatch.messageIsOver = true;
}

function countDecision({ gate }: View['dispatch'], { stage, decision }: EventOf<'executor.gate'>): void {
  if (decision === 'allow' || decision === 'ask') gate[decision] += 1;
  const counter = COUNTED_STAGES[stage];
  if (counter) gate[counter] += 1;
}

function endDispatch(view: View, { result, outcome, reason, at }: EventOf<'executor.result'>): void {
  view.last = result ?? DispatchResult.parse({ outcome, reason, endedAt: at });
  if (result?.dispatchId) keepLatest(view.endedDispatches, result.dispatchId, KEPT_IDS);
  view.interruption = null;
  endCalls(view);
}

/** Applies one event to the view, in place. `cwd` is the session's. */
export function reduce(view: View, event: SessionEvent, cwd: string): void {
  const { dispatch } = view;
  switch (event.type) {
    case 'model.streaming':
      if (event.payload.kind === 'text_delta') addText(view, event.payload);
      else if (event.payload.kind === 'tool_call') trackCall(view, event, cwd);
      break;
    case 'tool.updated':
    case 'permission.resolved':
      trackCall(view, event, cwd);
      break;
    case 'session.updated': {
      const { usage, querySource } = event.payload;
      if (usage && querySource !== REVIEW_SOURCE) dispatch.tokens += usage.inputTokens + usage.outputTokens;
      break;
    }
    case 'turn.completed':
      view.totalTokens = event.payload.tokenCount ?? view.totalTokens;
      if (dispatch.text === '' && event.payload.response)
        addText(view, { kind: 'text_delta', delta: event.payload.response });
      endCalls(view);
      break;
    case 'turn.failed':
      endCalls(view);
      break;
    case 'executor.send':
      beginDispatch(view, event);
      break;
    case 'executor.baseline':
      dispatch.baseline = event.baseline;
      view.firstBaseline ??= event.baseline;
      break;
    case 'executor.started':
      dispatch.startedAt ??= event.at ?? null;
      break;
    case 'executor.steer':
      addMessage(view, event);
      keepLatest(dispatch.steers, event.text, KEPT_MESSAGES);
      if (event.steerId && event.dispatchId) {
        keepLatest(view.deliveredSteers, { steerId: event.steerId, dispatchId: event.dispatchId }, KEPT_IDS);
      }
      break;
    case 'executor.steer_failed':
      view.deliveredSteers = view.deliveredSteers.filter(({ steerId }) => steerId !== event.steerId);
      if (event.text === dispatch.steers.at(-1)) dispatch.steers.pop();
      view.steerUnavailable = event.unavailable ?? false;
      break;
    case 'executor.gate':
      countDecision(dispatch, event);
      break;
    case 'executor.edit_unseen':
      view.unseenEdits.push(event.edit);
      break;
    case 'executor.edits_seen':
      view.unseenEdits = view.unseenEdits.filter((edit) => !event.permissionIds.includes(edit.permissionId));
      break;
    case 'executor.background':
      dispatch.hasBackgroundCommand = true;
      break;
    case 'executor.ungated':
      dispatch.gate.ungated += 1;
      break;
    case 'executor.cancel':
      view.cancelledDispatches = event.dispatchIds ?? [];
      break;
    case 'executor.interrupted':
      view.interruption = { reason: event.reason, at: event.at ?? null };
      endCalls(view);
      break;
    case 'executor.resumed':
      view.interruption = null;
      break;
    case 'executor.result':
      endDispatch(view, event);
      break;
    case 'executor.verify':
      view.verify = event.result;
      break;
  }
}

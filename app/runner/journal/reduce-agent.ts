import { basename } from 'node:path';
import * as z from 'zod';
import { Todo } from '../../contract/sessions.ts';
import type { AgentEvent } from '../zcode/agent-events.ts';
import type { EventOf } from './events.ts';
import { keepLatest } from './keep-latest.ts';
import { EDIT_TOOLS, pathOfCall, stateAfter, summariseCall } from './tool-calls.ts';
import type { ToolCall, View } from './view.ts';
import { filesWrittenBy } from './written-files.ts';

const KEPT_TOOL_CALLS = 100;
const KEPT_WRITTEN_FILES = 5000;
const KEPT_TEXT_CHARS = 256 * 1024;

const Todos = z.array(Todo);

/** Cuts only when the text has doubled, so that streaming stays linear. */
function appendText(text: string, delta: string): string {
  const whole = text + delta;
  return whole.length > 2 * KEPT_TEXT_CHARS ? whole.slice(-KEPT_TEXT_CHARS) : whole;
}

function addText({ dispatch }: View, delta: string, givenId: string | null): void {
  const messageId = givenId ?? dispatch.messageId;
  const isNew = dispatch.messageIsOver || messageId !== dispatch.messageId;
  const before = isNew ? '' : dispatch.message;
  dispatch.messageId = messageId;
  dispatch.messageIsOver = false;
  dispatch.message = appendText(before, delta);
  dispatch.messageIsCut =
    (!isNew && dispatch.messageIsCut) || dispatch.message.length < before.length + delta.length;
  dispatch.text = appendText(dispatch.text, delta);
}

function findCall({ tools, dispatch }: View, toolCallId: string): ToolCall | undefined {
  return tools.findLast((call) => call.toolCallId === toolCallId && call.dispatchId === dispatch.dispatchId);
}

function beginCall({ tools, dispatch }: View, { toolCallId, toolName }: EventOf<'call'>): ToolCall {
  const { dispatchId } = dispatch;
  const call: ToolCall = {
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
  return call;
}

function trackCall(view: View, event: EventOf<'call'>, cwd: string): void {
  const { step, input } = event;
  const known = findCall(view, event.toolCallId);
  const call = known?.state === 'running' ? known : beginCall(view, event);
  if (step !== 'named') call.kind = step;
  if (!input) return;
  const path = EDIT_TOOLS.has(call.toolName) ? pathOfCall(input) : null;
  call.file = path && basename(path);
  call.summary = summariseCall(input, cwd);
  for (const file of filesWrittenBy(call.toolName, input, cwd))
    if (!view.writtenFiles.includes(file)) keepLatest(view.writtenFiles, file, KEPT_WRITTEN_FILES);
  if (call.toolName === 'TodoWrite') view.todos = Todos.safeParse(input.todos).data ?? view.todos;
}

export function endCall(view: View, event: EventOf<'call-ended' | 'executor.carried_out'>): void {
  view.totals.callsEnded += 1;
  const call = findCall(view, event.toolCallId);
  if (call && event.how !== 'denied') call.kind = event.how === 'error' ? 'error' : 'result';
  if (call?.state === 'running') call.state = stateAfter(event);
}

/** The turn is over, however it ended. */
export function endCalls(view: View): void {
  for (const call of view.tools) if (call.state === 'running') call.state = 'failed';
  view.dispatch.messageIsOver = true;
  view.dispatch.model = null;
}

function endTurn(view: View, { end, response, totalTokens }: EventOf<'turn-ended'>): void {
  view.totalTokens = totalTokens ?? view.totalTokens;
  // No model call has told of its own.
  if (view.dispatch.tokens === 0) view.totals.tokens += totalTokens ?? 0;
  if (view.dispatch.text === '' && response) addText(view, response, null);
  view.dispatch.succeeded = end.how === 'succeeded' ? { usage: end.usage } : null;
  endCalls(view);
}

function trackModel({ dispatch }: View, event: EventOf<'model-asked' | 'model-retry'>): void {
  const { at: since, attempt } = event;
  if (since === null) return;
  if (event.type === 'model-asked') dispatch.model = { state: 'waiting', since, attempt };
  else {
    const { cause, maxAttempts, said } = event;
    const retryAt = new Date(Date.parse(since) + event.delayMs).toJSON() ?? since;
    dispatch.model = { state: 'retrying', since, cause, attempt, maxAttempts, retryAt, said };
  }
}

export function reduceAgentEvent(view: View, event: AgentEvent, cwd: string): void {
  const { dispatch } = view;
  switch (event.type) {
    case 'turn-started':
      dispatch.succeeded = null;
      break;
    case 'turn-ended':
      endTurn(view, event);
      break;
    case 'text':
      dispatch.model = null;
      addText(view, event.delta, event.messageId);
      break;
    case 'call':
      dispatch.model = null;
      trackCall(view, event, cwd);
      break;
    case 'call-progressed': {
      const call = findCall(view, event.toolCallId);
      if (call) call.kind = 'progress';
      break;
    }
    case 'call-ended':
      endCall(view, event);
      break;
    case 'model-asked':
    case 'model-retry':
      trackModel(view, event);
      break;
    case 'model-answered':
      dispatch.model = null;
      dispatch.tokens += event.tokens;
      view.totals.tokens += event.tokens;
      break;
    case 'thinking':
    case 'model-refused':
      dispatch.model = null;
      break;
  }
}

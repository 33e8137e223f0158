// Events as they are recorded, for the journal's tests.
import type { DispatchResult, Outcome } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { RawEvent } from '../zcode/protocol.ts';
import type { Instruction, NewEvent } from './events.ts';
import { summaryOf } from './summary.ts';
import { emptyView } from './view.ts';

const NO_TASK = { task: null, taskSha256: null, scope: null, checks: null };

export function sent(dispatchId: string, terms: Partial<Instruction> = {}, resumed = false): NewEvent {
  return {
    type: 'executor.send',
    text: 'go',
    ...NO_TASK,
    ...terms,
    dispatchId,
    queueFile: 'q.json',
    resumed,
  };
}

export function steered(steerId: string, terms: Partial<Instruction> = {}): NewEvent {
  return { type: 'executor.steer', text: 'also', ...NO_TASK, ...terms, dispatchId: 'd_1', steerId };
}

export function judged(toolCallId: string, decision: 'allow' | 'ask'): NewEvent {
  const call = { requestId: `req_${toolCallId}`, toolCallId, toolName: 'Bash', summary: null };
  return {
    type: 'executor.gate',
    ...call,
    stage: 'review-disabled',
    decision,
    reason: say('review-switched-off'),
  };
}

export function ended(dispatchId: string, outcome: Outcome = 'done'): NewEvent {
  const reason = outcome === 'done' ? null : say('turn-timed-out', { seconds: 5 });
  const result: DispatchResult = {
    ...{
      kind: 'last',
      dispatchId,
      outcome,
      reason,
      text: 'go',
      task: null,
      endedAt: new Date(0).toISOString(),
    },
    ...{ lastText: null, lastMessageText: null, usage: null, startedAt: null, sandbox: null },
    summary: summaryOf(emptyView(), null, []),
    warnings: [say('further-turn-stopped', { source: say('by-zcode') })],
  };
  return { type: 'executor.result', outcome, reason, result };
}

export function fromZcode(type: string, payload: Record<string, unknown>): RawEvent {
  return { type, timestamp: 1_800_000_000_000, payload };
}

export function said(delta: string, assistantMessageId = 'm'): RawEvent {
  return fromZcode('model.streaming', { kind: 'text_delta', assistantMessageId, delta });
}

export function called(toolCallId: string, command: string): RawEvent {
  return fromZcode('model.streaming', {
    kind: 'tool_call',
    toolCallId,
    toolName: 'Bash',
    input: { command },
  });
}

export function returned(toolCallId: string, success = true): RawEvent {
  return fromZcode('tool.updated', { kind: 'result', toolCallId, result: { success } });
}

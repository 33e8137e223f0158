// A batch of tool calls, with its events in ZCode's order.
import { isAbsolute } from 'node:path';
import { applyTool, type Effect } from './effects.ts';
import { record, uuid } from './folder.ts';
import { askPermission, askQuestions, type Decision } from './interactions.ts';
import { wouldAsk } from './permissions.ts';
import type { Facts, Json } from './records.ts';
import type { CallStep } from './script.ts';
import type { RunningTurn } from './turn.ts';

export interface Call {
  toolCallId: string;
  toolName: string;
  input: Json;
  step: CallStep;
}

function toolOf(step: CallStep, workspacePath: string): [string, Json] {
  const at = (path: string): string => (isAbsolute(path) ? path : `${workspacePath}/${path}`);
  if ('tool' in step) return [step.tool, step.input];
  if ('write' in step) return ['Write', { file_path: at(step.write), content: step.content }];
  if ('edit' in step)
    return ['Edit', { file_path: at(step.edit), old_string: step.old, new_string: step.new }];
  if ('read' in step) return ['Read', { file_path: at(step.read) }];
  if ('bash' in step) return ['Bash', { command: step.bash, ...step.with }];
  if ('todos' in step)
    return ['TodoWrite', { todos: step.todos.map((todo) => ({ priority: 'medium', ...todo })) }];
  const questions = step.questions.map(({ question, header = 'Question', multiSelect = false, options }) => ({
    question,
    header,
    multiSelect,
    options: options.map((label) => ({ label, description: `Choose ${label}` })),
  }));
  return ['AskUserQuestion', { questions }];
}

function isRemoved(turn: RunningTurn, toolName: string): boolean {
  const { toolDenylist, session } = turn;
  if (['Glob', 'Grep'].includes(toolName) && !isRemoved(turn, 'Bash')) return true;
  const denied = toolDenylist.some((entry) => entry.split('(')[0] === toolName);
  return denied || session.toolAllowlist?.includes(toolName) === false;
}

function announce({ session }: RunningTurn, { toolCallId, toolName, input }: Call): void {
  const stream = (kind: string, more?: Json): void =>
    session.emit('model.streaming', { kind, toolCallId, toolName, ...more });
  const json = JSON.stringify(input);
  const middle = Math.floor(json.length / 2);
  stream('tool_input_start');
  for (const delta of [json.slice(0, middle), json.slice(middle)]) stream('tool_input_delta', { delta });
  stream('tool_input_end');
  stream('tool_call', { input });
}

async function runCall(turn: RunningTurn, call: Call): Promise<boolean> {
  const { session, signal } = turn;
  const { toolCallId, toolName, input, step } = call;
  const mirrored = step.subagent && {
    source: 'subagent',
    parentToolCallId: 'call_agent',
    childSessionId: 'sess_child',
  };
  const update = (kind: string, more: Json): void =>
    session.emit('tool.updated', { kind, toolCallId, ...mirrored, ...more });
  const isQuestion = toolName === 'AskUserQuestion';
  const asked = isQuestion || (step.ask ?? wouldAsk(session, toolName, input));
  let modifiedInput: Json | undefined;
  const finish = (outcome: Facts['tool']['outcome'], output: string): boolean => {
    record('tool', { toolName, input, modifiedInput, asked, outcome, output });
    return outcome === 'ran';
  };

  const inputByteLength = Buffer.byteLength(JSON.stringify(input));
  update('scheduled', { toolName, inputOmitted: true, inputRef: 'model_stream', inputByteLength });
  const decision: Decision = asked
    ? await (isQuestion ? askQuestions : askPermission)(turn, call)
    : { allowed: true };
  if ('denied' in decision) return finish('denied', decision.denied);
  if ('allowed' in decision) modifiedInput = decision.modifiedInput;
  signal.throwIfAborted();
  const startedAt = Date.now();
  update('started', { toolName, startedAt });
  try {
    if ('failed' in decision) throw new Error(decision.failed);
    const { content, command }: Effect =
      decision.output === undefined
        ? await applyTool(turn, { ...call, input: modifiedInput ?? input })
        : { content: decision.output };
    const perf = command && { detail: { kind: 'command', command } };
    update('result', {
      result: { success: true, content, perf, truncated: false },
      duration: Date.now() - startedAt,
    });
    return finish(command?.status === 'failed' ? 'failed' : 'ran', content);
  } catch (error) {
    signal.throwIfAborted();
    const { message } = error as Error;
    update('error', { error: { type: 'tool_execution_failed', message } });
    return finish('failed', message);
  }
}

/** Streams the calls that the model can make. It knows nothing of a tool that was removed. */
export function announceCalls(turn: RunningTurn, steps: CallStep[]): Call[] {
  const calls = steps.flatMap((step): Call[] => {
    const [toolName, input] = toolOf(step, turn.session.stored.workspace.workspacePath);
    if (!isRemoved(turn, toolName)) return [{ toolCallId: `call_${uuid()}`, toolName, input, step }];
    record('tool', { toolName, input, asked: false, outcome: 'removed', output: '' });
    return [];
  });
  turn.toolCalls += calls.length;
  for (const call of calls) announce(turn, call);
  return calls;
}

export async function runCalls(turn: RunningTurn, calls: Call[]): Promise<void> {
  if (calls.length === 0) return;
  const running = calls.map((call) => runCall(turn, call));
  // Every request is resolved before a stopped turn completes.
  await Promise.allSettled(running);
  const successCount = (await Promise.all(running)).filter(Boolean).length;
  const toolCallIds = calls.map(({ toolCallId }) => toolCallId);
  turn.session.emit('tool.updated', {
    kind: 'batch',
    toolCallIds,
    successCount,
    errorCount: calls.length - successCount,
  });
}

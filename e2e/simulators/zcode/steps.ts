import { runFault } from './faults.ts';
import { abortable, delay, hold, pickRule, record, script, uuid } from './folder.ts';
import { callModel } from './model-call.ts';
import { askClient } from './reverse.ts';
import { TurnFailure } from './rpc-error.ts';
import type { CallStep, Step } from './script.ts';
import { announceCalls, type Call, runCalls } from './tool-calls.ts';
import { type RunningTurn, runJob } from './turn.ts';

const MODEL_STEPS = ['parallel', 'say', 'recall', 'rateLimit', 'quotaSpent'];

function isCall(step: Step): step is CallStep {
  return ['write', 'edit', 'read', 'bash', 'todos', 'questions', 'tool'].some((key) => key in step);
}

function stream(turn: RunningTurn, kind: string, deltas: string[]): void {
  const assistantMessageId = `msg_${uuid()}`;
  for (const delta of deltas) turn.session.emit('model.streaming', { kind, assistantMessageId, delta });
}

function reply(turn: RunningTurn, deltas: string[]): Promise<void> {
  return callModel(turn, () => {
    stream(turn, 'text_delta', deltas);
    turn.response = deltas.join('');
    return { content: turn.response, toolCallCount: 0 };
  });
}

/** Returns a `resultType` if the step ends the turn. */
async function runStep(turn: RunningTurn, step: Step): Promise<string | undefined> {
  const { session, signal } = turn;
  if (isCall(step) || 'parallel' in step) {
    let calls: Call[] = [];
    await callModel(turn, () => {
      calls = announceCalls(turn, 'parallel' in step ? step.parallel : [step]);
      return { content: '', toolCallCount: calls.length };
    });
    await runCalls(turn, calls);
  } else if ('say' in step) await reply(turn, [step.say].flat());
  else if ('recall' in step) {
    const found = new RegExp(step.recall).exec(session.stored.inputs.join('\n'));
    const content = found?.[1] ?? 'UNKNOWN';
    return runStep(turn, step.into ? { write: step.into, content } : { say: content });
  } else if ('rateLimit' in step || 'quotaSpent' in step) await callModel(turn, undefined, step);
  else if ('think' in step) stream(turn, 'reasoning_delta', [step.think]);
  else if ('hold' in step) await hold(step.hold, signal);
  else if ('waitMs' in step) await delay(step.waitMs, signal);
  else if ('background' in step) runJob(session, step);
  else if ('askApp' in step) await askClient(step.askApp, { sessionId: session.id }, turn);
  else if ('fail' in step) throw new TurnFailure(step.fail, step.code, step.cause);
  else if ('emit' in step) session.emit(step.emit, step.payload);
  else if ('end' in step) return step.end;
  else if ('awaitSteer' in step) {
    await abortable<void>(signal, (resolve) => {
      turn.onSteer = () => {
        resolve();
        return step.awaitSteer;
      };
      record('hold', { name: 'steer' });
      return () => {
        turn.onSteer = undefined;
      };
    });
    if (step.awaitSteer === 'late') return 'success';
  } else await runFault(turn, step);
  return undefined;
}

/** Takes in the guides that have arrived. One that a turn's `match` names runs that turn's steps here. */
function drainSteers({ session, turnId }: RunningTurn): Step[] {
  const guides = session.steers.filter(({ later }) => !later);
  if (guides.length === 0 || script().faults?.loseSteers) return [];
  session.steers = session.steers.filter(({ later }) => later);
  session.emit('turn.steerDrained', {
    pendingInputIds: guides.map(({ inputId }) => `pending_${inputId}`),
    injectedMessageIds: guides.map(() => `msg_${uuid()}`),
    targetTurnId: turnId,
  });
  return guides.flatMap(({ text }) => {
    session.stored.inputs.push(text);
    record('steer', { sessionId: session.id, text });
    return pickRule('turns', script().turns, text, ({ match }) => match !== undefined)?.steps ?? [];
  });
}

export async function runSteps(turn: RunningTurn, steps: Step[]): Promise<string | undefined> {
  const [first] = steps;
  // Every turn opens with a model request, which is what makes an off-peak ticket active.
  if (!first || !(isCall(first) || MODEL_STEPS.some((key) => key in first))) await callModel(turn);
  const left = [...steps];
  for (let step = left.shift(); step; step = left.shift()) {
    turn.signal.throwIfAborted();
    const resultType = await runStep(turn, step);
    if (resultType) return resultType;
    left.unshift(...drainSteers(turn));
  }
  return undefined;
}

// Permission requests and questions.
import { record, script, uuid, violation } from './folder.ts';
import type { Json } from './records.ts';
import { askClient } from './reverse.ts';
import { isJson } from './shape.ts';
import type { Call } from './tool-calls.ts';
import type { RunningTurn } from './turn.ts';

const AUTO_ANSWER_MS = 300_000;
const NO_REASON = 'The user denied this call. Stop and wait for instructions.';

/** `denied` and `failed` carry what the model is told. */
export type Decision =
  { allowed: true; output?: string; modifiedInput?: Json } | { denied: string } | { failed: string };

function optionsFor({ toolName, step }: Call): Json[] {
  const permissionUpdates = [{ type: 'addRules', behavior: 'allow', rules: [{ toolName }] }];
  return [
    {
      optionId: 'allow_once',
      kind: 'allow_once',
      name: 'Allow once',
      response: { decision: 'allow', reason: 'Approved once' },
    },
    {
      optionId: 'allow_project',
      kind: 'allow_always',
      name: 'Always allow in this project',
      response: { decision: 'allow', permissionUpdates },
    },
    {
      optionId: 'deny',
      kind: 'deny',
      name: 'Deny',
      response: { decision: 'deny', reason: 'Denied by user' },
    },
  ].slice(step.noAllowOnce ? 1 : 0);
}

/** Puts `permission.requested` and `permission.resolved` round a request, also when a stop ends it. */
async function interact(
  { session, turnId }: RunningTurn,
  call: Call,
  ask: (identity: Json, details: Json) => Promise<Decision>,
): Promise<Decision> {
  const { toolCallId, toolName, input } = call;
  const ids = { requestId: `perm_${uuid()}`, toolCallId };
  const origin = call.step.subagent
    ? {
        kind: 'subagent',
        agentId: 'agent_1',
        agentType: 'general-purpose',
        childSessionId: 'sess_child',
        parentSessionId: session.id,
      }
    : undefined;
  const details = {
    riskLevel: toolName === 'Bash' ? 'high' : 'medium',
    reason: 'Tool has side effects and requires approval',
    options: optionsFor(call),
  };
  const asked = ask({ ...ids, sessionId: session.id, turnId, toolName, input, origin }, details);
  session.emit('permission.requested', { ...ids, toolName, input, ...details });
  let decision: Decision = { denied: 'Cancelled' };
  try {
    decision = await asked;
    return decision;
  } finally {
    const modifiedInput = 'allowed' in decision ? decision.modifiedInput : undefined;
    const passed = toolName === 'AskUserQuestion' || modifiedInput ? 'modify' : 'allow';
    const outcome =
      'denied' in decision
        ? { decision: 'deny', reason: decision.denied }
        : { decision: passed, modifiedInput };
    session.emit('permission.resolved', { ...ids, ...outcome });
  }
}

export function askPermission(turn: RunningTurn, call: Call): Promise<Decision> {
  return interact(turn, call, async (identity, details) => {
    const answer = await askClient('interaction/requestPermission', { ...identity, ...details }, turn);
    if ('error' in answer) return { denied: answer.error.message };
    const { decision, reason, modifiedInput, permissionUpdates } = answer.result;
    if (permissionUpdates) violation('permissionUpdates would store an "always allow" rule');
    if (decision === 'allow' && modifiedInput)
      violation('modifiedInput is ignored unless the decision is "modify"');
    if (decision === 'allow' || (decision === 'deny' && script().faults?.ignoreDenials))
      return { allowed: true };
    if (decision !== 'modify') return { denied: reason ?? NO_REASON };
    if (!isJson(modifiedInput) || (call.toolName === 'Bash' && typeof modifiedInput.command !== 'string')) {
      violation('modifiedInput must be a whole input of the tool');
      return { failed: 'Invalid tool input' };
    }
    return script().faults?.ignoreRewrite ? { allowed: true } : { allowed: true, modifiedInput };
  });
}

/** Null when the reply names none of the questions. */
function answersIn(content: Json, questions: string[]): Record<string, string> | null {
  const given = isJson(content.answers) ? content.answers : undefined;
  const found = questions.flatMap((question, index) => {
    const value =
      given?.[question] ?? content[`answer_${index}`] ?? (questions.length === 1 ? content.answer : null);
    const parts = [value ?? []].flat().map((part) => String(part).trim());
    return parts.some(Boolean) ? [[question, parts.filter(Boolean).join(', ')]] : [];
  });
  return found.length > 0 || (given && Object.keys(given).length === 0) ? Object.fromEntries(found) : null;
}

export function askQuestions(turn: RunningTurn, call: Call): Promise<Decision> {
  const asked = call.input.questions as { question: string; options: { label: string }[] }[];
  const questions = asked.map((each) => ({
    ...each,
    options: each.options.map((option) => ({ value: option.label, ...option })),
  }));
  return interact(turn, call, async (identity) => {
    const params = {
      ...identity,
      prompt: asked[0]?.question,
      schema: { toolName: call.toolName },
      questions,
    };
    const patience = AUTO_ANSWER_MS * (script().resendScale ?? 1);
    const timeoutMs = turn.session.questionsAnswerThemselves ? patience : undefined;
    const answer = await askClient('interaction/requestUserInput', params, {
      signal: turn.signal,
      timeoutMs,
    });
    if ('error' in answer && answer.error.code !== -32022) return { denied: answer.error.message };
    const {
      action,
      content = {},
      reason,
    } = 'result' in answer
      ? answer.result
      : { action: 'accept', content: { answers: {} }, reason: undefined };
    const answers = answersIn(
      content,
      asked.map(({ question }) => question),
    );
    record('answer', { action, answers: answers ?? {} });
    if (action !== 'accept') return { denied: reason ?? NO_REASON };
    if (answers) return { allowed: true, output: JSON.stringify(answers) };
    violation('The answer names none of the questions');
    return { failed: 'AskUserQuestion requires user answers before execution' };
  });
}

import { ExecutorError } from '../../contract/errors.ts';
import type { AnswerReceipt, PendingPermission, PendingRequest } from '../../contract/requests.ts';
import { say } from '../../contract/say.ts';
import type { Caller } from '../base/host-services.ts';
import type { Answer } from '../sessions/pending-requests.ts';
import { resolveAnswers } from '../sessions/question-answers.ts';
import type { Session } from '../sessions/session.ts';
import type { ApiContext, Handler } from './context.ts';

/** Approving a command also accepts these, so whoever is told how to approve must see them. */
function describeEdits({ unseenEdits }: PendingPermission): string {
  if (!unseenEdits) return '';
  const edits = unseenEdits.map(
    ({ toolName, input }) => `\n    ${JSON.stringify(toolName)} ${JSON.stringify(input)}`,
  );
  return `\n  Approving also clears these unreviewed edits:${edits.join('')}`;
}

function describePending({ entry, requests }: Session): string {
  const lines = requests.all.map(({ request }) => {
    const flags = `${entry.id} --request ${request.requestId}`;
    // As JSON, so that the agent's text stays on one line and cannot pass for ours.
    return request.kind === 'question'
      ? `  zcode-executor answer ${flags} <answers>\n    ${JSON.stringify(request.questions.map(({ question, options }) => ({ question, options: options.map(({ label }) => label) })))}`
      : `  zcode-executor approve ${flags}\n  zcode-executor deny ${flags}\n    ${JSON.stringify(request.toolName)} ${JSON.stringify(request.input)}${describeEdits(request)}`;
  });
  return lines.length === 0 ? 'Nothing is pending.' : `Pending now:\n${lines.join('\n')}`;
}

/** No answer may land on a request that nobody was shown, so without an id only the one that exit 5 reported will do. */
function findRequest(
  { bareAnswerTargets }: ApiContext,
  session: Session,
  requestId: string | undefined,
): PendingRequest {
  const target = requestId ?? bareAnswerTargets.get(session.entry.id);
  const request = target === undefined ? undefined : session.requests.find(target);
  if (request) return request;
  const pending = describePending(session);
  throw new ExecutorError(
    'nothing-pending',
    target === undefined
      ? say('request-not-reported', { pending })
      : say('request-not-pending', { requestId: target, pending }),
  );
}

function settle(
  context: ApiContext,
  { id, requestId }: { id: string; requestId?: string },
  caller: Pick<Caller, 'door'>,
  answerTo: (request: PendingRequest) => Answer,
): AnswerReceipt {
  const session = context.sessions.get(id);
  try {
    const request = findRequest(context, session, caller.door === 'panel' ? (requestId ?? '') : requestId);
    const answer = answerTo(request);
    session.requests.settle(request, answer, caller.door);
    const { sessionId } = session.entry;
    const kind = answer.action;
    return {
      id,
      sessionId,
      requestId: request.requestId,
      kind,
      applied: true,
      pendingKind: request.kind,
      eventType: `executor.${kind}`,
    };
  } finally {
    const target = context.bareAnswerTargets.get(id);
    if (caller.door === 'cli' && target && !session.requests.find(target))
      context.bareAnswerTargets.delete(id);
  }
}

export const approve: Handler<'approve'> = (context, params, caller) =>
  settle(context, params, caller, (request) => {
    if (request.kind === 'question') throw new ExecutorError('wrong-answer', say('approve-of-question'));
    if (!request.options.some(({ kind }) => kind === 'allow_once'))
      throw new ExecutorError('wrong-answer', say('approve-impossible'));
    return { action: 'approve' };
  });

export const deny: Handler<'deny'> = (context, params, caller) =>
  settle(context, params, caller, () => ({ action: 'deny', reason: params.reason }));

export const answer: Handler<'answer'> = (context, params, caller) =>
  settle(context, params, caller, (request) => {
    if (request.kind === 'permission') throw new ExecutorError('wrong-answer', say('answer-of-permission'));
    return { action: 'answer', values: resolveAnswers(request.questions, params.answers) };
  });

import type { PendingRequest } from '../../contract/requests.ts';
import type { Gate } from '../gate/gate.ts';
import type { Verdict } from '../gate/verdict.ts';
import { summariseCall } from '../journal/tool-calls.ts';
import type { PermissionRequest, QuestionRequest } from '../zcode/protocol.ts';
import type { Dispatch } from './dispatch.ts';
import { type Answer, mintRequestId } from './pending-requests.ts';
import type { Session } from './session.ts';

const TOO_LATE: Verdict = {
  stage: 'review-failed',
  decision: 'ask',
  reason: 'the turn ended before the review did',
};

interface OpenRequest {
  zcodeId: string | undefined;
  requestId: string;
  abandoned: AbortController;
}

/** Takes each of a turn's requests from ZCode through the gate, to a person if need be, and makes the reply. */
export class RequestHandler {
  readonly #session: Session;
  readonly #stopping: AbortSignal;
  readonly #gate: Gate;
  readonly #keepsCards: boolean;
  readonly #open = new Set<OpenRequest>();

  /** With `keepsCards`, a request that ZCode gives up on still waits for its person. */
  constructor({ session, signal }: Dispatch, gate: Gate, keepsCards: boolean) {
    this.#session = session;
    this.#stopping = signal;
    this.#gate = gate;
    this.#keepsCards = keepsCards;
  }

  get hasOpenRequests(): boolean {
    return this.#open.size > 0;
  }

  permission(asked: PermissionRequest): Promise<object | null> {
    return this.#whileOpen(asked.requestId, async (requestId, signal) => {
      const { toolName, toolCallId, input, options } = asked;
      // ZCode takes a moment to stop, and a review that answers meanwhile must not let one more action run.
      const wanted = AbortSignal.any([signal, this.#stopping]);
      const decided = await this.#gate.decide(
        { permissionId: requestId, toolCallId, toolName, input, options },
        wanted,
      );
      const verdict = wanted.aborted ? TOO_LATE : decided.verdict;
      const summary = summariseCall(this.#session.runtime.secrets.scrubData(input), this.#session.entry.cwd);
      this.#session.journal.record({
        type: 'executor.gate',
        ...verdict,
        toolName,
        toolCallId,
        permissionId: requestId,
        summary,
      });
      if (wanted.aborted) return null;
      if (verdict.decision === 'ask') {
        const answer = await this.#askPerson({
          kind: 'permission',
          requestId,
          at: new Date().toISOString(),
          stage: verdict.stage,
          why: verdict.reason,
          ruleId: verdict.ruleId,
          toolName,
          input,
          reason: asked.reason,
          options,
          unseenEdits: decided.unseenEdits,
        });
        if (!answer || signal.aborted) return null;
        if (answer.action !== 'approve') {
          return {
            decision: 'deny',
            reason: reasonOf(answer) ?? 'The user did not allow this. Go on without it if you can.',
          };
        }
      }
      decided.onAllowed();
      return { decision: 'allow' };
    });
  }

  question({ requestId: zcodeId, toolCallId, questions }: QuestionRequest): Promise<object | null> {
    return this.#whileOpen(zcodeId, async (requestId, signal) => {
      const why = 'The agent has a question.';
      this.#session.journal.record({
        type: 'executor.gate',
        stage: 'question',
        decision: 'ask',
        reason: why,
        toolName: 'AskUserQuestion',
        toolCallId,
        permissionId: requestId,
        summary: questions.map(({ question }) => question).join(' '),
      });
      const answer = await this.#askPerson({
        kind: 'question',
        requestId,
        at: new Date().toISOString(),
        stage: 'pending',
        why,
        questions,
      });
      if (!answer || signal.aborted) return null;
      if (answer.action !== 'answer')
        return { action: 'decline', reason: reasonOf(answer) ?? 'The user chose not to answer.' };
      const answers = Object.fromEntries(
        questions.map(({ question }, index) => [question, answer.values[index]]),
      );
      return { action: 'accept', content: { answers } };
    });
  }

  /** ZCode no longer waits for this request, or with no id for any. A review that answers later allows nothing. */
  abandon(zcodeId?: string): void {
    const abandoned = [...this.#open].filter((open) => zcodeId === undefined || open.zcodeId === zcodeId);
    for (const open of abandoned) {
      this.#open.delete(open);
      open.abandoned.abort();
    }
    if (!this.#keepsCards) for (const { requestId } of abandoned) this.#session.requests.withdraw(requestId);
  }

  #askPerson(request: PendingRequest): Promise<Answer | null> {
    return this.#session.requests.ask(this.#session.runtime.secrets.scrubData(request));
  }

  async #whileOpen(
    zcodeId: string | undefined,
    handle: (requestId: string, signal: AbortSignal) => Promise<object | null>,
  ): Promise<object | null> {
    const open = { zcodeId, requestId: mintRequestId(), abandoned: new AbortController() };
    this.#open.add(open);
    try {
      return await handle(open.requestId, open.abandoned.signal);
    } finally {
      this.#open.delete(open);
      open.abandoned.abort();
    }
  }
}

function reasonOf(answer: Answer): string | undefined {
  return (answer.action === 'deny' && answer.reason?.trim()) || undefined;
}

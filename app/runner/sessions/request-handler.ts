import type { PendingRequest } from '../../contract/requests.ts';
import { say } from '../../contract/say.ts';
import type { Gate } from '../gate/gate.ts';
import type { Verdict } from '../gate/verdict.ts';
import { summariseCall } from '../journal/tool-calls.ts';
import type { PermissionAsk, PermissionReply, QuestionAsk, QuestionReply } from '../zcode/agent-delegate.ts';
import type { ConfinedCalls } from './confined-calls.ts';
import { type Answer, mintRequestId } from './pending-requests.ts';
import type { AttemptPort } from './session-port.ts';

const TOO_LATE: Verdict = {
  stage: 'review-failed',
  decision: 'ask',
  reason: say('review-too-late'),
};

interface OpenRequest {
  zcodeRequestId: string | null;
  requestId: string;
  abandoned: AbortController;
}

/** Takes each of an attempt's requests from ZCode through the gate, to a person if need be, and makes the reply. */
export class RequestHandler {
  readonly #session: AttemptPort;
  readonly #stopping: AbortSignal;
  readonly #gate: Gate;
  readonly #confined: ConfinedCalls | null;
  readonly #keepsRequests: boolean;
  readonly #open = new Set<OpenRequest>();

  /** With `keepsRequests`, a request that ZCode gives up on still waits for its person. */
  constructor(
    session: AttemptPort,
    gate: Gate,
    confined: ConfinedCalls | null,
    stopping: AbortSignal,
    keepsRequests: boolean,
  ) {
    this.#session = session;
    this.#stopping = stopping;
    this.#gate = gate;
    this.#confined = confined;
    this.#keepsRequests = keepsRequests;
  }

  get hasOpenRequests(): boolean {
    return this.#open.size > 0;
  }

  permission(asked: PermissionAsk): Promise<PermissionReply | null> {
    return this.#whileOpen<PermissionReply>(asked.zcodeRequestId, async (requestId, signal) => {
      const { toolName, toolCallId, input, options } = asked;
      // ZCode takes a moment to stop, and a review that answers meanwhile must not let one more action run.
      const wanted = AbortSignal.any([signal, this.#stopping]);
      const decided = await this.#gate.decide({ requestId, toolCallId, toolName, input, options }, wanted);
      const { decision, stage } = decided.verdict;
      const opens = decision === 'ask' ? await this.#confined?.openingFor(asked, stage) : undefined;
      const verdict = wanted.aborted ? TOO_LATE : decided.verdict;
      const summary = summariseCall(this.#session.secrets.scrubData(input), this.#session.entry.cwd);
      this.#session.journal.record({
        type: 'executor.gate',
        ...verdict,
        toolName,
        toolCallId,
        requestId,
        summary,
        opens: opens?.kind,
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
          opens,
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
      return this.#confined?.allow(asked, opens) ?? { decision: 'allow' };
    });
  }

  question({ zcodeRequestId, toolCallId, questions }: QuestionAsk): Promise<QuestionReply | null> {
    return this.#whileOpen<QuestionReply>(zcodeRequestId, async (requestId, signal) => {
      const why = say('agent-has-question');
      this.#session.journal.record({
        type: 'executor.gate',
        stage: 'question',
        decision: 'ask',
        reason: why,
        toolName: 'AskUserQuestion',
        toolCallId,
        requestId,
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
      if (answer.action === 'answer') return { values: answer.values };
      return { declined: reasonOf(answer) ?? 'The user chose not to answer.' };
    });
  }

  /** ZCode no longer waits for this request, or with no id for any. A review that answers later allows nothing. */
  abandon(zcodeRequestId?: string): void {
    const abandoned = [...this.#open].filter(
      (open) => zcodeRequestId === undefined || open.zcodeRequestId === zcodeRequestId,
    );
    for (const open of abandoned) {
      this.#open.delete(open);
      open.abandoned.abort();
    }
    if (!this.#keepsRequests)
      for (const { requestId } of abandoned) this.#session.requests.withdraw(requestId);
  }

  #askPerson(request: PendingRequest): Promise<Answer | null> {
    return this.#session.requests.ask(this.#session.secrets.scrubData(request));
  }

  async #whileOpen<Reply>(
    zcodeRequestId: string | null,
    handle: (requestId: string, signal: AbortSignal) => Promise<Reply | null>,
  ): Promise<Reply | null> {
    const open = { zcodeRequestId, requestId: mintRequestId(), abandoned: new AbortController() };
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

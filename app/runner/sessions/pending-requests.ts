import { randomBytes } from 'node:crypto';
import type { PendingRequest } from '../../contract/requests.ts';
import { say } from '../../contract/say.ts';
import { type Deferred, deferred } from '../base/deferred.ts';
import type { Journal } from '../journal/journal.ts';

export type Answer =
  | { action: 'approve' }
  | { action: 'deny'; reason: string | undefined }
  /** One value for each question, in order. */
  | { action: 'answer'; values: string[] };

const CANCELLED: Answer = { action: 'deny', reason: say('cancelled').text };

export interface WaitingRequest {
  readonly request: PendingRequest;
  /** A waiting CLI has exited 5 with it. */
  reported: boolean;
}

/** A task gives up its place while it waits for a person. */
export interface Pacing {
  pause(): void;
  /** Resolves when the agent may work again; to false if its turn is stopped first. */
  goOn(): Promise<boolean>;
}

export function mintRequestId(): string {
  return `req_${randomBytes(6).toString('hex')}`;
}

/** The requests of one session that wait for a person, oldest first. The first answer wins. */
export class PendingRequests {
  readonly #journal: Pick<Journal, 'record'>;
  readonly #onChange: () => void;
  readonly #pacing: Pacing;
  readonly #waiting = new Map<string, WaitingRequest & { answer: Deferred<Answer | null> }>();

  constructor(journal: Pick<Journal, 'record'>, onChange: () => void, pacing: Pacing) {
    this.#pacing = pacing;
    this.#journal = journal;
    this.#onChange = onChange;
  }

  get all(): Readonly<WaitingRequest>[] {
    return [...this.#waiting.values()];
  }

  get count(): number {
    return this.#waiting.size;
  }

  find(requestId: string): PendingRequest | undefined {
    return this.#waiting.get(requestId)?.request;
  }

  /** Resolves to null if the request is withdrawn. */
  async ask(request: PendingRequest): Promise<Answer | null> {
    const answer = deferred<Answer | null>();
    this.#waiting.set(request.requestId, { request, reported: false, answer });
    this.#pacing.pause();
    this.#onChange();
    const given = await answer.promise;
    if (!given || given === CANCELLED || this.count > 0) return given;
    return (await this.#pacing.goOn()) ? given : null;
  }

  /** The answer is on disk before ZCode hears of it. If it cannot be stored, the request stays. */
  settle(request: PendingRequest, answer: Answer, by: 'cli' | 'panel' | 'cancel'): void {
    const common = { requestId: request.requestId, by };
    if (answer.action === 'approve')
      this.#journal.record({ type: 'executor.approve', ...common, decision: 'allow' });
    else if (answer.action === 'answer')
      this.#journal.record({ type: 'executor.answer', ...common, values: answer.values });
    else {
      const how = request.kind === 'question' ? { decline: true } : { decision: 'deny' };
      this.#journal.record({ type: 'executor.deny', ...common, ...how, reason: answer.reason });
    }
    this.#release(request.requestId, answer);
  }

  /** ZCode no longer waits for it. */
  withdraw(requestId: string): void {
    if (this.#release(requestId, null)) this.#journal.record({ type: 'executor.withdrawn', requestId });
  }

  withdrawAll(): void {
    for (const requestId of this.#waiting.keys()) this.withdraw(requestId);
  }

  denyAllForCancel(): void {
    for (const { request } of this.all) this.settle(request, CANCELLED, 'cancel');
  }

  markReported(requestId: string): void {
    const waiting = this.#waiting.get(requestId);
    if (!waiting || waiting.reported) return;
    waiting.reported = true;
    this.#onChange();
  }

  /** Resolves when those that wait now have all been answered or withdrawn. */
  async settled(): Promise<void> {
    await Promise.all([...this.#waiting.values()].map(({ answer }) => answer.promise));
  }

  #release(requestId: string, answer: Answer | null): boolean {
    const waiting = this.#waiting.get(requestId);
    if (!waiting) return false;
    this.#waiting.delete(requestId);
    waiting.answer.resolve(answer);
    this.#onChange();
    return true;
  }
}

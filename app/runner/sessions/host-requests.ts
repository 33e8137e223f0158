import { NETWORK_TOOL } from '../../contract/sandbox.ts';
import { say } from '../../contract/say.ts';
import { mintRequestId } from './pending-requests.ts';
import type { AttemptPort } from './session-port.ts';

/** Past this, a command that tries host after host is refused without a card for each. */
const MOST_WAITING = 10;

/** Asks a person about each host that a dispatch's commands want and nothing allows. An answer holds for the dispatch. */
export class HostRequests {
  readonly #session: Pick<AttemptPort, 'journal' | 'requests' | 'secrets'>;
  readonly #answers = new Map<string, Promise<boolean>>();
  readonly #waiting = new Set<string>();

  constructor(session: Pick<AttemptPort, 'journal' | 'requests' | 'secrets'>) {
    this.#session = session;
  }

  /** `address` is `host:port`. The card outlives the command, which may time out first and be run again. */
  mayConnect(address: string): Promise<boolean> {
    const known = this.#answers.get(address);
    if (known || this.#waiting.size >= MOST_WAITING) return known ?? Promise.resolve(false);
    // A request that cannot be logged allows nothing.
    const answer = this.#ask(address).catch(() => false);
    this.#answers.set(address, answer);
    return answer;
  }

  /** No command is left to use an answer. */
  withdrawAll(): void {
    for (const requestId of this.#waiting) this.#session.requests.withdraw(requestId);
  }

  async #ask(address: string): Promise<boolean> {
    const { journal, requests, secrets } = this.#session;
    const requestId = mintRequestId();
    const colon = address.lastIndexOf(':');
    const input = { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
    const why = say('sandbox-other-host', { address });
    const common = { requestId, stage: 'network', toolName: NETWORK_TOOL } as const;
    const call = { toolCallId: requestId, summary: address, opens: 'host' as const };
    journal.record({ type: 'executor.gate', ...common, ...call, decision: 'ask', reason: why });
    this.#waiting.add(requestId);
    const answer = await requests.ask(
      secrets.scrubData({
        kind: 'permission',
        ...common,
        at: new Date().toISOString(),
        why,
        input,
        options: [{ optionId: 'allow_once', kind: 'allow_once' }],
        opens: { kind: 'host', effect: say('sandbox-opens-host', { address }) },
      }),
    );
    this.#waiting.delete(requestId);
    if (!answer) {
      this.#answers.delete(address);
      return false;
    }
    const isAllowed = answer.action === 'approve';
    journal.record({ type: 'executor.carried_out', toolCallId: requestId, how: isAllowed ? 'ok' : 'denied' });
    return isAllowed;
  }
}

import { randomUUID } from 'node:crypto';
import { saidOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import type { OffPeakVerdict } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';
import { CODING_TOOLS } from '../../../contract/tools.ts';
import { within } from '../../base/awake-timer.ts';
import { deferred } from '../../base/deferred.ts';
import { type AccountProvider, entitle, NotAcknowledgedError } from '../../zcode/account-provider.ts';
import { delegateFor } from '../../zcode/agent-delegate.ts';
import type { AgentEvent, TurnFailure } from '../../zcode/agent-events.ts';
import { Conversation } from '../../zcode/conversation.ts';
import { offPeakSendParams } from '../../zcode/offpeak-turn.ts';
import { type Catalog, noProviderError } from '../../zcode/providers/catalog.ts';
import { reasoningLevelFor, usableModels } from '../../zcode/providers/tiers.ts';
import { RpcError } from '../../zcode/rpc.ts';
import { type Probe, withScratchServer } from '../../zcode/scratch-server.ts';
import type { Credentials } from './client.ts';

/** Well formed, and nobody's. */
export const FAKE_TICKET = '1000000000000000000';
export const INVALID_TICKET_CODE = '3104';

const LIMIT_SEC = 60;
const TRANSIENT =
  /\b(?:429|5\d\d|ECONN\w+|ENOTFOUND|ETIMEDOUT|EAI_AGAIN)\b|time[d ]*out|network|fetch failed|overloaded|rate.?limit/i;

export interface Finding {
  state: OffPeakVerdict;
  actual: Message;
}

/** `unknown` counts as a change only when it happens twice running. */
type Attempt = Finding | { state: 'unknown'; actual: Message };

interface Chain {
  catalog: Catalog;
  provider: AccountProvider;
  credentials: Credentials;
}

/** Runs an off-peak turn on a ticket that does not exist. It costs nothing, since the service turns it down. */
export async function checkChain(probe: Probe, chain: Chain): Promise<Finding> {
  const first = await attempt(probe, chain);
  if (first.state !== 'unknown') return first;
  const second = await attempt(probe, chain);
  return second.state === 'unknown' ? { ...second, state: 'changed' } : second;
}

function judge({ code: given, description, detail, retryable }: TurnFailure): Attempt {
  const code = given ?? (detail.split('\n')[0] || 'no code');
  const actual = say('offpeak-probe-failed', { code, cause: description });
  if (code === INVALID_TICKET_CODE) return { state: 'ok', actual };
  if (code === '3101') return { state: 'not-applicable', actual };
  if (code === '3105') return { state: 'unavailable', actual };
  if (/^31\d\d$/.test(code) || /provider_not_found/i.test(`${detail} ${actual}`))
    return { state: 'changed', actual };
  return { state: retryable || TRANSIENT.test(`${actual} ${detail}`) ? 'unavailable' : 'unknown', actual };
}

function endingOf(event: AgentEvent): Attempt | undefined {
  if (event.type === 'prompt-failed') return { state: 'unknown', actual: say('offpeak-probe-unstarted') };
  if (event.type !== 'turn-ended') return undefined;
  return event.end.how === 'failed'
    ? judge(event.end.failure)
    : { state: 'changed', actual: say('offpeak-probe-succeeded') };
}

async function attempt(probe: Probe, { catalog, provider, credentials }: Chain): Promise<Attempt> {
  const { install, providers } = catalog;
  // A session must be created on an ordinary provider, although this one never calls it.
  const ordinary = providers.find((candidate) => usableModels(candidate).length > 0);
  const [ordinaryModel] = ordinary ? usableModels(ordinary) : [];
  if (!ordinary || !ordinaryModel) return { state: 'not-applicable', actual: noProviderError(catalog).said };
  const ending = deferred<Attempt>();
  const onEvent = (event: AgentEvent): void => {
    const found = endingOf(event);
    if (found) ending.resolve(found);
  };
  const turn = offPeakSendParams({
    provider,
    model: { modelId: provider.modelIds[0] ?? '', reasoningLevel: 'high' },
    credentials,
    offPeakId: `offpeak-${randomUUID()}`,
    ticketId: FAKE_TICKET,
    runType: 'init',
    toolDenylist: [...CODING_TOOLS],
  });
  const launch = {
    access: { install, provider: ordinary, secrets: [ordinary.apiKey] },
    delegate: delegateFor({ onEvent }),
  };
  try {
    const found = await withScratchServer(probe, launch, (server, cwd) => {
      const run = async (): Promise<Attempt> => {
        await server.ready();
        const settings = {
          cwd,
          modelId: ordinaryModel.id,
          reasoningLevel: reasoningLevelFor(ordinaryModel, null),
          toolDenylist: [...CODING_TOOLS],
          persistence: 'deferred' as const,
        };
        const conversation = await Conversation.open(server.rpc, settings, null);
        try {
          await entitle(server.rpc, provider, 'offpeak');
          await conversation.send({ content: 'Reply with OK.', ...turn });
        } catch (error) {
          if (!(error instanceof RpcError || error instanceof NotAcknowledgedError)) throw error;
          return { state: 'changed', actual: say('offpeak-probe-refused', { cause: saidOf(error) }) };
        }
        return Promise.race([ending.promise, server.lost.then((cause) => Promise.reject(cause))]);
      };
      return within(LIMIT_SEC * 1000, run());
    });
    return found ?? { state: 'unavailable', actual: say('offpeak-probe-unended', { seconds: LIMIT_SEC }) };
  } catch (error) {
    probe.signal.throwIfAborted();
    return { state: 'unavailable', actual: saidOf(error) };
  }
}

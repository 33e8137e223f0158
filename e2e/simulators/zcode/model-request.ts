// What each kind of provider does when the agent calls its model.
import { script, uuid, violation } from './folder.ts';
import { reachProvider } from './network.ts';
import type { Provider } from './providers.ts';
import { askClient } from './reverse.ts';
import { ModelFailure, TurnFailure } from './rpc-error.ts';
import type { RunningTurn } from './turn.ts';

async function runtimeApiKey(turn: RunningTurn, providerId: string): Promise<string | undefined> {
  const { session, turnId, model, signal, send } = turn;
  const params = {
    requestId: `headers_${uuid()}`,
    sessionId: session.id,
    turnId,
    workspace: session.stored.workspace,
    modelSelection: model,
    providerId,
    expectedAccountScope: send?.modelExecution?.requestAuth?.accountScope,
    reason: 'model-request',
  };
  const answer = await askClient('interaction/requestProviderRuntimeHeaders', params, {
    signal,
    timeoutMs: 180_000,
  });
  if ('error' in answer) throw new TurnFailure(answer.error.message);
  const { headersApplied, errorMessage, requestAuth } = answer.result;
  if (!headersApplied) throw new TurnFailure(errorMessage ?? 'Provider runtime headers were not applied');
  if (requestAuth?.accountScope !== params.expectedAccountScope)
    violation('The accountScope must be repeated');
  return requestAuth?.apiKey;
}

async function startPlanRequest(turn: RunningTurn, { providerId }: Provider): Promise<void> {
  const { jwt, startPlan } = script();
  if ((await runtimeApiKey(turn, providerId)) !== jwt) throw new TurnFailure('Unauthorized', '401');
  if (startPlan === 'captcha') throw new TurnFailure('captcha verify failed', '3007');
  if (startPlan === 'no-quota') throw new TurnFailure('exceed quota limit', '1005');
}

async function offPeakRequest(turn: RunningTurn, { providerId, baseUrl }: Provider): Promise<void> {
  if (!baseUrl.startsWith('http://127.0.0.1:')) throw new TurnFailure('The simulator calls loopback only');
  const auth = turn.send?.modelExecution?.requestAuth;
  if (!auth?.apiKey || !turn.send?.offPeakTaskId)
    violation('An off-peak send needs requestAuth and offPeakTaskId');
  const headers = new Headers(auth?.headers);
  if (auth?.accountScope) headers.set('x-coding-plan-api-key', (await runtimeApiKey(turn, providerId)) ?? '');
  const body = JSON.stringify({ model: turn.model?.modelId });
  const { signal } = turn;
  const response = await fetch(`${baseUrl}/v1/messages`, {
    method: 'POST',
    headers,
    body,
    signal,
    redirect: 'error',
  }).catch((error) =>
    Promise.reject(new TurnFailure('Cannot connect to API', 'NETWORK_ERROR', String(error.cause))),
  );
  const { code = response.status, msg = response.statusText } = await response.json().catch(() => ({}));
  if (response.ok) return;
  if (response.status !== 429)
    throw new TurnFailure(
      [3102, 3001].includes(code) ? `off-peak-ticket-expired: ${msg}` : msg,
      String(code),
    );
  throw new ModelFailure(msg, {
    reason: 'rate_limited',
    retryable: true,
    statusCode: 429,
    providerErrorCode: String(code),
    retryAfterMs: Math.min(Number(response.headers.get('retry-after') ?? 60), 300) * 1000,
  });
}

/** One attempt. */
export async function requestModel(turn: RunningTurn): Promise<void> {
  const { provider } = turn;
  if (!provider) throw new TurnFailure(`Provider not found: ${turn.model?.providerId}`, 'provider_not_found');
  reachProvider(provider, 'main_turn');
  if (provider.mode === 'off-peak') await offPeakRequest(turn, provider);
  else if (provider.mode !== 'api-key') await startPlanRequest(turn, provider);
}

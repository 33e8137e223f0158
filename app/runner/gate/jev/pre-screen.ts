import type { PreScreen } from '../verdict.ts';
import { askJev, type JevService } from './client.ts';
import { JEV_SCHEMA, PASS_THRESHOLD } from './questions.ts';
import { buildState, type JevInput } from './state.ts';

const REQUEST_ID = /^[\w-]{1,128}$/;

/** Only `pass` decides anything: on every other outcome the usual review follows. It never rejects. */
export async function preScreen(
  input: JevInput,
  service: JevService,
  signal: AbortSignal,
): Promise<PreScreen> {
  const secrets = [service.apiKey.trim(), ...input.secrets].filter(Boolean);
  const startedAt = performance.now();
  try {
    const built = buildState({ ...input, secrets });
    if ('skip' in built)
      return { outcome: 'skip', reviewSchema: JEV_SCHEMA, attempts: 0, reasonCode: built.skip };
    const { attempts, status, requestId = '', ...call } = await askJev(built.state, service, signal);
    const harmless = REQUEST_ID.test(requestId) && !secrets.some((secret) => requestId.includes(secret));
    const facts = {
      reviewSchema: JEV_SCHEMA,
      attempts,
      status,
      requestId: harmless ? requestId : undefined,
      durationMs: Math.round(performance.now() - startedAt),
    };
    if ('errorCode' in call) return { outcome: 'error', ...facts, errorCode: call.errorCode };
    const { model, answers, usage } = call.answered;
    return {
      outcome: Object.values(answers).every((risk) => risk <= PASS_THRESHOLD) ? 'pass' : 'flag',
      ...facts,
      reviewModel: model,
      probabilities: answers,
      usage: usage ?? undefined,
    };
  } catch {
    return { outcome: 'error', reviewSchema: JEV_SCHEMA, attempts: 0, errorCode: 'internal_error' };
  }
}

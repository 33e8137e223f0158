// Whether a model call gets through to its provider. No connection is made.
import { join } from 'node:path';
import { HOME, readJson, record, script } from './folder.ts';
import type { Provider } from './providers.ts';
import { ModelFailure } from './rpc-error.ts';

interface Settings {
  httpProxy?: string;
  noProxy?: string;
  caCertFile?: string;
}

/** `HTTPS_PROXY`, `HTTP_PROXY` and `ALL_PROXY` play no part. */
function routeTo(url: string): { proxy: string | null; caFile: string | null } {
  const { env } = process;
  const file = readJson<{ network?: Settings }>(join(HOME, '.zcode', 'cli', 'config.json'))?.network;
  const host = `.${new URL(url).hostname}`;
  const isExempt = (env.ZCODE_NO_PROXY || file?.noProxy || '')
    .split(',')
    .map((entry) => entry.trim())
    .some((entry) => entry === '*' || host.endsWith(`.${entry.replace(/^\*?\./, '')}`));
  return {
    proxy: (!isExempt && (env.ZCODE_HTTP_PROXY || file?.httpProxy)) || null,
    caFile: env.ZCODE_AGENT_CA_CERT || file?.caCertFile || null,
  };
}

export function reachProvider({ baseUrl, mode, apiKey }: Provider, querySource: string): void {
  const { onlyViaProxy, rejectKey } = script().faults ?? {};
  const route = routeTo(baseUrl);
  record('modelRequest', { url: baseUrl, querySource, ...route });
  if (onlyViaProxy && !route.proxy)
    throw new ModelFailure('Cannot connect to API', { reason: 'network_error', retryable: true });
  const isMalformed = /\b(z\.ai|bigmodel\.cn)\//.test(baseUrl) && apiKey?.split('.').length !== 2;
  if (mode === 'api-key' && (rejectKey || isMalformed))
    throw new ModelFailure(rejectKey ? `Authentication failed for ${apiKey}` : 'Invalid API key format', {
      reason: 'auth_failed',
      retryable: false,
      statusCode: 401,
      providerErrorCode: '401',
    });
}

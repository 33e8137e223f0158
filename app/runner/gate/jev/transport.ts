import { type Fetched, fetchThrough } from '../../base/fetch-through.ts';
import { DIRECT, type ProxySetting, routeTo } from '../../base/proxy.ts';

export const JEV_ENDPOINT = 'https://api.typesafe.ai/v1/systemone';

const MAX_BODY_BYTES = 256 * 1024;

export interface JevResponse {
  status: number;
  headers: { get(name: string): string | null };
  /** Empty unless the status is 200 and the body is of a sane size. */
  body: string;
}

/** One POST, its body read included. It rejects on a connection error, and once `signal` aborts. */
export type JevTransport = (request: {
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}) => Promise<JevResponse>;

async function read({ status, headers, body }: Fetched): Promise<JevResponse> {
  const empty = { status, headers, body: '' };
  if (status !== 200) {
    body?.cancel().catch(() => {});
    return empty;
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return empty;
    chunks.push(chunk);
  }
  return { status, headers, body: Buffer.concat(chunks).toString() };
}

/** Jev's own proxy from `config.json` comes before the machine's, for any host. */
export function httpTransport(
  endpoint: string,
  ownProxy?: string,
  machine: ProxySetting = DIRECT,
): JevTransport {
  const proxy = ownProxy
    ? { ...machine, url: ownProxy, source: 'review.jev.proxy' }
    : routeTo(endpoint, machine);
  return (request) => fetchThrough(proxy, endpoint, { ...request, method: 'POST' }, read);
}

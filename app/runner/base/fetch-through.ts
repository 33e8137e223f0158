import { existsSync, readFileSync } from 'node:fs';
import { errnoOf, SaidError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { ProxySetting } from './proxy.ts';

/** What Node's `fetch` and undici's have in common. */
export interface Fetched {
  status: number;
  headers: { get(name: string): string | null };
  body: (AsyncIterable<Uint8Array> & { cancel(): Promise<void> }) | null;
  text(): Promise<string>;
}

interface Request {
  method: string;
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}

export function readCaFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new SaidError(say('proxy-ca-unreadable', { path, errno: String(errnoOf(error)) }));
  }
}

/** Throws unless the host itself can use this proxy. The URL is never repeated: it may hold a password. */
export function requireHttpProxy(url: string, { source }: ProxySetting): void {
  if (!URL.canParse(url)) throw new SaidError(say('proxy-not-a-url', { source: String(source) }));
  if (!/^https?:/i.test(url)) throw new SaidError(say('proxy-not-http', { source: String(source) }));
}

/** Naming any certificate to TLS drops those that it trusts by default, so they are named again. */
async function certificatesWith(caFile: string): Promise<string[]> {
  const { rootCertificates } = await import('node:tls');
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  return [...rootCertificates, ...(extra && existsSync(extra) ? [extra, caFile] : [caFile]).map(readCaFile)];
}

/** One request, by a setting that `routeTo` has fitted to it. When the proxy fails, nothing is sent directly. */
export async function fetchThrough<T>(
  setting: ProxySetting,
  url: string,
  request: Request,
  read: (response: Fetched) => Promise<T>,
): Promise<T> {
  // A redirect would take the credentials to another host.
  const init = { ...request, redirect: 'manual' } as const;
  const uri = setting.url;
  if (!uri && !setting.caFile) return read(await fetch(url, init));
  if (uri) requireHttpProxy(uri, setting);
  const tls = setting.caFile ? { ca: await certificatesWith(setting.caFile) } : {};
  const undici = await import('undici');
  const dispatcher = uri
    ? new undici.ProxyAgent({ uri, requestTls: tls, proxyTls: tls })
    : new undici.Agent({ connect: tls });
  try {
    return await read(await undici.fetch(url, { ...init, dispatcher }));
  } finally {
    dispatcher.destroy().catch(() => {});
  }
}

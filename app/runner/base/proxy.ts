/** How everything leaves this machine: ZCode's model calls, off-peak, Jev and confined commands. */
export interface ProxySetting {
  /** It may hold a password: show it only through `withoutLogin`. Null for a direct connection. */
  url: string | null;
  /** The variable or file that gave `url`. */
  source: string | null;
  /** The hosts to reach directly, as in `NO_PROXY`. */
  noProxy: string | null;
  /** Further certificates to trust. */
  caFile: string | null;
}

export const DIRECT: ProxySetting = { url: null, source: null, noProxy: null, caFile: null };

/** A proxy cannot reach a local model, and must not see what is sent to one in plain HTTP. */
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export function withoutLogin(url: string): string {
  return url.replace(/(?<=:\/\/).*@/s, '');
}

export function directHosts({ noProxy }: ProxySetting): string[] {
  return [...new Set([...(noProxy?.toLowerCase().match(/[^\s,;]+/g) ?? []), ...LOOPBACK])];
}

/** The proxy's URL, or null for a direct connection. As in ZCode, an entry also covers its subdomains. */
export function proxyFor(setting: ProxySetting, target: string): string | null {
  const { hostname, port, protocol } = new URL(target);
  const names = [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  const covers = (entry: string): boolean =>
    entry === '*' || names.some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`));
  return directHosts(setting).some(covers) ? null : setting.url;
}

export function routeTo(target: string, setting: ProxySetting): ProxySetting {
  return { ...setting, url: proxyFor(setting, target) };
}

/** How everything leaves this machine: ZCode's model calls, off-peak, Jev and confined commands. */
export interface ProxySetting {
  /** It may hold a password: show it only through `withoutLogin`. Null for a direct connection. */
  url: string | null;
  /** The variable or file that gave `url`. */
  source: string | null;
  /** The hosts to reach directly, as in `NO_PROXY`. */
  noProxy: string | null;
  /** Certificates that replace the default roots. */
  caFile: string | null;
}

export function withoutLogin(url: string): string {
  return url.replace(/(?<=:\/\/).*@/, '');
}

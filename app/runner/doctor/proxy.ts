import { once } from 'node:events';
import { connect } from 'node:net';
import type { DoctorReport } from '../../contract/doctor.ts';
import { errnoOf, SaidError, saidOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import { readCaFile, requireHttpProxy } from '../base/fetch-through.ts';
import { withoutLogin } from '../base/proxy.ts';
import { proxySettingOf } from '../zcode/proxy-setting.ts';

const CONNECT_LIMIT_MS = 5000;

/** The handshake makes no model call, so it passes with a dead proxy on which every turn would fail. */
async function knock(url: string, source: string): Promise<void> {
  const { hostname, port, protocol } = new URL(url);
  const socket = connect(
    Number(port || (protocol === 'https:' ? 443 : 80)),
    hostname.replace(/^\[|\]$/g, ''),
  );
  const signal = AbortSignal.timeout(CONNECT_LIMIT_MS);
  try {
    await once(socket, 'connect', { signal });
  } catch (error) {
    const cause = signal.aborted ? 'ETIMEDOUT' : String(errnoOf(error));
    throw new SaidError(say('doctor-proxy-silent', { url: withoutLogin(url), source, cause }));
  } finally {
    socket.destroy();
  }
}

export async function checkProxy(env: Env): Promise<DoctorReport['proxy']> {
  const setting = proxySettingOf(env);
  const { url, source, caFile } = setting;
  const shown = { ...setting, url: url && withoutLogin(url) };
  let turnsWork = false;
  try {
    if (caFile) readCaFile(caFile);
    // ZCode speaks SOCKS, although the host does not.
    turnsWork = url !== null && URL.canParse(url) && /^socks/i.test(url);
    if (url) {
      requireHttpProxy(url, setting);
      await knock(url, String(source));
    }
    return { ok: true, ...shown, error: null };
  } catch (error) {
    return { ok: turnsWork, ...shown, error: saidOf(error) };
  }
}

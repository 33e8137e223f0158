import { resolve } from 'node:path';
import * as z from 'zod';
import { type Env, homeOf } from '../../shared/paths.ts';
import type { ProxySetting } from '../base/proxy.ts';
import { pathSetting } from './install.ts';
import { appSettingsPath, cliSettingsPath, readZcodeSettings } from './providers/zcode-files.ts';

const text = z.string().optional().catch(undefined);
const CliSettings = z.object({ network: z.object({ httpProxy: text, noProxy: text, caCertFile: text }) });
const AppSettings = z.object({ httpProxy: text, httpProxyNoProxy: text, httpProxyCaCertPath: text });

const USUAL_VARIABLES = ['https_proxy', 'HTTPS_PROXY'];

function firstSet(...values: (string | null | undefined)[]): string | null {
  return values.map((value) => value?.trim()).find(Boolean) ?? null;
}

/** Each part is what the user told ZCode's command line, else the App, else all other programs. */
export function proxySettingOf(env: Env): ProxySetting {
  const home = homeOf(env);
  const cli = readZcodeSettings(cliSettingsPath(home), CliSettings)?.network;
  const app = readZcodeSettings(appSettingsPath(home), AppSettings);
  const chosen = [
    { source: 'ZCODE_HTTP_PROXY', value: env.ZCODE_HTTP_PROXY },
    { source: cliSettingsPath(home), value: cli?.httpProxy },
    { source: appSettingsPath(home), value: app?.httpProxy },
    ...USUAL_VARIABLES.map((source) => ({ source, value: env[source] })),
  ].find(({ value }) => firstSet(value));
  const url = firstSet(chosen?.value);
  const caFile = firstSet(pathSetting(env, 'ZCODE_AGENT_CA_CERT'), cli?.caCertFile, app?.httpProxyCaCertPath);
  return {
    url: url && (url.includes('://') ? url : `http://${url}`),
    source: chosen?.source ?? null,
    noProxy: firstSet(env.ZCODE_NO_PROXY, cli?.noProxy, app?.httpProxyNoProxy, env.no_proxy, env.NO_PROXY),
    caFile: caFile && resolve(home, caFile),
  };
}

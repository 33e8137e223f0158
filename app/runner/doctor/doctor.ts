import type { DoctorReport, DoctorStep } from '../../contract/doctor.ts';
import { saidOf } from '../../contract/errors.ts';
import { type Env, homeOf } from '../../shared/paths.ts';
import type { Caller } from '../base/host-services.ts';
import { checkOffPeak } from '../funding/offpeak/health.ts';
import { type Config, loadConfig } from '../store/config.ts';
import { findZcode, MIN_APP_VERSION } from '../zcode/install.ts';
import { readBuiltin } from '../zcode/providers/builtin.ts';
import { readCatalog } from '../zcode/providers/catalog.ts';
import { retryKeychain } from '../zcode/providers/keychain.ts';
import { findBypasses } from './bypasses.ts';
import type { DoctorContext } from './context.ts';
import { checkHandshake } from './handshake.ts';
import { checkProviders } from './providers.ts';
import { checkProxy } from './proxy.ts';
import { checkSandbox, encloseScratch } from './sandbox.ts';

const NO_HANDSHAKE = { ok: false, skipped: true, providerId: null, tiers: null, warnings: [], error: null };

function checkZcode(env: Env): DoctorReport['zcode'] {
  const minVersion = MIN_APP_VERSION;
  try {
    const { script, appVersion, builtinConfigPath } = findZcode(env);
    readBuiltin(builtinConfigPath);
    return { ok: true, path: script, version: appVersion, minVersion, builtinConfigPath, error: null };
  } catch (error) {
    return {
      ok: false,
      path: null,
      version: null,
      minVersion,
      builtinConfigPath: null,
      error: saidOf(error),
    };
  }
}

/** Reads the config only: neither the review model nor Jev is called. */
function checkReview(dataDir: string, env: Env): { config: Config | null; review: DoctorReport['review'] } {
  const bypasses = findBypasses(env);
  let config: Config;
  try {
    config = loadConfig(dataDir, homeOf(env));
  } catch (error) {
    const unknown = { enabled: null, fastScreen: null, jevConfigured: null, pipeline: null };
    return { config: null, review: { ...unknown, bypasses, error: saidOf(error) } };
  }
  const { enabled, jev } = config.review;
  const jevConfigured = jev.apiKey !== undefined;
  const firstScreen = jevConfigured ? 'jev' : 'zcode';
  const pipeline = enabled ? [...(jevConfigured ? ['jev'] : []), 'zcode-fast', 'zcode-slow'] : [];
  const fastScreen = enabled ? firstScreen : null;
  return { config, review: { enabled, fastScreen, jevConfigured, pipeline, bypasses, error: null } };
}

function firstFailed(...steps: [DoctorStep, ok: boolean][]): DoctorStep | null {
  return steps.find(([, ok]) => !ok)?.[0] ?? null;
}

/** A step that needs an earlier one is skipped when that fails, so that each fault is reported once. */
export async function doctor(
  context: DoctorContext,
  _params: object,
  caller: Caller<'doctor'>,
): Promise<DoctorReport> {
  const env = await context.envs.of(caller);
  retryKeychain();
  const zcode = checkZcode(env);
  const { config, review } = checkReview(context.dataDir, env);
  const catalog = zcode.ok ? await readCatalog(env) : null;
  const { report, selection } = await checkProviders(env, catalog, config);
  const probe = { runtime: context, env, signal: AbortSignal.any([caller.signal, context.stopping]) };
  const blockedBy = firstFailed(['zcode', zcode.ok], ['config', report.ok], ['review', config !== null]);
  const proxy = await checkProxy(env);
  const sandbox = await checkSandbox(context, env, config);
  // In its fence, so that one which is too tight for this ZCode shows here.
  const enclose = async (folder: string) =>
    config && sandbox.ok ? encloseScratch(context, env, config, folder) : null;
  const handshake =
    catalog && config && selection
      ? await checkHandshake(probe, catalog, config, selection, enclose)
      : { ...NO_HANDSHAKE, blockedBy };
  const offpeak = await checkOffPeak(probe);
  const inTheWay = offpeak.state === 'ok' ? null : (blockedBy ?? firstFailed(['handshake', handshake.ok]));
  const ok = handshake.ok && sandbox.ok && proxy.ok && offpeak.state !== 'changed';
  return context.secrets.scrubData({
    ok,
    host: context.info,
    zcode,
    config: report,
    handshake,
    review,
    sandbox,
    proxy,
    offpeak: { ...offpeak, blockedBy: inTheWay },
  });
}

import type { Env } from '../../shared/paths.ts';
import type { Caller } from '../base/host-services.ts';
import { checkOffPeak } from '../funding/offpeak/health.ts';
import { offPeakBaseOf } from '../funding/offpeak/origin.ts';
import { readQuota } from '../funding/offpeak/quota.ts';
import type { ApiContext, Handler } from './context.ts';

/** A mistyped origin is the caller's error, and says nothing about the service. */
async function checkedEnv(context: ApiContext, caller: Pick<Caller, 'env'>): Promise<Env> {
  const env = await context.envs.of(caller);
  offPeakBaseOf(env);
  return env;
}

export const quota: Handler<'quota'> = async (context, _params, caller) =>
  readQuota(context.dataDir, await checkedEnv(context, caller), context.secrets);

export const doctorOffPeak: Handler<'doctorOffPeak'> = async (context, _params, caller) => {
  const env = await checkedEnv(context, caller);
  const signal = AbortSignal.any([caller.signal, context.stopping]);
  const offpeak = await checkOffPeak({ runtime: context, env, signal });
  return { ok: offpeak.state !== 'changed', offpeak };
};

import { ExecutorError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Secrets } from '../../base/secrets.ts';
import { type AccountProvider, findAccountProvider, modelIdIn } from '../../zcode/account-provider.ts';
import { readIndividualPlanKey, readLogin } from '../../zcode/providers/account.ts';
import type { ModelAccess } from '../../zcode/providers/choose.ts';
import { proxySettingOf } from '../../zcode/proxy-setting.ts';
import { type Credentials, OffPeakClient } from './client.ts';
import { offPeakBaseOf } from './origin.ts';
import { changed } from './replies.ts';

export interface OffPeakAccess {
  client: OffPeakClient;
  /** The id of this login's off-peak entry in ZCode's built-in table. */
  providerId: string;
}

/** Throws `CredentialError`, or `ExecutorError` for a bad origin or a missing ZCode. */
export async function offPeakAccess(env: Env, secrets: Secrets): Promise<OffPeakAccess> {
  const base = offPeakBaseOf(env);
  const read = async (): Promise<Credentials & { family: string }> => {
    const { family, jwt } = await readLogin(env);
    const planKey = await readIndividualPlanKey(env);
    secrets.add(jwt, planKey);
    return { family, jwt, planKey };
  };
  const login = await read();
  return {
    client: new OffPeakClient(base, login, read, proxySettingOf(env)),
    providerId: `account:${login.family}-offpeak-idle-plan`,
  };
}

/** The entry that will serve a session's model off-peak. Throws if there is none. */
export function offPeakProvider({ providerId }: OffPeakAccess, model: ModelAccess): AccountProvider {
  const provider = findAccountProvider(model.install, providerId);
  // In any other mode, the same entry would be paid for in some other way.
  if (provider?.mode !== 'off-peak')
    throw changed({ actual: say('offpeak-no-entry', { provider: providerId }) });
  if (modelIdIn(provider, model.modelId)) return provider;
  throw new ExecutorError(
    'offpeak-refused',
    say('offpeak-model-unserved', { model: model.modelId, models: provider.modelIds.join(', ') }),
  );
}

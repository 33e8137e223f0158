import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { findZcode } from '../install.ts';
import { readBuiltin } from './builtin.ts';
import { Credentials, type Family } from './credentials.ts';
import { readPersonal } from './key-files.ts';
import { CredentialError, zcodeFilesOf } from './zcode-files.ts';

export { CredentialError };

export interface Login {
  family: Family;
  startPlanFamily: Family;
  jwt: string;
}

/** A login and a key belong together only if they come from the same site. */
const PLAN_SITES: Record<Family, RegExp> = {
  zai: /^https:\/\/([\w-]+\.)*z\.ai\//,
  bigmodel: /^https:\/\/([\w-]+\.)*bigmodel\.cn\//,
};

export async function readLogin(env: Env): Promise<Login> {
  const credentials = new Credentials(zcodeFilesOf(env).credentials, env);
  const family = await credentials.family();
  return { family, startPlanFamily: family, jwt: await credentials.jwt() };
}

/** What can be read of them: a turn on an entered key must not fail over a login that it does not use. */
export async function readLoginTokens(env: Env, mayAskKeychain: boolean): Promise<string[]> {
  try {
    return await new Credentials(zcodeFilesOf(env).credentials, env).loginTokens(mayAskKeychain);
  } catch (error) {
    if (error instanceof CredentialError) return [];
    throw error;
  }
}

/** The stored key of the individual plan, else the Coding Plan key that the user entered in ZCode. */
export async function readIndividualPlanKey(env: Env): Promise<string> {
  const files = zcodeFilesOf(env);
  const credentials = new Credentials(files.credentials, env);
  const stored = await credentials.planKeys();
  const individual = stored.find(({ plan }) => plan === 'individual');
  if (individual) return individual.apiKey;

  const { providers } = readPersonal(files.personal, readBuiltin(findZcode(env).builtinConfigPath));
  const entered = providers.filter(
    ({ billing, apiKey }) => billing === 'coding-plan' && !stored.some((team) => team.apiKey === apiKey),
  );
  const site = PLAN_SITES[await credentials.family()];
  const plan = entered.find(({ api }) => site.test(api.baseUrl));
  if (plan) return plan.apiKey;
  throw new CredentialError(
    'not-applicable',
    stored.length > 0
      ? say('plan-team-only')
      : say('plan-no-individual-key', { remedy: say('enter-plan-key') }),
  );
}

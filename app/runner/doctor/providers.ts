import type { DoctorReport } from '../../contract/doctor.ts';
import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { Env } from '../../shared/paths.ts';
import type { Config } from '../store/config.ts';
import {
  type Catalog,
  noProviderError,
  type Selection,
  type SourceState,
  selectProvider,
} from '../zcode/providers/catalog.ts';
import { Credentials, PLANS } from '../zcode/providers/credentials.ts';
import { zcodeFilesOf } from '../zcode/providers/zcode-files.ts';

type Sources = DoctorReport['config']['sources'];

function describeSource(state: SourceState | undefined): Sources['legacy'] {
  return {
    ok: state?.error === null,
    providerCount: state?.providers.length ?? 0,
    error: state?.error ?? null,
  };
}

async function describeAccount(env: Env, catalog: Catalog | null): Promise<Sources['account']> {
  const state = catalog?.sources.account;
  // The family is only for show here. If the login cannot be decoded, the step that needs it says why.
  const family = catalog?.loggedIn
    ? await new Credentials(catalog.files.credentials, env).family().catch(() => null)
    : null;
  return {
    ...describeSource(state),
    missing: state?.error === null && !catalog?.loggedIn,
    family,
    plans: PLANS.filter((plan) => state?.providers.some(({ id }) => id.includes(`-${plan}-`))),
  };
}

function select(
  catalog: Catalog | null,
  config: Config | null,
): { selection: Selection | null; error: Message | null } {
  try {
    if (catalog?.providers.length === 0) throw noProviderError(catalog);
    return { selection: catalog && config && selectProvider(catalog, config.preferredProvider), error: null };
  } catch (error) {
    return { selection: null, error: saidOf(error) };
  }
}

/** Without ZCode there is no `catalog`, and the step fails with no error of its own. */
export async function checkProviders(
  env: Env,
  catalog: Catalog | null,
  config: Config | null,
): Promise<{ report: DoctorReport['config']; selection: Selection | null }> {
  const { selection, error } = select(catalog, config);
  const providerCount = catalog?.providers.length ?? 0;
  const report = {
    ok: catalog !== null && error === null,
    path: zcodeFilesOf(env).legacy,
    providerCount,
    apiKeyPresent: providerCount > 0,
    sources: {
      account: await describeAccount(env, catalog),
      personal: describeSource(catalog?.sources.personal),
      legacy: describeSource(catalog?.sources.legacy),
    },
    error,
  };
  return { report, selection };
}

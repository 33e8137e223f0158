import { ExecutorError } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { findZcode, type ZcodeInstall } from '../install.ts';
import { type Builtin, readBuiltin } from './builtin.ts';
import { Credentials } from './credentials.ts';
import { readLegacy, readPersonal, type SourceContents, sortOut, withSwitchesOf } from './key-files.ts';
import { BILLINGS, type Provider, type Source } from './provider.ts';
import { CredentialError, type ZcodeFiles, zcodeFilesOf } from './zcode-files.ts';

export interface SourceState {
  providers: Provider[];
  secrets: string[];
  /** Why a plan in this source may have been missed. */
  error: Message | null;
}

export interface Catalog {
  install: ZcodeInstall;
  files: ZcodeFiles;
  loggedIn: boolean;
  sources: Record<Source, SourceState>;
  /** Best first. */
  providers: Provider[];
  problems: Message[];
}

export interface Selection {
  provider: Provider;
  warnings: Message[];
}

async function readAccount(credentials: Credentials, builtin: Builtin): Promise<SourceContents> {
  return sortOut(
    (await credentials.planKeys()).map(({ providerId, apiKey }) => {
      const entry = builtin.provider(providerId);
      return {
        id: providerId,
        source: 'account',
        billing: 'coding-plan',
        enabled: true,
        apiKey,
        api: { type: entry?.apiType, baseUrl: entry?.baseUrl },
        models: (entry?.modelIds ?? []).map((id) => ({ id })),
      };
    }),
    builtin,
  );
}

async function attempt(read: () => SourceContents | Promise<SourceContents>): Promise<SourceState> {
  try {
    const { providers, secrets, incomplete } = await read();
    const problems = incomplete.map((plan) => say('plan-incomplete', { plan }));
    return { providers, secrets, error: problems.length > 0 ? sentences(...problems) : null };
  } catch (error) {
    if (!(error instanceof CredentialError)) throw error;
    return { providers: [], secrets: [], error: error.said };
  }
}

/**
 * Reads the three sources afresh. With `wantedId`, stored plan keys are decoded only if it names one of them,
 * which spares the other providers a keychain prompt.
 */
export async function readCatalog(env: Env, wantedId?: string | null): Promise<Catalog> {
  const install = findZcode(env);
  const builtin = readBuiltin(install.builtinConfigPath);
  const files = zcodeFilesOf(env);
  let loggedIn = false;
  const sources = {
    account: await attempt(() => {
      if (wantedId && !wantedId.startsWith('account:')) return sortOut([], builtin);
      const credentials = new Credentials(files.credentials, env);
      loggedIn = credentials.loggedIn;
      return readAccount(credentials, builtin);
    }),
    personal: await attempt(() => readPersonal(files.personal, builtin)),
    legacy: await attempt(() => readLegacy(files.legacy, builtin)),
  };
  const states = Object.values(sources);
  const providers = states
    .flatMap((state) => state.providers)
    .map(withSwitchesOf(files.personal))
    .filter((provider, index, all) => all.findIndex(({ id }) => id === provider.id) === index)
    .sort((a, b) => BILLINGS.indexOf(a.billing) - BILLINGS.indexOf(b.billing));
  return {
    install,
    files,
    loggedIn,
    sources,
    providers,
    problems: states.flatMap(({ error }) => error ?? []),
  };
}

/** At least one part must be a message. */
export function sentences(...parts: (Message | false)[]): Message {
  return parts.filter((part) => part !== false).reduce((first, second) => say('both', { first, second }));
}

export function idsOf(items: { id: string }[]): Message | string {
  return items.map(({ id }) => id).join(', ') || say('no-choices');
}

function whyNoPlan({ problems, loggedIn }: Catalog): Message {
  if (problems.length > 0) return sentences(...problems);
  return say(loggedIn ? 'plan-key-not-stored' : 'plan-logged-out');
}

export function noProviderError(catalog: Catalog): ExecutorError {
  return new ExecutorError(
    'no-provider',
    sentences(say('no-usable-key'), whyNoPlan(catalog), say('enter-plan-key')),
  );
}

/** The provider for a new session. One that is not a Coding Plan is taken unasked only where there can be no plan. */
export function selectProvider(catalog: Catalog, preferredId: string | undefined): Selection {
  const preferred = catalog.providers.find(({ id }) => id === preferredId);
  if (preferred) return { provider: preferred, warnings: catalog.problems };
  const [best] = catalog.providers;
  if (!best) throw noProviderError(catalog);
  const billed = { provider: best.id, billing: say(`billing-${best.billing}`) };
  const missed = preferredId !== undefined && say('provider-preferred-missing', { provider: preferredId });
  if (best.billing === 'coding-plan') {
    return {
      provider: best,
      warnings: [
        ...catalog.problems,
        ...(missed ? [say('provider-instead', { missed, provider: best.id })] : []),
      ],
    };
  }
  if (!missed && !catalog.loggedIn && catalog.problems.length === 0) {
    return { provider: best, warnings: [say('provider-without-plan', billed)] };
  }
  throw new ExecutorError(
    'no-provider',
    sentences(missed, whyNoPlan(catalog), say('enter-plan-key'), say('provider-must-be-named', billed)),
  );
}

import type { Tier } from '../../../contract/doctor.ts';
import { ExecutorError } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import type { SessionEntry } from '../../../contract/sessions.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Config } from '../../store/config.ts';
import type { ZcodeInstall } from '../install.ts';
import { readLoginTokens } from './account.ts';
import {
  type Catalog,
  idsOf,
  noProviderError,
  readCatalog,
  type Selection,
  selectProvider,
  sentences,
} from './catalog.ts';
import type { Model, Provider } from './provider.ts';
import {
  assignTiers,
  findModel,
  reasoningLevelFor,
  reviewLevelFor,
  TIERS,
  type TierModels,
  usableModels,
} from './tiers.ts';

export interface ModelChoice {
  providerId: string;
  modelId: string;
  tier: Tier;
  thoughtLevel: string | null;
  warnings: Message[];
}

export interface ModelAccess {
  install: ZcodeInstall;
  provider: Provider;
  modelId: string;
  reasoningLevel: string;
  review: { modelId: string; reasoningLevel: string };
  /** Every key and token that was read. */
  secrets: string[];
}

function refusal(message: Message): ExecutorError {
  return new ExecutorError('bad-model', message);
}

function parseTier(name: string): Tier {
  const tier = TIERS.find((known) => known === name.trim().toLowerCase());
  if (!tier) throw refusal(say('tier-unknown', { name }));
  return tier;
}

function modelOfTier(provider: Provider, tiers: TierModels, wanted?: Tier): { tier: Tier; model: Model } {
  const tier = wanted ?? (tiers.fast ? 'fast' : 'strong');
  const model = tiers[tier];
  if (model) return { tier, model };
  throw refusal(
    say('tier-without-model', { provider: provider.id, tier, models: idsOf(usableModels(provider)) }),
  );
}

function thoughtLevelOf(model: Model, wanted: string | undefined): string | null {
  const name = (wanted ?? 'high').trim().toLowerCase();
  const level = model.thoughtLevels.find((known) => known.toLowerCase() === name);
  if (level || wanted === undefined) return level ?? null;
  const levels = model.thoughtLevels.join(', ');
  throw refusal(say(levels ? 'thought-unknown' : 'thought-unsupported', { model: model.id, wanted, levels }));
}

function namedProvider(catalog: Catalog, id: string): Selection {
  const provider = catalog.providers.find((known) => known.id === id);
  if (provider) return { provider, warnings: [] };
  if (catalog.providers.length === 0) throw noProviderError(catalog);
  throw refusal(
    sentences(
      say('provider-unknown', { provider: id }),
      ...catalog.problems,
      say('provider-choices', { providers: idsOf(catalog.providers) }),
    ),
  );
}

/** Settles the provider, model and thought level of a new session. */
export async function chooseModel(
  env: Env,
  config: Config,
  wanted: { tier?: string; thought?: string; provider?: string },
): Promise<ModelChoice> {
  const wantedTier = wanted.tier === undefined ? undefined : parseTier(wanted.tier);
  const wantedId = wanted.provider ?? config.preferredProvider;
  let catalog = await readCatalog(env, wantedId);
  // The fallback, and the list in a refusal, need the sources that were spared.
  if (wantedId && !wantedId.startsWith('account:') && !catalog.providers.some(({ id }) => id === wantedId)) {
    catalog = await readCatalog(env);
  }
  const { provider, warnings } =
    wanted.provider === undefined
      ? selectProvider(catalog, wantedId)
      : namedProvider(catalog, wanted.provider);
  const tiers = assignTiers(provider, config);
  const { tier, model } = modelOfTier(provider, tiers, wantedTier);
  return {
    providerId: provider.id,
    modelId: model.id,
    tier,
    thoughtLevel: thoughtLevelOf(model, wanted.thought),
    warnings: [...warnings, ...tiers.warnings],
  };
}

function sessionProvider(catalog: Catalog, config: Config, providerId: string | null): Provider {
  if (providerId === null) return selectProvider(catalog, config.preferredProvider).provider;
  const provider = catalog.providers.find(({ id }) => id === providerId);
  if (provider) return provider;
  throw new ExecutorError(
    'no-provider',
    sentences(
      say('provider-lost', { provider: providerId }),
      ...catalog.problems,
      say('provider-restore'),
      catalog.providers.length === 0 && providerId.startsWith('account:') && say('enter-plan-key'),
    ),
  );
}

type StoredChoice = Pick<SessionEntry, 'provider' | 'modelId' | 'tier' | 'thoughtLevel'>;

export function accessIn(catalog: Catalog, config: Config, entry: StoredChoice): ModelAccess {
  const provider = sessionProvider(catalog, config, entry.provider);
  const tiers = assignTiers(provider, config);
  const storedTier = TIERS.find((tier) => tier === entry.tier);
  const model = entry.modelId
    ? findModel(provider, entry.modelId)
    : modelOfTier(provider, tiers, storedTier).model;
  if (!model) {
    throw refusal(
      say('model-lost', {
        provider: provider.id,
        model: String(entry.modelId),
        models: idsOf(usableModels(provider)),
      }),
    );
  }
  const reviewer = tiers.review ?? model;
  return {
    install: catalog.install,
    provider,
    modelId: model.id,
    reasoningLevel: reasoningLevelFor(model, entry.thoughtLevel),
    review: {
      modelId: reviewer.id,
      reasoningLevel: reviewLevelFor(reviewer, config.review.thought),
    },
    secrets: [...new Set(Object.values(catalog.sources).flatMap(({ secrets }) => secrets))],
  };
}

/** All that a dispatch needs to reach its session's model, with the key as it is now. */
export async function accessFor(env: Env, config: Config, entry: StoredChoice): Promise<ModelAccess> {
  const catalog = await readCatalog(env, entry.provider);
  const access = accessIn(catalog, config, entry);
  // A stored plan key has already opened the keychain, so no further prompt comes of this.
  const tokens = await readLoginTokens(env, access.provider.source === 'account');
  return { ...access, secrets: [...access.secrets, ...tokens] };
}

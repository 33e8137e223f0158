import type { ModelListing } from '../../../contract/doctor.ts';
import { saidOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Config } from '../../store/config.ts';
import { type Catalog, noProviderError, readCatalog, selectProvider } from './catalog.ts';
import type { Provider } from './provider.ts';
import { assignTiers, TIERS } from './tiers.ts';

function selection(catalog: Catalog, config: Config): { provider: Provider | null; warnings: Message[] } {
  try {
    const { provider, warnings } = selectProvider(catalog, config.preferredProvider);
    return { provider, warnings: [...warnings, ...assignTiers(provider, config).warnings] };
  } catch (error) {
    // The list is still wanted: it shows what `--provider` can name.
    return { provider: null, warnings: [saidOf(error)] };
  }
}

export async function listModels(env: Env, config: Config): Promise<ModelListing> {
  const catalog = await readCatalog(env);
  if (catalog.providers.length === 0) throw noProviderError(catalog);
  const { provider: selected, warnings } = selection(catalog, config);
  const providers = catalog.providers.map((provider) => {
    const tiers = assignTiers(provider, config);
    return {
      providerId: provider.id,
      selected: provider === selected,
      models: provider.models.map((model) => ({
        providerId: provider.id,
        modelId: model.id,
        label: model.label,
        thoughtLevels: model.thoughtLevels,
        disabledReason: model.disabledReason,
        tier: TIERS.find((tier) => tiers[tier] === model) ?? null,
      })),
    };
  });
  return { selectedProvider: selected?.id ?? null, providers, warnings };
}

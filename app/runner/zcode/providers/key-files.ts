import * as z from 'zod';
import { verbatim } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { type Builtin, listOf, ProviderSettings } from './builtin.ts';
import { billingOfId, type Provider } from './provider.ts';
import { readZcodeJson, readZcodeSettings } from './zcode-files.ts';

export interface SourceContents {
  providers: Provider[];
  /** Every key in the source, also those of providers that are switched off. */
  secrets: string[];
  /** Coding Plans that have a key but lack an address or models. */
  incomplete: string[];
}

export interface Candidate extends Omit<Provider, 'apiKey' | 'api' | 'models'> {
  enabled: boolean;
  apiKey: string | null | undefined;
  api: ProviderSettings['api'];
  models: { id: string; name?: string | null; disabledReason?: string | null }[];
}

/** A gateway often takes its own key in a header. */
function credentialsIn(headers: Record<string, string> | null | undefined): string[] {
  return Object.entries(headers ?? {}).flatMap(([name, value]) =>
    /auth|key|token|secret|cookie/i.test(name) ? value.replace(/^(bearer|basic)\s+/i, '') : [],
  );
}

export function sortOut(candidates: Candidate[], builtin: Builtin): SourceContents {
  const contents: SourceContents = { providers: [], secrets: [], incomplete: [] };
  for (const { enabled, api, ...candidate } of candidates) {
    const apiKey = candidate.apiKey?.trim();
    if (!apiKey) continue;
    contents.secrets.push(apiKey, ...credentialsIn(api?.headers));
    if (!enabled) continue;
    if (api?.type && api.baseUrl && candidate.models.length > 0) {
      const headers = api.headers ? { headers: api.headers } : {};
      const models = candidate.models.map(({ id, name, disabledReason }) => ({
        id,
        label: name ?? id,
        thoughtLevels: builtin.thoughtLevels(id, api),
        disabledReason: disabledReason ? verbatim(disabledReason) : null,
      }));
      contents.providers.push({
        ...candidate,
        apiKey,
        models,
        api: { type: api.type, baseUrl: api.baseUrl, ...headers },
      });
    } else if (candidate.billing === 'coding-plan') {
      contents.incomplete.push(candidate.id);
    }
  }
  return contents;
}

const CODING_PLAN_TEMPLATES = ['zai-api', 'bigmodel-api'];

const PersonalRule = z.object({
  providerId: z.string(),
  templateId: z.string().nullish(),
  enabled: z.boolean().nullish(),
  config: ProviderSettings.default({}),
});

const PersonalFile = z.object({
  config: z.object({
    providerConfigRules: z.object({ providerRules: z.array(PersonalRule).default([]) }).prefault({}),
  }),
});

/** The keys that the user entered in ZCode's settings. */
export function readPersonal(path: string, builtin: Builtin): SourceContents {
  const rules = readZcodeJson(path, PersonalFile)?.config.providerConfigRules.providerRules ?? [];
  return sortOut(
    rules.map(({ providerId, templateId, enabled, config }) => {
      const template = templateId ? builtin.template(templateId) : null;
      const isPlan =
        CODING_PLAN_TEMPLATES.includes(templateId ?? '') ||
        (config.access?.type ?? template?.access?.type) === 'zhipu-coding-plan-api-key';
      const modelIds = new Set([...(template?.builtinModelIds ?? []), ...(config.personalModelIds ?? [])]);
      return {
        id: providerId,
        source: 'personal',
        billing: isPlan ? 'coding-plan' : billingOfId(providerId),
        enabled: enabled !== false,
        apiKey: config.access?.apiKey,
        api: {
          type: config.api?.type ?? template?.api?.type,
          baseUrl: config.api?.baseUrl ?? template?.api?.baseUrl,
          headers: config.api?.headers ?? template?.api?.headers,
        },
        models: [...modelIds].map((id) => ({ id })),
      };
    }),
    builtin,
  );
}

const ModelSwitches = listOf(
  z.object({ providerId: z.string(), modelId: z.string(), config: z.object({ enabled: z.boolean() }) }),
);

const SwitchesFile = z.object({
  config: z.object({
    modelConfigRules: z.object({
      providerModelRules: ModelSwitches,
      manualProviderModelRules: ModelSwitches,
    }),
  }),
});

/** Marks the models that the user has switched off in ZCode, for a provider from any source. */
export function withSwitchesOf(personalPath: string): (provider: Provider) => Provider {
  const switches = Object.values(
    readZcodeSettings(personalPath, SwitchesFile)?.config.modelConfigRules ?? {},
  ).flat();
  return (provider) => ({
    ...provider,
    models: provider.models.map((model) => {
      const own = switches.findLast(
        ({ providerId, modelId }) => providerId === provider.id && modelId === model.id,
      );
      return own?.config.enabled === false ? { ...model, disabledReason: say('model-switched-off') } : model;
    }),
  });
}

const API_TYPE_OF_KIND: Record<string, string> = {
  anthropic: 'anthropic-messages',
  'openai-compatible': 'openai-chat-completions',
  openai: 'openai-responses',
};

const LegacyModel = z.object({ name: z.string().nullish(), disabledReason: z.string().nullish() }).catch({});

const LegacyProvider = z.object({
  kind: z.string().nullish(),
  enabled: z.boolean().nullish(),
  options: z.object({ apiKey: z.string().nullish(), baseURL: z.string().nullish() }).nullish(),
  models: z.record(z.string(), LegacyModel).catch({}),
});

const LegacyFile = z.object({ provider: z.record(z.string(), LegacyProvider).default({}) });

/** The config.json of older ZCodes, which newer ones import once and then leave to go stale. */
export function readLegacy(path: string, builtin: Builtin): SourceContents {
  const providers = Object.entries(readZcodeJson(path, LegacyFile)?.provider ?? {});
  return sortOut(
    providers.map(([id, { kind, enabled, options, models }]) => ({
      id,
      source: 'legacy',
      billing: billingOfId(id),
      enabled: enabled !== false,
      apiKey: options?.apiKey,
      api: { type: API_TYPE_OF_KIND[kind ?? 'anthropic'], baseUrl: options?.baseURL },
      models: Object.entries(models).map(([modelId, model]) => ({ id: modelId, ...model })),
    })),
    builtin,
  );
}

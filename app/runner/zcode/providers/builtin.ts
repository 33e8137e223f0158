import { statSync } from 'node:fs';
import * as z from 'zod';
import { ExecutorError, messageOf, SaidError } from '../../../contract/errors.ts';
import { say } from '../../../contract/say.ts';
import { readZcodeJson } from './zcode-files.ts';

const text = z.string().nullish();

/** The part of a provider's or a template's settings that we use, in the built-in file and the user's alike. */
export const ProviderSettings = z.object({
  access: z.object({ type: text, mode: text, apiKey: text }).nullish(),
  api: z.object({ type: text, baseUrl: text, headers: z.record(z.string(), z.string()).nullish() }).nullish(),
  builtinModelIds: z.array(z.string()).nullish(),
  personalModelIds: z.array(z.string()).nullish(),
});
export type ProviderSettings = z.infer<typeof ProviderSettings>;

/** An entry that a later ZCode shapes differently is left out, and costs only itself. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(z.unknown())
    .default([])
    .transform((values) => values.flatMap((value) => item.safeParse(value).data ?? []));
}

/** ZCode's patterns must match the whole value, in any letter case. */
const pattern = z.string().transform((source, context) => {
  try {
    return new RegExp(`^(?:${source})$`, 'i');
  } catch {
    context.addIssue('not a regular expression');
    return z.NEVER;
  }
});

const LevelRule = z.object({
  modelMatch: pattern,
  apiTypeMatch: pattern.optional(),
  baseUrlMatch: pattern.optional(),
  config: z.object({ optionSpecs: z.object({ reasoningLevel: z.object({ values: z.array(z.string()) }) }) }),
});

const BuiltinFile = z.object({
  revision: z.number().nullable().catch(null),
  config: z.object({
    providerConfigRules: z.object({
      templateRules: listOf(z.object({ templateId: z.string(), config: ProviderSettings })),
      providerRules: listOf(z.object({ providerId: z.string(), config: ProviderSettings })),
    }),
    // The other two lists are keyed by template or built-in provider, so they never apply to our own provider.
    modelConfigRules: z.object({
      modelRules: listOf(LevelRule),
      modelApiRules: listOf(LevelRule),
      providerSiteRules: listOf(LevelRule),
    }),
  }),
});

export interface BuiltinProvider {
  mode: string | null;
  apiType: string | null;
  baseUrl: string | null;
  modelIds: string[];
}

export interface Builtin {
  revision: number | null;
  provider(id: string): BuiltinProvider | null;
  template(id: string): ProviderSettings | null;
  /** The levels that the app-server accepts for this model at this endpoint, low to high. */
  thoughtLevels(modelId: string, api?: ProviderSettings['api']): string[];
}

function parseBuiltin(path: string): Builtin {
  const file = readZcodeJson(path, BuiltinFile);
  if (!file) throw new SaidError(say('zcode-file-empty', { path }));
  const { providerRules, templateRules } = file.config.providerConfigRules;
  const { modelRules, modelApiRules, providerSiteRules } = file.config.modelConfigRules;
  const levelRules = [...modelRules, ...modelApiRules, ...providerSiteRules];
  return {
    revision: file.revision,
    provider(id) {
      const settings = providerRules.find((rule) => rule.providerId === id)?.config;
      if (!settings) return null;
      return {
        mode: settings.access?.mode ?? null,
        apiType: settings.api?.type ?? null,
        baseUrl: settings.api?.baseUrl ?? null,
        modelIds: settings.builtinModelIds ?? [],
      };
    },
    template: (id) => templateRules.find((rule) => rule.templateId === id)?.config ?? null,
    thoughtLevels: (modelId, api) =>
      levelRules.findLast(
        ({ modelMatch, apiTypeMatch, baseUrlMatch }) =>
          modelMatch.test(modelId) &&
          (apiTypeMatch?.test(api?.type ?? '') ?? true) &&
          (baseUrlMatch?.test(api?.baseUrl?.replace(/\/+$/, '') ?? '') ?? true),
      )?.config.optionSpecs.reasoningLevel.values ?? [],
  };
}

let latest: { stamp: string; builtin: Builtin } | undefined;

/** ZCode's table of providers and models. It is large and every send needs it, so it is parsed once per version. */
export function readBuiltin(path: string): Builtin {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    const stamp = `${path}:${ino}:${size}:${ctimeMs}`;
    if (latest?.stamp !== stamp) latest = { stamp, builtin: parseBuiltin(path) };
    return latest.builtin;
  } catch (error) {
    throw new ExecutorError(
      'zcode-failed',
      say('zcode-table-unusable', { cause: error instanceof SaidError ? error.said : messageOf(error) }),
    );
  }
}

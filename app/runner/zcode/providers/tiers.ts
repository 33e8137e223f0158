import type { Tier } from '../../../contract/doctor.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { type Config, DEFAULT_REVIEW_THOUGHT } from '../../store/config.ts';
import type { Model, Provider } from './provider.ts';

export const TIERS: readonly Tier[] = ['fast', 'strong'];

const FAST_NAME = /flash|lite|mini|air/i;

export interface TierModels extends Record<Tier, Model | null> {
  review: Model | null;
  /** What the config names and this provider lacks. */
  warnings: Message[];
}

export function usableModels(provider: Provider): Model[] {
  return provider.models.filter((model) => !model.disabledReason);
}

export function findModel(provider: Provider, id: string): Model | undefined {
  return usableModels(provider).find((model) => model.id.toLowerCase() === id.toLowerCase());
}

function versionOf(model: Model): [number, number] {
  const [, major = 0, minor = 0] = /(\d+)(?:\.(\d+))?/.exec(model.id) ?? [];
  return [Number(major), Number(minor)];
}

function newestFirst(a: Model, b: Model): number {
  const [[majorA, minorA], [majorB, minorB]] = [versionOf(a), versionOf(b)];
  return majorB - majorA || minorB - minorA;
}

/** Goes by the names, so that a new generation of models needs no change here. */
export function assignTiers(provider: Provider, config: Config): TierModels {
  const warnings: Message[] = [];
  const configured = (key: string, id: string | undefined): Model | undefined => {
    const model = id ? findModel(provider, id) : undefined;
    if (id && !model) warnings.push(say('config-model-ignored', { key, provider: provider.id, model: id }));
    return model;
  };
  const models = usableModels(provider).sort(newestFirst);
  const isFast = (model: Model): boolean => FAST_NAME.test(`${model.id} ${model.label}`);
  const fast = configured('tiers.fast', config.tiers.fast) ?? models.find(isFast) ?? null;
  const strong = configured('tiers.strong', config.tiers.strong) ?? models.find((m) => !isFast(m)) ?? null;
  const review = configured('review.model', config.review.model) ?? fast ?? strong;
  const { thought } = config.review;
  if (review && thought !== DEFAULT_REVIEW_THOUGHT && !review.thoughtLevels.includes(thought)) {
    warnings.push(say('config-thought-ignored', { model: review.id, thought }));
  }
  return { fast, strong, review, warnings };
}

/** `session/create` needs a level, and silently drops one that the model lacks. */
export function reasoningLevelFor(model: Pick<Model, 'thoughtLevels'>, wanted: string | null): string {
  const levels = model.thoughtLevels;
  return (
    levels.find((level) => level === wanted) ?? (levels.includes('high') ? 'high' : (levels.at(-1) ?? 'high'))
  );
}

/** ZCode refuses a call that names no level, so a model that lacks the wanted one reviews at its lowest. */
export function reviewLevelFor({ thoughtLevels }: Model, wanted: string): string {
  return thoughtLevels.find((level) => level === wanted) ?? thoughtLevels[0] ?? wanted;
}

import { release } from 'node:os';
import type { LiveReport } from '../../../contract/live-check.ts';
import { VERSION } from '../../../contract/version.ts';
import type { Evidence } from './evidence.ts';
import { linesOf } from './lines.ts';

/** The user names the models of a provider of their own, so only Z.ai's names are shown. */
const PUBLIC_MODEL = /^glm-[\w.-]{1,24}$/i;

export function reportOf(
  evidence: Evidence,
  unexpected: LiveReport['unexpected'],
  totalMs: number,
): LiveReport {
  const { zcodeVersion, modelId, startMs, direct, work, recall } = evidence;
  const lines = linesOf(evidence);
  return {
    ok: lines.every(({ state }) => state !== 'fail'),
    versions: {
      executor: VERSION,
      zcode: zcodeVersion,
      node: process.versions.node,
      electron: process.versions.electron ?? null,
      // A kernel that someone built can have their name after its number.
      platform: `${process.platform} ${/^[\d.]*/.exec(release())?.[0]} ${process.arch}`,
    },
    modelId: modelId && (PUBLIC_MODEL.test(modelId) ? modelId : 'other'),
    lines,
    timingsMs: {
      start: startMs,
      firstModelCall: work?.witness.msBetween('turn-started', 'model-asked') ?? null,
      firstToken: work?.witness.msBetween('model-asked', 'text', 'thinking', 'call') ?? null,
      review: direct?.reviewMs ?? null,
      stop: recall?.stopMs ?? null,
      total: Math.round(totalMs),
    },
    totalTokens: (work?.witness.tokens ?? 0) + (recall?.witness.tokens ?? 0),
    unexpected,
  };
}

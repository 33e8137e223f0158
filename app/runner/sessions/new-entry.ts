import type { SessionEntry } from '../../contract/sessions.ts';
import type { ModelChoice } from '../zcode/providers/choose.ts';

export function newEntry(
  id: string,
  place: Pick<SessionEntry, 'cwd' | 'isWorktree' | 'repoRoot' | 'worktreeRoot'>,
  model: ModelChoice,
  { title = '', deny }: { title?: string; deny?: string[] },
): SessionEntry {
  return {
    id,
    sessionId: null,
    title,
    ...place,
    tier: model.tier,
    provider: model.providerId,
    modelId: model.modelId,
    thoughtLevel: model.thoughtLevel,
    toolDenylist: deny?.length ? deny : null,
    createdAt: new Date().toISOString(),
    lastOutcome: null,
    lastEndedAt: null,
  };
}

// All that is known of what earlier releases stored. Each function returns today's form, for a strict schema.

import { createHash } from 'node:crypto';
import { DispatchResult, Outcome } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import { sizeOf, Verdict } from '../../contract/verdict.ts';
import { isRecord } from './stored-messages.ts';
import { summaryOf } from './summary.ts';
import { emptyView, type View } from './view.ts';

type Stored = Record<string, unknown>;

/** The CLI-only releases gave no ids to results, steers and verdicts. */
const UNNAMED = 'unnamed';
const LONG_AGO = new Date(0).toISOString();
const NO_TASK = { task: null, taskSha256: null, scope: null, checks: null };

/** The CLI-only releases also ended a dispatch as `exited`, when ZCode died. */
function outcomeOf(stored: unknown): Outcome {
  return Outcome.safeParse(stored).data ?? 'failed';
}

function upgradeResult(stored: Stored): Stored {
  const result: Stored = { kind: 'last', reason: null, lastText: null, lastMessageText: null, ...stored };
  return {
    ...{ usage: null, startedAt: null, task: null, warnings: [], ...result },
    dispatchId: result.dispatchId ?? UNNAMED,
    outcome: outcomeOf(result.outcome),
    endedAt: result.endedAt ?? LONG_AGO,
    text: result.text ?? '',
    summary: result.summary ?? summaryOf(emptyView(), null, []),
  };
}

/** Format 1 kept only the sentence. */
function causeOf(reason: unknown): string {
  if (String(reason).startsWith('The host was quit')) return 'host-quit';
  return /\b(ENOSPC|EDQUOT|EROFS|EACCES)\b/.test(String(reason)) ? 'storage' : 'zcode-lost';
}

const TreelessVerdict = Verdict.pick({ ok: true, at: true, problems: true, files: true, checks: true });

/** Format 1 judged no tree. */
function upgradeVerdict(stored: unknown): unknown {
  const verdict =
    isRecord(stored) && !('tree' in stored) ? TreelessVerdict.safeParse(stored).data : undefined;
  if (!verdict) return stored;
  const { problems, files, checks } = verdict;
  const subjects: Record<string, string[]> = {
    'check-failed': checks.filter(({ exitCode }) => exitCode !== 0).map(({ command }) => command),
    'outside-scope': files.filter(({ inScope }) => !inScope).map(({ path }) => path),
  };
  const findings = problems.map((problem) => ({
    problem,
    subjects: subjects[problem] ?? [],
    count: subjects[problem]?.length ?? 0,
  }));
  return { ...verdict, tree: null, findings, size: sizeOf(files), confined: false };
}

export function upgradeEvent(stored: Stored): Stored {
  switch (stored.type) {
    case 'executor.send':
      // Without an id, the time tells the dispatches apart.
      return { ...NO_TASK, dispatchId: stored.at, queueFile: '', resumed: false, ...stored };
    case 'executor.started':
      return { funding: null, ...stored };
    case 'executor.steer':
      return { ...NO_TASK, dispatchId: UNNAMED, steerId: UNNAMED, ...stored };
    case 'executor.steer_accepted':
      return { status: 'accepted', ...stored };
    case 'executor.steer_failed':
      return { steerId: UNNAMED, ...stored };
    case 'executor.gate': {
      const unnamed = { permissionId: UNNAMED, toolCallId: null, toolName: 'Request', summary: null };
      return { ...unnamed, ...stored, reason: stored.reason ?? '', ruleId: stored.ruleId ?? undefined };
    }
    case 'executor.approve':
    case 'executor.deny':
    case 'executor.answer':
      return { by: 'cli', ...stored };
    case 'executor.baseline':
      return isRecord(stored.baseline)
        ? { ...stored, baseline: { kind: 'hashes', ...stored.baseline } }
        : stored;
    case 'executor.verify':
      return { ...stored, result: upgradeVerdict(stored.result) };
    case 'executor.cancel':
      return { dispatchIds: [], ...stored };
    case 'executor.interrupted':
      return { cause: causeOf(stored.reason), ...stored };
    case 'executor.result': {
      const { outcome, reason = null, at: endedAt } = stored;
      const result = stored.result ?? upgradeResult({ outcome, reason, endedAt });
      return { ...stored, outcome: outcomeOf(outcome), reason, result };
    }
    default:
      return stored;
  }
}

/** The CLI-only releases kept the whole result in `last.json` alone, with no summary and no baseline. */
export function completeLastResult(view: View, readLastJson: () => unknown): void {
  if (view.last && view.last.dispatchId !== UNNAMED) return;
  const stored = readLastJson();
  const last = (isRecord(stored) && DispatchResult.safeParse(upgradeResult(stored)).data) || view.last;
  const named = view.tools.flatMap(
    ({ file, dispatchId }) => (dispatchId === view.dispatch.dispatchId && file) || [],
  );
  view.last =
    last?.dispatchId === UNNAMED
      ? { ...last, summary: summaryOf(view, view.dispatch, [...new Set(named)]) }
      : last;
}

/** An entry of `sessions.json`. */
export function upgradeEntry(stored: unknown): unknown {
  if (!isRecord(stored)) return stored;
  const model = { tier: null, provider: null, modelId: null, thoughtLevel: null, toolDenylist: null };
  const folder = { isWorktree: false, repoRoot: null, worktreeRoot: null };
  return {
    ...{ sessionId: null, title: '', ...folder, ...model, lastEndedAt: null, ...stored },
    createdAt: stored.createdAt ?? LONG_AGO,
    lastOutcome: stored.lastOutcome ? outcomeOf(stored.lastOutcome) : null,
  };
}

/** A file of `queue/`. */
export function upgradeQueueItem(stored: unknown, file: string): unknown {
  if (!isRecord(stored)) return stored;
  const dispatchId = `d_${createHash('sha256').update(file).digest('hex').slice(0, 16)}`;
  return {
    ...{ dispatchId, task: null, taskSha256: null, timeoutSec: null, queuedAt: LONG_AGO, ...stored },
    // The CLI-only releases queued steers too, and one for an off-peak turn must never run as a paid turn.
    dropped: stored.offPeakSteer ? say('steer-missed-offpeak-turn') : undefined,
  };
}

/** A task's snapshot was hashed with its byte order mark, which decoding drops. */
export function hashedFormsOf(text: string): string[] {
  return [text, `\ufeff${text}`];
}

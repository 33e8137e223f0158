import { rmSync } from 'node:fs';
import { ExecutorError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { sayFinding } from '../../contract/say-finding.ts';
import type { Work } from '../../contract/trees.ts';
import type { Verdict, Verifying, VerifyReport } from '../../contract/verdict.ts';
import { type Env, homeOf } from '../../shared/paths.ts';
import { deferred } from '../base/deferred.ts';
import { currentVerdictOf } from '../journal/standing.ts';
import { requireSoleUse } from '../sessions/admission.ts';
import { requireWorktree } from '../sessions/prepare.ts';
import type { Runtime } from '../sessions/runtime.ts';
import type { Session } from '../sessions/session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { repoOf } from '../sessions/snapshot.ts';
import { taskFieldsOf } from '../sessions/task-detail.ts';
import { loadConfig } from '../store/config.ts';
import { listFolder } from '../store/files.ts';
import { changesBeforehand } from './diff.ts';
import { abridged, inspect, judge, type Submission } from './judge.ts';
import { learnSecrets } from './learn-secrets.ts';
import { mergeFindings } from './merge-findings.ts';

const OUTPUT_FOLDER = 'verify-';

export interface VerifyOrder {
  env: Env;
  /** Run the checks even if no review has cleared some edits. */
  unreviewed: boolean;
  /** Cancels it. */
  signal?: AbortSignal;
  onProgress(progress: Verifying): void;
}

function requireVerifiable({ entry, queue, view }: Session): void {
  const { id } = entry;
  if (queue.length > 0) throw new ExecutorError('not-verifiable', say('verify-unfinished', { id }));
  requireWorktree(entry);
  if (!view.firstBaseline) throw new ExecutorError('not-verifiable', say('verify-no-baseline', { id }));
}

export function factsOf(
  session: Session,
): Pick<VerifyReport, 'id' | 'sessionId' | 'cwd' | 'taskState' | 'unclearedEdits'> {
  const { id, sessionId, cwd } = session.entry;
  const { view } = session;
  return {
    id,
    sessionId,
    cwd,
    taskState: taskFieldsOf(session).taskState,
    unclearedEdits: [...new Set(view.unseenEdits.map(({ path }) => path))],
  };
}

export function newOutputFolder({ folder }: Session): string {
  return folder.file(`${OUTPUT_FOLDER}${Date.now()}`);
}

/** The output of earlier verdicts goes. */
export function recordVerdict(session: Session, verdict: Verdict, work: Work, outputFolder: string): void {
  const { folder } = session;
  session.record({ type: 'executor.verify', result: abridged(verdict), work });
  for (const name of listFolder(folder.path) ?? [])
    if (name.startsWith(OUTPUT_FOLDER) && folder.file(name) !== outputFolder)
      rmSync(folder.file(name), { recursive: true });
}

/** Checks a session in its own worktree, which no dispatch may enter meanwhile, and records the verdict. */
export async function verifySession(
  desk: Runtime & { sessions: Sessions },
  session: Session,
  order: VerifyOrder,
): Promise<VerifyReport> {
  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, ...(order.signal ? [order.signal] : [])]);
  const ended = deferred();
  const stop = (): Promise<void> => {
    stopper.abort();
    return ended.promise;
  };
  const startedAt = new Date().toISOString();
  const show = (check: Verifying['check']): void => {
    session.showVerifying({ progress: { startedAt, check }, signal, stop });
    order.onProgress({ startedAt, check });
  };
  const release = await desk.worktrees.hold(session.entry, async () => {
    if (session.verifying?.signal.aborted) await session.verifying.stop();
    desk.stopping.throwIfAborted();
    requireVerifiable(session);
    requireSoleUse(desk.sessions, session);
    show(null);
    return session.occupy(stop);
  });
  try {
    return desk.secrets.scrubData(await judgeInPlace(desk, session, { ...order, signal }, show));
  } catch (error) {
    if (!signal.aborted) throw error;
    const nothing = { files: [], edits: [], beforehand: [], warnings: [] };
    return {
      ...factsOf(session),
      outcome: 'cancelled',
      ok: false,
      refusal: say('verify-cancelled'),
      ...nothing,
    };
  } finally {
    session.showVerifying(null);
    release();
    ended.resolve();
  }
}

async function judgeInPlace(
  runtime: Runtime,
  session: Session,
  { env, unreviewed, signal }: VerifyOrder & { signal: AbortSignal },
  onCheck: (check: Verifying['check']) => void,
): Promise<VerifyReport> {
  const { entry, view } = session;
  const { scopes, checks, unseenEdits: edits } = view;
  const { subfolder, taskFiles } = session.work;
  const [look] = await Promise.all([session.work.look(env, { signal }), learnSecrets(runtime, session, env)]);
  const { work, tracker, baseline } = look;
  const { repository } = tracker;
  const submission: Submission = {
    repository,
    snapshot: work.snapshot,
    trees: work.all,
    subfolder,
    scopes,
    before: baseline,
  };
  const [{ files, findings }, merge, beforehand] = await Promise.all([
    inspect(submission),
    mergeFindings({
      ...look,
      subfolder,
      scopes,
      taskFiles,
      written: view.writtenFiles,
      since: entry.createdAt,
      signal,
    }),
    changesBeforehand(session, repository, work),
  ]);
  findings.push(...merge.findings);
  const facts = { ...factsOf(session), beforehand, warnings: merge.warnings };
  const refuse = (outcome: 'uncleared' | 'no-checks', refusal: Message): VerifyReport => ({
    ...facts,
    outcome,
    ok: false,
    refusal,
    files,
    edits,
  });
  if (edits.length > 0 && !unreviewed)
    return refuse('uncleared', say('verify-uncleared', { count: facts.unclearedEdits.length }));
  if (checks.length === 0 && findings.length === 0)
    return refuse('no-checks', say('verify-no-checks', { id: entry.id }));

  const outputFolder = newOutputFolder(session);
  const scripts = await runtime.sandbox
    .confinementFor(repoOf(entry), env)
    .scripts({ checkout: tracker.topLevel, cache: 'agent' });
  const verdict = await judge(
    submission,
    { files, findings },
    {
      scripts,
      secrets: runtime.secrets,
      timeoutSec: loadConfig(runtime.dataDir, homeOf(env)).checkTimeoutSec,
      signal,
      checks,
      cwd: entry.cwd,
      outputFolder,
      look: async () => (await session.work.look(env, { signal })).work.snapshot,
      onCheck,
    },
  ).finally(() => scripts.close());
  signal.throwIfAborted();
  recordVerdict(session, verdict, work, outputFolder);
  await session.work.noteIfMerged(env);
  return {
    ...facts,
    outcome: 'judged',
    ...verdict,
    standing: currentVerdictOf(view)?.standing ?? 'out-of-date',
    reasons: verdict.findings.map(sayFinding),
    hasScope: scopes.length > 0,
  };
}

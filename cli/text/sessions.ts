import type { Worded } from '../../app/contract/message.ts';
import type {
  DispatchState,
  SessionRow,
  SessionSnapshot,
  SessionStatus,
} from '../../app/contract/sessions.ts';
import type { Standing } from '../../app/contract/verdict.ts';
import {
  age,
  columns,
  duration,
  inline,
  lines,
  localTime,
  next,
  plural,
  quote,
  toolCall,
  withReason,
} from './format.ts';
import { modelNews, modelText } from './model.ts';
import { offPeakLines, ticketProgress } from './offpeak.ts';
import { openWorkLines } from './open-work.ts';
import { staleSteps } from './result.ts';
import { SANDBOX_MODES } from './sandbox.ts';
import { progressText, taskSteps } from './tasks.ts';
import { mergeStep, reviewSteps, reworkStep } from './verify.ts';

const REMARK_CHARS = 100;

const STATES: Partial<Record<DispatchState, string>> = {
  'waiting-for-ticket': 'for an off-peak ticket',
  starting: 'starting ZCode',
  settling: 'finishing',
};

function stateOf({ taskState, phase, waitsForTicket }: Worded<SessionRow>): string {
  if (!taskState) return waitsForTicket ? 'waiting' : phase;
  return phase === 'stale' || phase === 'pending' ? `${taskState} (${phase})` : taskState;
}

function remarkOn({ pendingTool, taskDetail, waitsForTicket }: Worded<SessionRow>): string {
  if (pendingTool) return `pending: ${pendingTool}`;
  const text = taskDetail ? progressText(taskDetail) : waitsForTicket ? 'for an off-peak ticket' : '';
  return text.length > REMARK_CHARS ? `${text.slice(0, REMARK_CHARS)}…` : text;
}

export function listLines(sessions: Worded<SessionRow>[], onlyOpen = false): string[] {
  if (sessions.length === 0)
    return [onlyOpen ? 'No open work.' : 'No sessions.', ...next(['run <task file> --wait', 'start a task'])];
  if (onlyOpen) return openWorkLines(sessions);
  const rows = sessions.map((row) => {
    const size = row.taskDetail?.size;
    return [
      row.id,
      stateOf(row),
      row.lastOutcome ?? '-',
      size ? `${plural(size.files, 'file')} +${size.added} -${size.removed}` : '-',
      age(row.updatedAt),
      row.tier ?? '-',
      row.title || '-',
      row.taskState ? row.repo : row.cwd,
      row.sessionId ?? '-',
      remarkOn(row),
    ].map(inline);
  });
  const heads = ['ID', 'STATE', 'LAST TURN', 'SIZE', 'AGE', 'TIER', 'TITLE', 'FOLDER', 'ZCODE SESSION'];
  const hasOpenTask = sessions.some(
    ({ taskState }) => taskState && taskState !== 'landed' && taskState !== 'discarded',
  );
  return lines(
    columns([heads, ...rows]),
    hasOpenTask && next(['follow <id>', "for a task's verdict, its diff and what to do"]),
  );
}

function pendingLines(pending: NonNullable<Worded<SessionStatus>['pending']>): string[] {
  const what =
    pending.kind === 'question'
      ? plural(pending.questions, 'question')
      : toolCall({ toolName: pending.toolName, summary: pending.commandPreview ?? pending.filePath });
  const others = pending.pendingCount > 1 ? `, the oldest of ${pending.pendingCount}` : '';
  return lines(
    `Waiting for ${duration(Date.now() - Date.parse(pending.at))} (request ${pending.requestId}${others}): ${what}`,
    pending.kind === 'permission' && quote(pending.why),
  );
}

const STANDINGS: Record<Standing, string> = {
  passed: 'passed',
  failed: 'did not pass',
  'out-of-date': 'out of date, since the worktree has changed; it ran',
  merged: 'passed',
};

function verifyLines({ verify, verifying, merged, worktreeGone }: Worded<SessionStatus>): string[] {
  const check = verifying?.check;
  return lines(
    verifying &&
      `Verifying: ${check ? `${check.kind ?? 'check'} ${check.index + 1} of ${check.total}, ${check.command}` : 'reading the files'}`,
    verify && `Verify: ${STANDINGS[verify.standing]} at ${localTime(verify.at)}`,
    verify?.standing === 'failed' && verify.reasons.map((reason) => `  - ${reason}`),
    merged && 'The work is merged.',
    worktreeGone && 'The worktree is gone.',
  );
}

function stepsFor({
  id,
  cwd,
  phase,
  last,
  verify,
  verifying,
  merged,
  worktreeGone,
  taskDetail,
}: Worded<SessionStatus>): string[] {
  // The preview may be cut short, so the way to an answer leads past the whole request.
  if (phase === 'pending') return next([`follow ${id}`, 'read the whole request']);
  if (phase === 'running') return next([`follow ${id} --panel`, 'wait for the result']);
  if (phase === 'stale') return staleSteps(id);
  if (taskDetail) return taskSteps(id, taskDetail, verify?.standing !== 'out-of-date');
  if (verifying)
    return next([`status ${id}`, 'look again for the verdict'], [`cancel ${id}`, 'or stop the checks']);
  if (merged) return next([`remove ${id}`, 'forget the session']);
  if (worktreeGone) return next([`diff ${id}`, 'read what it did'], [`remove ${id}`, 'forget the session']);
  if (verify?.standing === 'passed') return mergeStep(cwd);
  if (verify?.standing === 'failed') return reworkStep(id);
  if (verify || last?.outcome === 'done') return reviewSteps(id);
  return next([`send ${id} "<message>" --task <file>`, 'give it work']);
}

/** For scripts, work that only waits is in the phase `running`. A person is told that it waits. */
function phaseText(
  { phase, taskState }: Pick<SessionStatus, 'phase' | 'taskState'>,
  state?: DispatchState,
): string {
  return phase === 'running' && (taskState === 'waiting' || state === 'waiting-for-ticket')
    ? 'waiting'
    : phase;
}

export function statusLines(status: Worded<SessionStatus>): string[] {
  const { current, last, phase, tools, taskDetail: task } = status;
  const detail = phase === 'running' && current && STATES[current.state];
  return lines(
    `Session ${status.id}: ${phaseText(status, current?.state)}${detail ? ` (${detail})` : ''}`,
    task && withReason(`State: ${task.state}`, progressText(task)),
    task && `Base: ${task.base}, in ${status.repo}`,
    status.staleReason ? quote(status.staleReason) : null,
    `Folder: ${status.cwd}`,
    status.sandbox && `Sandbox: ${SANDBOX_MODES[status.sandbox]}`,
    current && `Message: ${current.text}`,
    current?.task && `Task: ${current.task}`,
    status.queue > 0 && `Queue: ${status.queue} unfinished`,
    status.model && `Model: ${modelText(status.model)}`,
    status.model?.state === 'retrying' && quote(status.model.said),
    status.pending && pendingLines(status.pending),
    offPeakLines(status.offpeak, phase === 'stale' || !current),
    status.steerUnavailable && 'Steering is not available with this ZCode.',
    last &&
      withReason(
        `Last result: ${last.outcome} at ${localTime(last.endedAt)}`,
        last.outcome === 'done' ? null : last.reason,
      ),
    verifyLines(status),
    status.totalTokens !== null && `Tokens: ${status.totalTokens}`,
    tools.length > 0 && ['Recent tools:', ...tools.map((tool) => `  - ${toolCall(tool)}`)],
    '',
    stepsFor(status),
  );
}

function activityOf(session: Worded<SessionSnapshot>): string {
  const { pendingDetail: pending, activeTool, offpeak } = session;
  if (pending)
    return pending.kind === 'permission' ? toolCall(pending) : `asks: ${pending.questionTexts.join(' / ')}`;
  if (session.taskDetail && (!session.dispatch || session.taskState === 'waiting') && !session.staleReason)
    return withReason(session.taskDetail.state, progressText(session.taskDetail));
  if (session.phase !== 'running') return session.staleReason ?? session.lastOutcome ?? '';
  if (session.offpeakQueue && offpeak) return `off-peak ${ticketProgress(offpeak)}`;
  if (activeTool) return `${activeTool.started ? '' : 'in review: '}${toolCall(activeTool)}`;
  if (session.model) return modelNews(session.model);
  return session.reply.length > 0 ? `│ ${session.reply.at(-1)}` : '';
}

export function watchLine(session: Worded<SessionSnapshot>): string {
  return [
    session.id,
    phaseText(session, session.dispatch?.state).padEnd(7),
    session.title || '-',
    activityOf(session),
  ]
    .join('  ')
    .trimEnd();
}

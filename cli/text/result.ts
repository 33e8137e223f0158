import type { Worded } from '../../app/contract/message.ts';
import type { TurnSummary, WaitResult } from '../../app/contract/results.ts';
import { duration, lines, next, plural, quote } from './format.ts';
import { offPeakLines } from './offpeak.ts';
import { requestLines } from './request.ts';
import { SANDBOX_MODES } from './sandbox.ts';
import { taskResultLines } from './tasks.ts';
import { reviewSteps } from './verify.ts';

type Ended = Worded<Extract<WaitResult, { kind: 'last' }>>;

const FILES_SHOWN = 30;

const HEADLINES: Record<string, string> = {
  done: 'is done',
  timeout: 'timed out, and its turn was stopped',
  cancelled: 'was cancelled',
};

export function staleSteps(id: string): string[] {
  return next(
    [`send ${id} --resume --wait --panel`, 'go on where it stopped'],
    [`cancel ${id}`, 'or give it up'],
  );
}

function summaryLines({ gate, files, bashCount, unclearedEdits }: TurnSummary): string[] {
  const stages = `in scope ${gate.inScope}, ${gate.confined > 0 ? `confined ${gate.confined}, ` : ''}fast review ${gate.fast}, slow review ${gate.slow}, red lines ${gate.hard}`;
  return lines(
    `Gate: ${gate.allow} allowed, ${gate.ask} sent to a person (${stages})`,
    gate.ungated > 0 &&
      `Ungated: ZCode made ${plural(gate.ungated, 'edit')} without asking. \`doctor\` shows its allow rules.`,
    `Changes: ${plural(files.length, 'file')}, ${plural(bashCount, 'Bash command')}`,
    files.slice(0, FILES_SHOWN).map((path) => `  - ${path}`),
    files.length > FILES_SHOWN && `  and ${files.length - FILES_SHOWN} more`,
    unclearedEdits.length > 0 && [
      'Edits that no review has cleared:',
      ...unclearedEdits.map((path) => `  - ${path}`),
    ],
  );
}

function stepsAfter(
  id: string,
  { outcome, errorCode, task, overtaken }: Ended,
  wasOffPeak: boolean,
  isTask: boolean,
): string[] {
  if (overtaken) return next([`status ${id}`, 'see where the work stands now']);
  if (errorCode) return next(['doctor', 'check the set-up, then send again']);
  if (isTask) return next([`follow ${id} --panel`, "for the task's verdict"]);
  if (outcome === 'done') return reviewSteps(id);
  // Without its task file, the next dispatch would have no scope.
  const withTask = task ? ' --task <file>' : '';
  return next(
    [`log ${id}`, 'see what happened'],
    wasOffPeak
      ? [`send ${id} "<message>"${withTask} --offpeak`, 'go on, with a new ticket']
      : [`send ${id} "<message>"${withTask} --wait --panel`, 'go on from the changes so far'],
  );
}

function endedLines(id: string, result: Ended, offpeak: string[], wasOffPeak: boolean): string[] {
  const { startedAt, endedAt, outcome, reason, summary } = result;
  const took = startedAt ? ` (${duration(Date.parse(endedAt) - Date.parse(startedAt))})` : '';
  const headline = result.errorCode ? 'could not start' : (HEADLINES[outcome] ?? 'failed');
  const reply = (result.lastMessageText ?? result.lastText)?.trim();
  return lines(
    `Session ${id} ${headline}${took}.`,
    outcome !== 'done' && reason ? quote(reason) : null,
    offpeak,
    result.sandbox && `Sandbox: ${SANDBOX_MODES[result.sandbox]}`,
    !result.errorCode && summaryLines(summary),
    '',
    stepsAfter(id, result, wasOffPeak, result.taskState !== null),
    reply ? ['', "The agent's last message:", ...quote(reply)] : null,
  );
}

/** `followed` are all that were waited for. */
export function resultLines(result: Worded<WaitResult>, followed: string[]): string[] {
  const others = followed.filter((id) => id !== result.id);
  const rest =
    others.length > 0 && result.kind !== 'follow-timeout' && `Not yet reported: ${others.join(' ')}`;
  return lines(rest, outcomeLines(result, followed));
}

function outcomeLines(result: Worded<WaitResult>, followed: string[]): string[] {
  const { id } = result;
  const offpeak = offPeakLines(result.offpeak, result.kind === 'runner-gone');
  switch (result.kind) {
    case 'task':
      return taskResultLines(id, result);
    case 'last':
      return endedLines(id, result, offpeak, result.offpeak?.dispatchId === result.dispatchId);
    case 'permission':
    case 'question':
      return lines(requestLines(id, result, result.pendingCount), offpeak);
    case 'runner-gone':
      return lines(`Session ${id} was interrupted.`, quote(result.reason), offpeak, '', staleSteps(id));
    case 'follow-timeout':
      return lines(
        `Stopped waiting. Session ${id} goes on, and nothing was cancelled.`,
        offpeak,
        '',
        next([`follow ${followed.join(' ')} --panel`, 'wait again (do not send again)']),
      );
  }
}

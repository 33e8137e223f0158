import { LIMITS } from '../../contract/limits.ts';
import type { GateStage } from '../../contract/requests.ts';
import type { GateCounts } from '../../contract/results.ts';
import type { EventOf, Instruction, SessionEvent } from './events.ts';
import { keepLatest } from './keep-latest.ts';
import { endCall, endCalls, reduceAgentEvent } from './reduce-agent.ts';
import { changeTask } from './task-record.ts';
import { DispatchView, type View } from './view.ts';

const KEPT_MESSAGES = 10;
const KEPT_IDS = 2 * LIMITS.queuedDispatches;

const COUNTED_STAGES: Partial<Record<GateStage, keyof GateCounts>> = {
  hard: 'hard',
  'review-fast': 'fast',
  'review-slow': 'slow',
  'in-scope': 'inScope',
  confined: 'confined',
};

function adopt(view: View, { text, intent = text, task, taskSha256, scope, checks }: Instruction): void {
  keepLatest(view.messages, intent, KEPT_MESSAGES);
  if (taskSha256) view.tasks = [...view.tasks.filter((hash) => hash !== taskSha256), taskSha256];
  if (task && !view.taskFiles.includes(task)) view.taskFiles.push(task);
  // A task has one header at a time.
  if (scope && view.task) view.scopes = [];
  if (scope && !view.scopes.some((known) => known.join('\n') === scope.join('\n'))) view.scopes.push(scope);
  if (checks?.length) view.checks = checks;
}

function beginDispatch(view: View, event: EventOf<'executor.send'>): void {
  view.verify = null;
  view.mergedTree = null;
  view.interruption = null;
  if (!event.resumed) {
    const { dispatchId, task, taskSha256, scope } = event;
    view.dispatch = DispatchView.parse({ dispatchId, task, taskSha256, scope });
    view.offeredSteer = null;
    view.todos = [];
    adopt(view, event);
  }
  // The host stopped before ZCode had answered, and the resumed turn is given the steer in any case.
  acceptSteer(view);
  view.dispatch.model = { state: 'starting', since: event.at };
}

function acceptSteer(view: View): void {
  if (!view.offeredSteer) return;
  adopt(view, view.offeredSteer);
  keepLatest(view.dispatch.steers, view.offeredSteer.text, KEPT_MESSAGES);
  view.offeredSteer = null;
}

function countDecision({ gate }: View['dispatch'], { stage, decision }: EventOf<'executor.gate'>): void {
  gate[decision] += 1;
  const counter = COUNTED_STAGES[stage];
  if (counter) gate[counter] += 1;
}

function endDispatch(view: View, { result }: EventOf<'executor.result'>): void {
  const { totals } = view;
  if (result.startedAt) totals.workedMs += Date.parse(result.endedAt) - Date.parse(result.startedAt) || 0;
  // A log from before trees can tell only the least that has changed.
  if (!view.work) totals.files = Math.max(totals.files, result.summary.files.length);
  view.last = result;
  keepLatest(view.endedDispatches, result.dispatchId, KEPT_IDS);
  view.interruption = null;
  endCalls(view);
}

/** Applies one event to the view, in place. `cwd` is the session's. */
export function reduce(view: View, event: SessionEvent, cwd: string): void {
  const { dispatch } = view;
  switch (event.type) {
    case 'executor.send':
      beginDispatch(view, event);
      break;
    case 'executor.baseline':
      dispatch.baseline = event.baseline;
      view.firstBaseline ??= event.baseline;
      view.latestBaseline = event.baseline;
      view.baselineCount += 1;
      view.hasLatestWork = false;
      break;
    case 'executor.started':
      dispatch.startedAt ??= event.at;
      if (event.funding && !view.paidBy.includes(event.funding)) view.paidBy.push(event.funding);
      dispatch.sandbox = event.sandbox ?? null;
      dispatch.succeeded = null;
      dispatch.model = { state: 'starting', since: event.at };
      break;
    case 'executor.steer': {
      const { text, task, taskSha256, scope, checks, steerId, dispatchId } = event;
      view.offeredSteer = { text, task, taskSha256, scope, checks };
      keepLatest(view.deliveredSteers, { steerId, dispatchId }, KEPT_IDS);
      break;
    }
    case 'executor.steer_accepted':
      acceptSteer(view);
      break;
    case 'executor.steer_failed':
      view.deliveredSteers = view.deliveredSteers.filter(({ steerId }) => steerId !== event.steerId);
      if (event.text !== undefined) view.offeredSteer = null;
      view.steerUnavailable = event.unavailable ?? false;
      break;
    case 'executor.gate':
      countDecision(dispatch, event);
      break;
    case 'executor.edit_unseen':
      view.unseenEdits.push(event.edit);
      break;
    case 'executor.edits_seen':
      view.unseenEdits = view.unseenEdits.filter((edit) => !event.requestIds.includes(edit.requestId));
      break;
    case 'executor.background':
      dispatch.hasBackgroundCommand = true;
      break;
    case 'executor.carried_out':
      endCall(view, event);
      break;
    case 'executor.ungated':
      dispatch.gate.ungated += 1;
      break;
    case 'executor.cancel':
      view.cancelledDispatches = event.dispatchIds;
      break;
    case 'executor.interrupted':
      view.interruption = { cause: event.cause, reason: event.reason, at: event.at };
      endCalls(view);
      break;
    case 'executor.resumed':
      view.interruption = null;
      break;
    case 'executor.result':
      endDispatch(view, event);
      break;
    case 'executor.task':
      view.task = changeTask(view.task, event, event.at);
      if (event.step) view.interruption = null;
      break;
    case 'executor.work':
      view.work = event.work;
      view.totals.files = event.files ?? view.totals.files;
      view.isUnseen = false;
      view.hasLatestWork = true;
      break;
    case 'executor.unseen':
      view.isUnseen = true;
      break;
    case 'executor.merged':
      view.mergedTree = event.tree;
      view.wasMergedEdited = event.edited ?? false;
      break;
    case 'executor.verify':
      view.verify = event.result;
      view.judged = event.work ?? null;
      view.wasMergedEdited = false;
      break;
    case 'executor.approve':
    case 'executor.deny':
    case 'executor.answer':
      break;
    default:
      reduceAgentEvent(view, event, cwd);
  }
}

import type { Worded } from '../../app/contract/message.ts';
import type { TaskOutcome } from '../../app/contract/results.ts';
import type {
  Landing,
  LandResult,
  PruneReport,
  TaskDetail,
  TaskFailure,
  TaskWait,
} from '../../app/contract/tasks.ts';
import { age, byteSize, columns, inline, lines, localTime, next, plural, quote } from './format.ts';
import { SANDBOX_MODES } from './sandbox.ts';
import { checkLines, fileLines, landSteps } from './verify.ts';

const REPLY_CHARS = 2000;

const CONFLICTS = {
  text: 'changed on both sides',
  binary: 'binary, changed on both sides: a person must choose',
  deleted: 'deleted on one side, changed on the other: a person must choose',
  other: 'moved or replaced differently: a person must choose',
};

function waitText(wait: Worded<TaskWait>): string {
  switch (wait.for) {
    case 'place':
      return 'for a place';
    case 'task':
      return `for ${wait.id}${wait.trouble ? `: ${wait.trouble}` : ''}`;
    case 'allowance':
      return `for the off-peak allowance${wait.until ? `, until ${localTime(wait.until)}` : ''}`;
    case 'ticket':
      return `for an off-peak ticket${wait.position === null ? '' : `, at position ${wait.position}`}`;
  }
}

/** What there is to add to the state, in one line. */
export function progressText(task: Worded<TaskDetail>): string {
  const round = `round ${task.round} of ${task.maxRounds}`;
  switch (task.state) {
    case 'waiting':
      return waitText(task.waitsFor);
    case 'working':
      return round;
    case 'checking':
      return task.purpose === 'landing' ? `to land on ${task.base}` : round;
    case 'failed':
      return task.failure.reason.split('\n')[0] ?? '';
    case 'landed':
      return `${task.alreadyThere ? 'already' : task.commit.slice(0, 12)} on ${task.branch}`;
    default:
      return '';
  }
}

/** For a task that is not running. `isCurrent`: its files are still those that were judged. */
export function taskSteps(id: string, task: Worded<TaskDetail>, isCurrent = true): string[] {
  const giveUp: [string, string] = [`discard ${id}`, 'or, if the user agrees, give it up'];
  if (task.state === 'ready' && !isCurrent) return next([`verify ${id}`, 'check the files as they are now']);
  if (task.state === 'ready') return landSteps(id, task.after);
  if (task.state !== 'failed') return next([`diff ${id}`, 'to read what it did']);
  return failureSteps(id, task.failure, giveUp);
}

function failureSteps(
  id: string,
  { cause, commands }: Worded<TaskFailure>,
  ...more: [string, string][]
): string[] {
  const newTask = `rework ${id} --task <file> --wait --panel`;
  if (cause === 'setup')
    return next(
      [newTask, 'try again with another header'],
      [`rework ${id} --wait --panel`, 'or as it is'],
      ...more,
    );
  if (cause === 'conflict')
    return next([`rework ${id} --wait --panel`, 'have the agent resolve it'], ...more);
  if (cause === 'message') return next([`land ${id} -m "<commit message>"`, 'try another message']);
  if (cause === 'landing') return next([`rework ${id} --wait --panel`, 'have the agent fix it'], ...more);
  if (cause === 'cancelled')
    return next([`rework ${id} --wait --panel`, 'go on, if the user wants that'], ...more);
  if (cause === 'turn')
    return next(
      [`log ${id}`, 'see what happened'],
      [`rework ${id} --wait --panel`, 'then try again'],
      ...more,
    );
  if (cause === 'unreviewed')
    return next([`verify ${id} --unreviewed`, 'if the diff is safe to run'], ...more);
  if (cause === 'fault') return next([`verify ${id}`, 'once that is put right'], ...more);
  if (commands.some(({ exitCode }) => exitCode === 126 || exitCode === 127))
    return next([newTask, 'correct the set-up or the check'], ...more);
  const moreRounds: [string, string] = [
    `rework ${id} "<what to do differently>" --wait --panel`,
    'give it more rounds',
  ];
  if (commands.length === 0) return next(moreRounds, ...more);
  return next(moreRounds, [`verify ${id}`, 'or, if the check is flaky, run it again'], ...more);
}

export function failureLines({ commands, conflicts }: Worded<TaskFailure>): string[] {
  return lines(
    conflicts.length > 0 && [
      'Conflicts:',
      ...columns(
        conflicts.map(({ path, kind }) => [inline(path), CONFLICTS[kind]]),
        '  ',
      ),
    ],
    commands.flatMap(({ command, exitCode, output }) => [
      `FAIL  ${command} (${exitCode === null ? 'killed' : `exit ${exitCode}`})`,
      ...quote(output),
    ]),
  );
}

function landedLines(id: string, { commit, branch, setupAgain, alreadyThere }: Landing): string[] {
  return lines(
    alreadyThere
      ? `Task ${id} needed no commit: ${branch} already has all of its work. Its worktree is deleted.`
      : `Task ${id} landed on ${branch} as ${commit.slice(0, 12)}, and its worktree is deleted.`,
    setupAgain.length > 0 && [
      `It changes what your checkout has installed. With ${branch} checked out, run:`,
      ...setupAgain.flatMap((command) => command.split('\n')).map((line) => `  ${line}`),
    ],
  );
}

export function landLines(result: Worded<LandResult>): string[] {
  if (result.taskState === 'landed') return landedLines(result.id, result);
  const { id, base, failure } = result;
  return lines(
    `Task ${id} did not land. ${base} and your checkout are untouched.`,
    quote(failure.reason),
    failureSteps(id, failure),
    '',
    failureLines(failure),
  );
}

function headlineOf(id: string, { taskDetail: task, verify, rounds }: Worded<TaskOutcome>): string[] {
  const after = rounds > 0 ? ` after ${plural(rounds, 'round')}` : '';
  if (task.state === 'failed') return [`Task ${id} failed${after}.`, ...quote(task.failure.reason)];
  if (task.state === 'discarded') return [`Task ${id} was discarded.`];
  if (!verify?.ok) return [`Task ${id} passed, but its files have changed since.`];
  return [`Task ${id} is ready${after}: every check passed in a clean checkout, and the scope held.`];
}

/** What to do comes first and the diff last, since a reader may cut the output short. */
export function taskResultLines(id: string, result: Worded<TaskOutcome>): string[] {
  const { taskDetail: task, verify, diff, last } = result;
  if (task.state === 'landed') return landedLines(id, task);
  if (task.state === 'waiting')
    return lines(
      `Task ${id} still waits ${waitText(task.waitsFor)}`,
      next([`follow ${task.after}`, 'see what that one needs; this one then goes on by itself']),
    );
  const failure = task.state === 'failed' ? task.failure : null;
  const showsVerdict = verify && (!failure || failure.cause === 'verdict');
  const reply = (last?.lastMessageText ?? last?.lastText)?.trim() ?? '';
  return lines(
    headlineOf(id, result),
    taskSteps(id, task, verify?.ok),
    '',
    last?.sandbox && `Sandbox: ${SANDBOX_MODES[last.sandbox]}`,
    showsVerdict && verify.checks.length > 0 && ['Checks:', ...verify.checks.flatMap(checkLines)],
    showsVerdict ? fileLines(verify.files) : failure && failureLines(failure),
    reply !== '' && [
      '',
      "The agent's last message:",
      ...quote(reply.length > REPLY_CHARS ? `…${reply.slice(-REPLY_CHARS)}` : reply),
    ],
    diff ? ['', 'Diff:', ...quote(diff.trimEnd(), '')] : null,
    result.diffIsCut && next([`diff ${id}`, 'the diff is cut short here; read all of it']),
  );
}

export function pruneLines(
  { sessions, cacheBytes, bytes, totalBytes, removed }: Worded<PruneReport>,
  olderThan?: string,
): string[] {
  const total = `Sessions, caches and worktrees ${removed ? 'took' : 'take'} ${byteSize(totalBytes)} in all.`;
  if (sessions.length === 0 && cacheBytes === 0) return [`Nothing to prune. ${total}`];
  const rows = sessions.map((row) =>
    [row.id, row.taskState ?? 'session', age(row.endedAt), byteSize(row.bytes), row.title || '-'].map(inline),
  );
  const what = [rows.length > 0 && plural(rows.length, 'session'), cacheBytes > 0 && 'unused package caches'];
  const amount = `${what.filter(Boolean).join(' and ')}, ${byteSize(bytes)}`;
  return lines(
    rows.length > 0 && columns([['ID', 'STATE', 'AGE', 'SIZE', 'TITLE'], ...rows]),
    removed ? `Removed ${amount}. ${total}` : `${amount}, can go. ${total}`,
    !removed &&
      next([
        `prune${olderThan ? ` --older-than ${olderThan.replaceAll(' ', '')}` : ''} --yes`,
        'remove them',
      ]),
  );
}

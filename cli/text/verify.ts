import type { ChangedFile } from '../../app/contract/changes.ts';
import type { Worded } from '../../app/contract/message.ts';
import type { CheckResult, DiffListing, VerifyReport, WorkFile } from '../../app/contract/verdict.ts';
import { columns, duration, inline, lines, next, plural, quote } from './format.ts';
import { editLines } from './request.ts';

type Report = Worded<VerifyReport>;
type Judged = Extract<Report, { outcome: 'judged' }>;

const FILES_SHOWN = 200;
const KIND_OF_MODE: Record<string, string> = {
  100644: 'not executable',
  100755: 'executable',
  120000: 'link',
  160000: 'submodule',
};

function rowOf({ path, oldPath, status, added, removed, newMode = '' }: ChangedFile): string[] {
  const kind = KIND_OF_MODE[newMode];
  const name = oldPath === undefined ? path : `${oldPath} -> ${path}`;
  return [
    status,
    added === null ? 'binary' : `+${added} -${removed}`,
    inline(kind ? `${name} (${kind})` : name),
  ];
}

function table(rows: string[][], limit: number): string[] {
  return lines(
    columns(rows.slice(0, limit), '  '),
    rows.length > limit && `  and ${rows.length - limit} more`,
  );
}

/** Files outside the scope come first, where a cut-off output still shows them. */
export function fileLines(files: WorkFile[], limit = FILES_SHOWN): string[] {
  const rows = files
    .toSorted((a, b) => Number(a.inScope) - Number(b.inScope))
    .map((file) => {
      const [status = '', counts = '', name = ''] = rowOf(file);
      return [
        file.inScope ? status : `${status} OUTSIDE THE SCOPE`,
        counts,
        file.steers ? `${name} (steers tools)` : name,
      ];
    });
  return [`Changes: ${plural(files.length, 'file')}`, ...table(rows, limit)];
}

function beforehandLines(files: ChangedFile[]): string[] {
  if (files.length === 0) return [];
  return ['Changed before the agent began, and not judged:', ...table(files.map(rowOf), 20)];
}

export function checkLines({
  command,
  exitCode,
  timedOut,
  durationMs,
  tail,
  output,
  refusals,
}: Worded<CheckResult>): string[] {
  const killed = timedOut ? 'stopped at checkTimeoutSec' : 'killed';
  const ending = exitCode === 0 ? '' : `, ${exitCode === null ? killed : `exit ${exitCode}`}`;
  return lines(
    `  ${exitCode === 0 ? 'ok  ' : 'FAIL'}  ${command} (${duration(durationMs)}${ending})`,
    tail ? quote(tail, '        ') : null,
    refusals.map((refusal) => `        ${refusal}`),
    output && tail?.includes('…') ? `        Whole output: ${output.path}` : null,
  );
}

export function reviewSteps(id: string): string[] {
  return next([`diff ${id}`, 'read the changes'], [`verify ${id}`, "then run the task's checks"]);
}

export function mergeStep(cwd: string): string[] {
  return [`Next, commit the changes in ${cwd}, and merge them.`];
}

export function landSteps(id: string, after: string | null = null): string[] {
  const order = after ? ` and ${after} has landed` : '';
  return next(
    [`land ${id} -m "<commit message>"`, `if the diff is right${order}`],
    [`rework ${id} "<what to change>" --wait --panel`, 'if not'],
  );
}

export function reworkStep(id: string): string[] {
  return next([`send ${id} "<what to fix>" --task <file> --wait --panel`, 'have it reworked']);
}

export function verdictLines({
  id,
  cwd,
  taskState,
  ok,
  standing,
  hasScope,
  reasons,
  files,
  checks,
  beforehand,
}: Judged): string[] {
  const scope = hasScope ? 'and the scope held' : 'and there was no scope to hold';
  return lines(
    ok
      ? lines(
          `Session ${id} passed: every check succeeded, ${scope}.`,
          standing === 'merged' ? 'The work is merged already.' : taskState ? landSteps(id) : mergeStep(cwd),
        )
      : [
          `Session ${id} did not pass:`,
          ...reasons.map((reason) => `  - ${reason}`),
          ...(taskState ? next([`rework ${id} --wait --panel`, 'have it reworked']) : reworkStep(id)),
        ],
    '',
    checks.length > 0 && ['Checks:', ...checks.flatMap(checkLines)],
    fileLines(files),
    beforehandLines(beforehand),
  );
}

export function refusalLines({ id, outcome, files, edits, beforehand }: Exclude<Report, Judged>): string[] {
  const isUncleared = outcome === 'uncleared';
  return lines(
    isUncleared && [
      ...next([`verify ${id} --unreviewed`, 'read the edits below, and if they are safe run the checks']),
      '',
    ],
    fileLines(files),
    beforehandLines(beforehand),
    isUncleared && editLines(edits),
  );
}

export function statLines({ files, size, beforehand }: Worded<DiffListing>): string[] {
  return lines(
    files.length === 0
      ? 'No changes.'
      : [...fileLines(files, files.length), `In all: +${size.added} -${size.removed}`],
    beforehandLines(beforehand),
  );
}

/** What the patch itself does not say. */
export function diffNotes({ id, files, beforehand }: Worded<DiffListing>): string[] {
  const outside = files.filter((file) => !file.inScope).length;
  const where = `\`diff ${id} --stat\` lists them.`;
  return lines(
    outside > 0 && `The patch has ${plural(outside, 'file')} outside the scope. ${where}`,
    beforehand.length > 0 &&
      `The patch leaves out changes that lay in the folder before the agent began. ${where}`,
  );
}

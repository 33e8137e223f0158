import type { FundingKind } from '../../app/contract/funding.ts';
import type { Worded } from '../../app/contract/message.ts';
import type { SessionRow } from '../../app/contract/sessions.ts';
import { age, columns, inline, lines, next, plural, quote } from './format.ts';
import { progressText } from './tasks.ts';

type Row = Worded<SessionRow>;

const PAYERS: Record<FundingKind, string> = {
  plan: 'plan quota',
  offpeak: 'off-peak',
  'start-plan': 'Start Plan',
};

/** A row stands under the first heading that fits it. */
const GROUPS: { heading: string; holds(row: Row): boolean; step: [string, string] | null }[] = [
  { heading: 'Needs you', holds: (row) => row.phase === 'pending', step: ['follow <id>', 'read a request'] },
  {
    heading: 'Interrupted',
    holds: (row) => row.phase === 'stale',
    step: ['resume', "in its checkout: go on with all of that repository's interrupted work"],
  },
  {
    heading: 'Ready to land, in this order',
    holds: (row) => row.taskState === 'ready',
    step: ['land <id> -m "<commit message>"', 'once you have read its `diff`'],
  },
  {
    heading: 'Failed',
    holds: (row) => row.taskState === 'failed',
    step: ['follow <id>', "for a failure's output, and what to do"],
  },
  { heading: 'Waiting', holds: (row) => row.taskState === 'waiting' || row.waitsForTicket, step: null },
  { heading: 'Running', holds: (row) => row.phase === 'running', step: null },
  {
    heading: 'Sessions with changes',
    holds: () => true,
    step: ['status <id>', 'see where a session stands'],
  },
];

function cellsOf(row: Row, showsFolder: boolean): string[] {
  const { taskDetail: task } = row;
  const size = task?.size;
  const facts = [
    size && `${plural(size.files, 'file')} +${size.added} -${size.removed}`,
    task && task.round > 0 && plural(task.round, 'round'),
    task && task.tokens > 0 && `${task.tokens} tokens`,
    task?.paidBy.map((kind) => PAYERS[kind]).join(' and '),
    task?.after && `after ${task.after}`,
    (showsFolder || !task) && (task ? row.repo : row.cwd),
  ];
  return [row.id, row.title || '-', age(row.updatedAt), facts.filter(Boolean).join(', ')].map(inline);
}

function remarkOn({ pendingTool, taskDetail: task, waitsForTicket, phase }: Row): string {
  if (pendingTool) return pendingTool === 'question' ? 'a question' : `permission to use ${pendingTool}`;
  if (phase === 'stale') return '';
  if (!task) return waitsForTicket ? 'for an off-peak ticket' : '';
  if (task.state === 'failed' || task.state === 'waiting') return progressText(task);
  return task.state === 'ready' ? '' : task.state;
}

/** The morning's summary. Tasks stand in the order in which they were made, which is one in which they can land. */
export function openWorkLines(rows: Row[]): string[] {
  const showsFolder = new Set(rows.map(({ repo }) => repo)).size > 1;
  const groups = GROUPS.map((group) => ({
    ...group,
    members: rows.filter((row) => GROUPS.find(({ holds }) => holds(row)) === group),
  })).filter(({ members }) => members.length > 0);
  const steps = groups.flatMap(({ step }) => (step ? [step] : []));
  return lines(
    groups.flatMap(({ heading, members }) => {
      const table = columns(
        members.map((row) => cellsOf(row, showsFolder)),
        '  ',
      );
      const remarks = members.map(remarkOn);
      return lines(
        `${heading}:`,
        ...table.map((line, at) => [line, ...(remarks[at] ? quote(remarks[at], '    ') : [])]),
      );
    }),
    '',
    next(
      ...(steps.length > 0
        ? steps
        : [['follow <id…> --panel', 'wait for the first of them'] satisfies [string, string]]),
    ),
  );
}

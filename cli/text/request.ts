import { escapeAllInvisible } from '../../app/contract/escape.ts';
import type { Worded } from '../../app/contract/message.ts';
import type {
  PendingPermission,
  PendingQuestion,
  PendingRequest,
  UnseenEdit,
} from '../../app/contract/requests.ts';
import type { Opening } from '../../app/contract/sandbox.ts';
import { inline, lines, next, plural, quote } from './format.ts';

const CHANGES_SHOWN = 30;

/** A tool's whole input, field by field. */
function inputLines(input: Record<string, unknown>): string[] {
  return Object.entries(input)
    .flatMap(([name, value]) => [
      `  ${/^\w+$/.test(name) ? name : JSON.stringify(name)}:`,
      ...quote(typeof value === 'string' ? value : JSON.stringify(value, null, 2)),
    ])
    .map(escapeAllInvisible);
}

export function editLines(edits: UnseenEdit[]): string[] {
  return edits.flatMap((edit, index) => [
    '',
    `Edit ${index + 1} of ${edits.length}: ${edit.toolName}(${edit.path})`,
    ...inputLines(edit.input),
  ]);
}

function openingLines(id: string, opening: Worded<Opening>): string[] {
  if (opening.kind !== 'command') return lines('', inline(opening.effect));
  const { effect, changes } = opening;
  return lines(
    '',
    effect,
    changes ? `Changed so far: ${plural(changes.length, 'file')}` : 'The changes so far could not be listed.',
    changes?.slice(0, CHANGES_SHOWN).map((path) => `  - ${inline(path)}`),
    changes?.length !== 0 && `\`diff ${id}\` shows them all.`,
  );
}

function permissionLines(id: string, request: Worded<PendingPermission>): string[] {
  const target = `${id} --request ${request.requestId}`;
  const edits = request.unseenEdits ?? [];
  const steps: [string, string][] = [
    [`approve ${target}`, 'allow it once, if the user agrees'],
    [`deny ${target}`, 'or refuse it (--reason says why)'],
    [`follow ${id} --panel`, 'then wait for the result'],
  ];
  const canAllow = request.options.some((option) => option.kind === 'allow_once');
  return lines(
    `Why it stopped (${request.ruleId ?? request.stage}):`,
    quote(request.why),
    request.opens && openingLines(id, request.opens),
    '',
    next(...steps.slice(canAllow ? 0 : 1)),
    '',
    edits.length > 0 &&
      `Approving also clears ${plural(edits.length, 'unreviewed edit')}, shown after the request.`,
    `The request, ${request.toolName}, down to "End of request":`,
    inputLines(request.input),
    request.reason ? ["  ZCode's reason for asking:", ...quote(request.reason)] : null,
    editLines(edits),
    'End of request.',
  );
}

function questionLines(id: string, { requestId, questions }: Worded<PendingQuestion>): string[] {
  const target = `${id} --request ${requestId}`;
  const slots = questions.map(({ options, multiSelect }) =>
    options.length === 0 ? '"<text>"' : multiSelect ? '"<option,option>"' : '"<option>"',
  );
  return lines(
    '',
    next(
      [`answer ${target} ${slots.join(' ')}`, 'answer by number, value or label'],
      [`deny ${target}`, 'or decline'],
      [`follow ${id} --panel`, 'then wait for the result'],
    ),
    questions.some(({ options }) => options.length > 0) &&
      'To answer question 1 in your own words, give --text 1="…" in place of its option.',
    questions.flatMap(({ question, header, multiSelect, options }, index) => [
      '',
      `Question ${index + 1}${multiSelect ? ' (choose any)' : ''}:`,
      ...quote(header ? `${header}: ${question}` : question),
      ...options.flatMap(({ label, value, description }, position) => {
        const name = value === label ? label : `${label} [${value}]`;
        return quote(inline(`  ${position + 1}. ${name}${description ? ` - ${description}` : ''}`));
      }),
    ]),
  );
}

/** The commands come before the request, because an agent's shell tool cuts long output short. */
export function requestLines(id: string, request: Worded<PendingRequest>, pendingCount: number): string[] {
  const wants = request.kind === 'permission' ? `permission to use ${request.toolName}` : 'an answer';
  return lines(
    `Session ${id} is waiting: the agent needs ${wants}.`,
    pendingCount > 1 && `This is the oldest of ${pendingCount} waiting requests.`,
    request.kind === 'permission' ? permissionLines(id, request) : questionLines(id, request),
  );
}

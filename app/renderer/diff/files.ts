import { diffArrays } from 'diff';
import { escapeAllInvisible } from '../../contract/escape.ts';
import type { WorkFile } from '../../contract/verdict.ts';

export interface Line {
  kind: 'added' | 'removed' | 'same';
  text: string;
  number?: number;
  crlf: boolean;
  /** The file ends here, without a newline. */
  unended?: true;
}

/** Lines that follow one another in the file. */
export interface Hunk {
  heading: string | null;
  lines: Line[];
}

export type FileHead = Pick<WorkFile, 'path' | 'added' | 'removed'> &
  Partial<WorkFile> & {
    /** These lines take the place of whatever the file held, which is not shown. */
    whole?: boolean;
  };

export interface DiffFile extends FileHead {
  hunks: Hunk[];
}

export type Field = [name: string, value: string];

/** Past this many differing lines, finding the shortest diff is slow: all the old lines go, all the new come. */
const MAX_EDIT_LENGTH = 1000;

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n');
}

function linesOfFile(text: string): string[] {
  return linesOf(text.replace(/\n$/, ''));
}

function toLine(kind: Line['kind'], raw: string, number?: number): Line {
  const crlf = raw.endsWith('\r');
  return { kind, text: crlf ? raw.slice(0, -1) : raw, number, crlf };
}

function compare(before: string[], after: string[]): Line[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return parts.flatMap(({ value, added, removed }) =>
    value.map((raw) => toLine(added ? 'added' : removed ? 'removed' : 'same', raw)),
  );
}

export function fieldsOf(input: Record<string, unknown>): Field[] {
  return Object.entries(input).map(([name, value]) => [
    escapeAllInvisible(name),
    escapeAllInvisible(typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '')),
  ]);
}

function changeOf(
  toolName: string,
  input: Record<string, unknown>,
  replaced = '',
): { lines: Line[]; used: string[] } | null {
  const { old_string: before, new_string: after, content } = input;
  if (toolName === 'Edit' && typeof before === 'string' && typeof after === 'string')
    return { lines: compare(linesOf(before), linesOf(after)), used: ['old_string', 'new_string'] };
  if (toolName === 'Write' && typeof content === 'string')
    return { lines: compare(linesOfFile(replaced), linesOfFile(content)), used: ['content'] };
  return null;
}

/** An Edit or a Write as a diff, with every field that the diff does not show. Null for any other input. */
export function editedFile(
  toolName: string,
  input: Record<string, unknown>,
  path: string,
  replaced?: string,
): { file: DiffFile; rest: Field[] } | null {
  const change = changeOf(toolName, input, replaced);
  if (!change) return null;
  const { lines, used } = change;
  const count = (kind: Line['kind']): number => lines.filter((line) => line.kind === kind).length;
  return {
    file: {
      path,
      whole: toolName === 'Write' && replaced === undefined,
      added: count('added'),
      removed: count('removed'),
      hunks: [{ heading: null, lines }],
    },
    rest: fieldsOf(input).filter(([name]) => name !== 'file_path' && !used.includes(name)),
  };
}

export function hunksOf(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  let lines: Line[] = [];
  let [oldNumber, newNumber] = [0, 0];
  for (const raw of linesOfFile(patch)) {
    const start = /^@@ -(\d+)\S* \+(\d+)/.exec(raw);
    const last = lines.at(-1);
    if (start) {
      [oldNumber, newNumber] = [Number(start[1]), Number(start[2])];
      lines = [];
      hunks.push({ heading: hunks.length > 0 ? raw : null, lines });
    } else if (raw.startsWith('+')) lines.push(toLine('added', raw.slice(1), newNumber++));
    else if (raw.startsWith('-')) lines.push(toLine('removed', raw.slice(1), oldNumber++));
    else if (raw.startsWith('\\') && last) last.unended = true;
    else {
      lines.push(toLine('same', raw.slice(1), newNumber++));
      oldNumber++;
    }
  }
  return hunks;
}

/** `mixed` is when the ending may be all that tells two lines apart. */
export function lineEndingsOf(hunks: Hunk[]): 'lf' | 'crlf' | 'mixed' {
  const ended = hunks.flatMap(({ lines }) => {
    // An edit has no line numbers, and its old and new text both stop short of a line's end.
    const lasts = ['added', 'removed'].map((other) => lines.findLast(({ kind }) => kind !== other));
    return lines.filter(
      (line) => line.crlf || !(line.unended || (line.number === undefined && lasts.includes(line))),
    );
  });
  if (!ended.some((line) => line.crlf)) return 'lf';
  return ended.every((line) => line.crlf) ? 'crlf' : 'mixed';
}

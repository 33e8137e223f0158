import { diffChars } from 'diff';
import { isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, visit } from 'yaml';
import { ExecutorError } from '../../contract/errors.ts';
import { normalizeGlob } from './scope.ts';

export interface TaskHeader {
  scope: string[] | null;
  checks: string[] | null;
}

const KEYS = ['scope', 'checks'] as const;
type Key = (typeof KEYS)[number];

const EXAMPLES: Record<Key, string> = {
  scope: 'scope: ["src/**", "test/**"]',
  checks: 'checks: ["npm test"]',
};

/** A fault at an offset into the header. */
class HeaderFault extends Error {
  readonly offset: number;

  constructor(at: Node | number, message: string) {
    super(message);
    this.offset = typeof at === 'number' ? at : (at.range?.[0] ?? 0);
  }
}

/** Reads `scope` and `checks` from a task file's front matter. `path` is for messages. */
export function parseTaskHeader(text: string, path: string): TaskHeader {
  const lines = text.split(/\r\n|\r|\n/);
  // Trimming also drops a byte order mark.
  const opening = lines.findIndex((line) => line.trim() !== '');
  if (lines[opening]?.trim() !== '---') return { scope: null, checks: null };
  const refuse = (index: number, message: string): ExecutorError =>
    new ExecutorError('task-header', `${path}, line ${index + 1}: ${message}`);

  const closing = lines.findIndex((line, index) => index > opening && /^(---|\.\.\.)\s*$/.test(line));
  if (closing === -1)
    throw refuse(opening, 'the header that starts here never ends. Close it with a line of ---.');
  // Text copied from a web page or a chat has no-break spaces.
  const source = lines
    .slice(opening + 1, closing)
    .join('\n')
    .replaceAll('\u00a0', ' ');
  try {
    return readHeader(source);
  } catch (error) {
    if (!(error instanceof HeaderFault)) throw error;
    throw refuse(opening + source.slice(0, error.offset).split('\n').length, error.message);
  }
}

function readHeader(source: string): TaskHeader {
  const control = source.search(/[^\P{Cc}\t\n]/u);
  if (control !== -1)
    throw new HeaderFault(control, 'this line holds an invisible control character. Type it again.');
  // The failsafe schema reads every value as text, so that `true` is a command and `2024` a folder.
  const document = parseDocument(source, { schema: 'failsafe', prettyErrors: false });
  visit(document, {
    Node(_, node) {
      const sign = isAlias(node) ? '*' : node.tag ? '!' : null;
      if (!sign) return;
      // A tag stands before its node's own range.
      const offset = source.lastIndexOf(sign, node.range?.[0]);
      throw new HeaderFault(
        offset,
        `YAML gives a leading ${sign} its own meaning. Put the value in quotes, as in "${sign === '*' ? '**/*.ts' : '!src/legacy/**'}".`,
      );
    },
  });
  const [error] = document.errors;
  if (error) {
    const advice = 'Indent with spaces, and put each glob and command in quotes.';
    throw new HeaderFault(error.pos[0], `the header is not valid YAML (${error.message}). ${advice}`);
  }

  const header: TaskHeader = { scope: null, checks: null };
  const { contents } = document;
  if (contents === null) return header;
  if (!isMap(contents)) {
    throw new HeaderFault(contents, `expected a key, a colon and a space, as in ${EXAMPLES.scope}.`);
  }
  for (const { key, value } of contents.items) {
    const name = String(key);
    const meant = KEYS.find((known) => resembles(name, known));
    // Other front matter, such as a title, is the author's own.
    if (!meant) continue;
    if (meant !== name.toLowerCase())
      throw new HeaderFault(key, `unknown key "${name}". Did you mean "${meant}"?`);
    if (header[meant]) throw new HeaderFault(key, `${meant} is given twice. Write one list.`);
    header[meant] = readList(meant, key, value);
  }
  return header;
}

function resembles(name: string, known: Key): boolean {
  return diffChars(name.toLowerCase(), known, { maxEditLength: 2 }) !== undefined;
}

function readList(key: Key, keyNode: Node, value: Node | null): string[] {
  const items = isSeq(value) ? value.items : [value];
  const texts = items.map((item) => {
    const at = isNode(item) ? item : keyNode;
    if (item !== null && !isScalar(item)) {
      const advice = 'Put a value that holds ": " or starts with a bracket in quotes';
      throw new HeaderFault(at, `${key} takes a list of text. ${advice}, as in ${EXAMPLES[key]}.`);
    }
    const text = String(item?.value ?? '').trim();
    const problem = findProblem(key, text, isSeq(value));
    if (problem) throw new HeaderFault(at, `${problem}, as in ${EXAMPLES[key]}.`);
    return text;
  });
  if (texts.length === 0 && key === 'scope') {
    throw new HeaderFault(
      keyNode,
      `scope is empty. Leave it out, or list what may change, as in ${EXAMPLES.scope}.`,
    );
  }
  return texts;
}

function findProblem(key: Key, text: string, inList: boolean): string | null {
  if (text === '' || text === '!') return `${key} has an empty value. Remove it or fill it in`;
  if (/^[“”‘’]/.test(text)) return `${text} is in curly quotes. Use straight ones`;
  if (text.includes('\n') && (key === 'scope' || !inList)) return `${key} spans several lines. Write a list`;
  if (key === 'checks') return null;
  if (/[,，]|\*\s+\S/.test(text.replace(/\{.*\}/, '')))
    return `"${text}" looks like several globs. Write a list`;
  if (/^(\/|~\/|[a-z]:\/)|(^|\/)\.\.(\/|$)/i.test(normalizeGlob(text.replace(/^!/, '')))) {
    return `"${text}" is not inside the worktree. Write it relative to the worktree`;
  }
  return null;
}

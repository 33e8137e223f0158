import { parseDocument } from 'yaml';
import { say } from '../../../contract/say.ts';
import { BLOCK_MARK, type Entry } from './entries.ts';
import { BULLET, EXAMPLES, HeaderFault, indentOf, isBlankOrComment, type Key, type Line } from './line.ts';

/** One value of a key. Unless it is `exact`, by quotes or a `|` block, it may be several that were run together. */
export interface Item extends Line {
  exact: boolean;
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'/s;
const ALL_QUOTED = new RegExp(`^(?:${QUOTED.source})$`, 's');
/** Quoted text, a brace or bracket group, or any one character. */
const PIECE = new RegExp(String.raw`${QUOTED.source}|\\.|\{[^{}]*\}|\([^()]*\)|.`, 'gs');
const SHELL_TEST = /^\[\[ |^\[ (! )?(-[a-z] |("\$[^"]*"|\$\S+|\$\(.*\)) (!?==?|-\w\w) )/;

/** The text with what is quoted or grouped blanked out, at the same length. */
export function outsideQuotes(text: string): string {
  return text.replace(PIECE, (piece) => (piece.length > 1 ? '_'.repeat(piece.length) : piece));
}

/** A `#` within quotes belongs to the command, though YAML would cut there. */
function withoutComment(key: Key, line: Line): string {
  const text = line.text.trim();
  const start = outsideQuotes(text).search(/(?<=^|\s)#/);
  if (start === -1) return text;
  const kept = text.slice(0, start).trimEnd();
  if (key !== 'scope' && /^#[^\s#]/.test(text.slice(start)) && !/^$|^["'[].*["'\],]$/.test(kept))
    throw new HeaderFault(line, say('header-comment', { rest: text.slice(start) }));
  return kept;
}

/** Lines make one command only where the shell's own signs say so. YAML would fold any two. */
function joinWrapped(key: Key, lines: Line[]): string {
  return lines.reduce((joined, line) => {
    if (joined === '') return line.text;
    if (/(\\|&&|\|)$/.test(joined) || /^(&&|\||--\w)/.test(line.text))
      return `${joined.replace(/\s*\\$/, '')} ${line.text}`;
    throw new HeaderFault(line, say('header-folded', { key }));
  }, '');
}

function itemOf(key: Key, line: Line): Item {
  const text = line.text.trim().replace(/(?<=^["'`“].*["'`”])[,，]$/, '');
  const unwrapped = /^`([^`]*)`$|^[“”]([^“”]*)[“”]$|^[‘’]([^‘’]*)[‘’]$/.exec(text)?.slice(1).join('');
  if (unwrapped !== undefined) return { ...line, text: unwrapped.trim(), exact: false };
  if (ALL_QUOTED.test(text)) {
    // In "src\test" the backslash parts two folders.
    if (key === 'scope' && /^"[^"]*\\[^\\u"][^"]*"$/.test(text.replaceAll('\\\\', '')))
      return { ...line, text: text.slice(1, -1), exact: true };
    const document = parseDocument(text, { schema: 'failsafe' });
    const value = String(document.contents).trim();
    if (document.errors.length > 0 || /[^\P{Cc}\t\n]/u.test(value))
      throw new HeaderFault(line, say('header-backslash'));
    return { ...line, text: value, exact: true };
  }
  // A command may start with a quoted program, as in `"$PYTHON" -m pytest`.
  if (/^["'`“”‘’]/.test(text) && !/^(["'])[^\s"']+\1(\/|\s+[^\s"'])/.test(text))
    throw new HeaderFault(line, say('header-quotes', { example: EXAMPLES[key] }));
  if (/^[\w-]+:(\s|$)|^- |^\{.*: |^\[\s*["'](?!\$)/.test(text))
    throw new HeaderFault(line, say('header-not-text', { key, example: EXAMPLES[key] }));
  return { ...line, text, exact: false };
}

/** `[a, b]`, on one line or several. The brackets may be missing. */
function commaItems(key: Key, lines: Line[]): Item[] {
  const groups: Line[][] = [[]];
  for (const line of lines) {
    const masked = outsideQuotes(line.text);
    if (key !== 'scope' && /[^\s_],[^\s_]/.test(masked))
      throw new HeaderFault(line, say('header-comma', { key }));
    let start = 0;
    for (const { index, 0: comma } of masked.matchAll(/[,，、]|$/g)) {
      const text = line.text.slice(start, index).trim();
      if (text) groups.at(-1)?.push({ ...line, text });
      if (comma) groups.push([]);
      start = index + 1;
    }
  }
  return groups.flatMap((group) => scalarItems(key, group));
}

function scalarItems(key: Key, lines: Line[]): Item[] {
  const [first] = lines;
  if (!first) return [];
  // A path is never wrapped, so each line is one.
  if (key === 'scope') return lines.map((line) => itemOf(key, line));
  return [itemOf(key, { ...first, text: joinWrapped(key, lines) })];
}

function blockItems(key: Key, mark: string, head: Line, below: Line[]): Item[] {
  const first = below.find(({ text }) => text !== '');
  if (!first) return [{ ...head, text: '', exact: true }];
  const margin = first.text.slice(0, first.text.search(/\S/));
  const lines = below.filter(
    (line) => !(isBlankOrComment(line) && line.text && indentOf(line) < indentOf(first)),
  );
  if (key === 'scope' || first.text.trimStart().startsWith('- '))
    return itemsOf(key, { head: { ...head, text: '' }, below });
  if (mark === '>') {
    const words = lines.flatMap((line) => (line.text ? { ...line, text: line.text.trim() } : []));
    return [{ ...first, text: joinWrapped(key, words), exact: true }];
  }
  const outdented = lines.find(({ text }) => text !== '' && !text.startsWith(margin));
  if (outdented) throw new HeaderFault(outdented, say('header-uneven-script'));
  const script = lines.map(({ text }) => text.slice(margin.length)).join('\n');
  return [{ ...first, text: script.trim(), exact: true }];
}

/** What follows a key or a bullet. */
function valueItems(key: Key, { head, below }: Entry, mayBeList: boolean): Item[] {
  const mark = BLOCK_MARK.exec(head.text)?.[1];
  if (mark) return blockItems(key, mark, head, below);
  const lines = [head, ...below]
    .map((line) => ({ ...line, text: withoutComment(key, line) }))
    .filter(({ text }) => text !== '');
  const whole = lines.map(({ text }) => text).join(' ');
  const isFolderName = key === 'scope' && /^\[[^\]]*\][/.]/.test(whole);
  if (mayBeList && /^[[【［]/.test(whole) && !SHELL_TEST.test(whole) && !isFolderName) {
    if (!/[\]】］]$/.test(whole))
      throw new HeaderFault(head, say('header-open-list', { example: EXAMPLES[key] }));
    const inner = lines.map((line, at) => ({
      ...line,
      text: line.text.slice(at === 0 ? 1 : 0, at === lines.length - 1 ? -1 : undefined),
    }));
    return commaItems(key, inner);
  }
  if (/^(["'“]).*["'”]\s*[,，、]\s*\1.*["'”]$/.test(whole) && !ALL_QUOTED.test(whole))
    return commaItems(key, lines);
  return lines.length > 0 ? scalarItems(key, lines) : [{ ...head, text: '', exact: false }];
}

/** A key's values: one, a list in brackets, or a list with bullets. */
export function itemsOf(key: Key, { head, below }: Entry): Item[] {
  const own: Entry = { head, below: [] };
  const bullets: Entry[] = [];
  let blockIndent = BLOCK_MARK.test(head.text) ? -1 : Infinity;
  for (const line of below) {
    if (indentOf(line) > blockIndent || !BULLET.test(line.text)) {
      (bullets.at(-1) ?? own).below.push(line);
      continue;
    }
    const text = line.text.replace(BULLET, '');
    bullets.push({ head: { ...line, text }, below: [] });
    blockIndent = BLOCK_MARK.test(text) ? indentOf(line) : Infinity;
  }
  const hasOwn = bullets.length === 0 || ![head, ...own.below].every(isBlankOrComment);
  return [
    ...(hasOwn ? valueItems(key, own, true) : []),
    ...bullets.flatMap((entry) => valueItems(key, entry, false)),
  ];
}

import { parseDocument, stringify } from 'yaml';
import { LIMITS } from '../../../contract/limits.ts';
import { say } from '../../../contract/say.ts';
import {
  BULLET,
  EXAMPLES,
  HeaderFault,
  indentOf,
  isBlankOrComment,
  type Key,
  keyLineOf,
  type Line,
  meantBy,
  STARTS_WITH_KEY,
} from './line.ts';

/** A key's line, cut down to what follows the colon, and the lines that belong to it. */
export interface Entry {
  head: Line;
  below: Line[];
}

/** `|` or `>`, by which the indented lines below are one value. */
export const BLOCK_MARK = /^([|>])[-+\d]{0,2}(\s+#.*)?$/;

function refuseOversize(lines: Line[]): void {
  let size = 0;
  for (const line of lines) {
    size += line.text.length + 1;
    if (size > LIMITS.taskHeaderCharacters)
      throw new HeaderFault(line, say('header-too-long', { limit: LIMITS.taskHeaderCharacters }));
  }
}

/** A program may write the header as one JSON object. */
function asKeyLines(lines: Line[]): Line[] {
  const start = lines.find((line) => !isBlankOrComment(line));
  if (!start?.text.trimStart().startsWith('{')) return lines;
  const document = parseDocument(lines.map(({ text }) => text).join('\n'), { schema: 'failsafe' });
  if (document.errors.length > 0)
    throw new HeaderFault(start, say('header-no-key', { example: EXAMPLES.scope }));
  return stringify(document.toJS(), { lineWidth: 0, defaultStringType: 'QUOTE_DOUBLE' })
    .split('\n')
    .map((text) => ({ index: start.index, text }));
}

/** With no closing fence, a later horizontal rule would make the task's own bullets into commands. */
function refuseHeadings(lines: Line[]): void {
  for (const [at, line] of lines.entries()) {
    if (!/^#+ /.test(line.text)) continue;
    const before = lines.slice(0, at).findLast((each) => !isBlankOrComment(each));
    const after = lines.slice(at).find((each) => !isBlankOrComment(each));
    if (!before || !after || indentOf(after) > 0 || keyLineOf(after.text)?.key) continue;
    const isSetApart = lines[at + 1]?.text === '';
    const goesOn =
      keyLineOf(before.text)?.value === '' ||
      (indentOf(before) === 0 && BULLET.test(before.text) && lines[at - 1]?.text !== '');
    if (isSetApart || (BULLET.test(after.text) && !goesOn))
      throw new HeaderFault(line, say('header-heading'));
  }
}

/** Our keys. Other front matter, such as a title, is the author's own, and need not be valid YAML. */
export function entriesOf(typed: Line[]): Map<Key, Entry> {
  refuseOversize(typed);
  const lines = asKeyLines(typed);
  refuseHeadings(lines);
  const entries = new Map<Key, Entry>();
  let current: { entry: Entry; isOurs: boolean; indent: number } | undefined;
  let stray: Line | undefined;
  let blockIndent = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    if (/[^\P{Cc}\t]/u.test(line.text)) throw new HeaderFault(line, say('header-control-character'));
    const indent = indentOf(line);
    if (isBlankOrComment(line) || indent > blockIndent) {
      current?.entry.below.push(line);
      continue;
    }
    const isItem = BULLET.test(line.text);
    const found = isItem ? null : keyLineOf(line.text);
    const isInside = current !== undefined && (isItem || indent > current.indent);
    blockIndent = BLOCK_MARK.test(found?.value ?? line.text.replace(BULLET, '').trim()) ? indent : Infinity;
    if (found && (!isInside || (found.key && current?.isOurs))) {
      const { name, key, value } = found;
      const meant = key ? undefined : meantBy(name);
      if (meant) throw new HeaderFault(line, say('header-unknown-key', { name, meant }));
      if (key && entries.has(key)) throw new HeaderFault(line, say('header-key-twice', { key }));
      current = { entry: { head: { ...line, text: value }, below: [] }, isOurs: key !== undefined, indent };
      if (key) entries.set(key, current.entry);
    } else if (
      !current?.isOurs &&
      /^(scope|setup|checks)\b\s*([:：=]|\S*[/*[])/i.test(line.text.replace(BULLET, '').trim())
    ) {
      throw new HeaderFault(line, say('header-no-key', { example: EXAMPLES.scope }));
    } else if (isInside || /^\s*[\]】］]/.test(line.text)) current?.entry.below.push(line);
    else stray ??= line;
  }
  if (stray && (entries.size > 0 || STARTS_WITH_KEY.test(stray.text)))
    throw new HeaderFault(stray, say('header-no-key', { example: EXAMPLES.scope }));
  return entries;
}

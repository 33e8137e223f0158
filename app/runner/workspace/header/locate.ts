import { say } from '../../../contract/say.ts';
import {
  CODE_FENCE,
  HeaderFault,
  indentOf,
  isBlankOrComment,
  isFence,
  type Key,
  keyLineOf,
  type Line,
  RULE,
  STARTS_WITH_KEY,
} from './line.ts';
import { isProse, type Setting, settingsIn } from './settings.ts';

/** The header's lines, and the indexes of the first and last lines of its fences. */
export interface Block {
  lines: Line[];
  first: number;
  last: number;
}

/** A fence that is indented further is part of a script, and code closes only what code opened. */
function closingAfter(lines: Line[], start: Line): Line | undefined {
  const closes = (line: Line): boolean =>
    RULE.test(line.text) || line.text === '...' || (CODE_FENCE.test(start.text) && isFence(line));
  return lines.slice(start.index + 1).find((line) => closes(line) && indentOf(line) <= indentOf(start) + 1);
}

function blockFrom(lines: Line[], opening: Line): Block {
  const closing = closingAfter(lines, opening);
  if (!closing) throw new HeaderFault(opening, say('header-unclosed'));
  const wrapped = [lines[opening.index - 1], lines[closing.index + 1]].every((line) =>
    CODE_FENCE.test(line?.text ?? ''),
  );
  return {
    lines: lines.slice(opening.index + 1, closing.index),
    first: opening.index - Number(wrapped),
    last: closing.index + Number(wrapped),
  };
}

/** Front matter as it should be. A horizontal rule above prose is none. */
function blockAtTop(lines: Line[]): Block | null {
  const opening = lines.find(({ text }) => text !== '');
  if (!opening || !RULE.test(opening.text)) return null;
  const closing = closingAfter(lines, opening);
  const { text = '' } =
    lines.slice(opening.index + 1, closing?.index).find((line) => !isBlankOrComment(line)) ?? {};
  const start = keyLineOf(text);
  if (STARTS_WITH_KEY.test(text) || (closing && (start || /^\s*(\{|$)/.test(text))))
    return blockFrom(lines, opening);
  return null;
}

/** A header below a title or other text, in a code fence, or without its first fence. */
function blockAround(lines: Line[], { line, inCode }: Setting): Block {
  const above = lines.slice(0, line.index);
  const opening = above.findLast((each) => isFence(each) || isProse(each));
  const followsProse = (opening && isFence(opening) ? above.slice(0, opening.index) : above).some(
    (each) => isProse(each) || (inCode && keyLineOf(each.text)),
  );
  // Below prose, code may be an example.
  if (keyLineOf(line.text) && !(inCode && followsProse)) {
    if (opening && isFence(opening)) return blockFrom(lines, opening);
    const closing = !followsProse && closingAfter(lines, line);
    if (closing)
      return { lines: lines.slice(line.index, closing.index), first: line.index, last: closing.index };
  }
  throw new HeaderFault(line, say('header-misplaced'));
}

export function locateHeader(lines: Line[]): Block | null {
  const atTop = blockAtTop(lines);
  const settings = settingsIn(lines).filter(({ inCode }) => !(inCode && atTop));
  const [first] = settings;
  // Front matter that an editor added may stand above the header.
  if (
    atTop &&
    (!first || first.line.index < atTop.last || atTop.lines.some(({ text }) => keyLineOf(text)?.key))
  )
    return atTop;
  if (!first) return null;
  const block = blockAround(lines, first);
  if (block.first === atTop?.last) throw new HeaderFault(first.line, say('header-misplaced'));
  return block;
}

/** A setting outside the header would be dropped without a word. The text may repeat what the header has. */
export function refuseStraySettings(lines: Line[], { first, last }: Block, given: ReadonlySet<Key>): void {
  for (const { key, line, inCode } of settingsIn(lines)) {
    if (inCode || (line.index >= first && line.index <= last)) continue;
    const startsAnother =
      line.text.startsWith(key) && line.index - 1 > last && RULE.test(lines[line.index - 1]?.text ?? '');
    if (!given.has(key) || startsAnother) throw new HeaderFault(line, say('header-misplaced'));
  }
}

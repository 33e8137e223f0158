import { say } from '../../../contract/say.ts';
import { BULLET, HeaderFault, indentOf, isBlankOrComment, type Key, keyLineOf, type Line } from './line.ts';

/** Three hyphens, or what a person or an editor makes of them. */
const RULE = /^\s*(?:(?:[-－] ?){2,}|[—–][—– -]*|[*_=+]{3,})\s*(?:ya?ml|#.*)?$/i;
const CODE_FENCE = /^\s*(`{3,}|~{3,})[^`]*$/;

const SENTENCE =
  /^\p{sc=Han}[^/*]*$|[\p{L})`][.。]$|(^|\s)(the|an?|of|to|is|are|be|that|this|only|must|should|sure|and|not?|none)(\s|$)/iu;
const PATH = /[/*]|^[\w.-]+\.[a-z]+$/;
const COMMAND =
  /^(\.\/|(npm|npx|pnpm|yarn|bun|deno|node|tsc|pytest|python3?|uv|ruff|cargo|go|make|mvn|gradle|dotnet|bash|sh|true|false)(\s|$)|(test|grep) -)/;

/** The header's lines, and the indexes of the first and last lines of its fences. */
export interface Block {
  lines: Line[];
  first: number;
  last: number;
}

/** A line that gives one of our keys a value, and is not prose that happens to start with that word. */
interface Setting {
  key: Key;
  line: Line;
  inCode: boolean;
}

const isFence = ({ text }: Line): boolean => RULE.test(text) || CODE_FENCE.test(text);

function settingsIn(lines: Line[]): Setting[] {
  const settings: Setting[] = [];
  let openFence: string | undefined;
  for (const line of lines) {
    const fence = CODE_FENCE.exec(line.text)?.[1];
    if (fence && (!openFence || fence.startsWith(openFence))) openFence = openFence ? undefined : fence;
    const bare = line.text.replace(/^(?:>\s*|-{2,}\s*|<!--\s*|- (?=[a-z]))/, '');
    const { name, key, value = '' } = keyLineOf(bare) ?? {};
    if (!key || (/^\s*\*/.test(bare) && name !== key)) continue;
    const below = lines.slice(line.index + 1, line.index + 4).find((next) => !isBlankOrComment(next));
    const given = /^[|>[]?-?$/.test(value) ? (below?.text.replace(BULLET, '') ?? '') : value;
    const first = given.replace(/\s#.*|\s--+>?$|["'`“”[\]]/g, '').trim();
    const inCode = openFence !== undefined || indentOf(line) >= 4;
    const isPlainly =
      key === 'scope'
        ? first.split(/[\s,，、]+/).every((word) => PATH.test(word))
        : COMMAND.test(first) && !SENTENCE.test(first);
    // Code has keys of these names too, and prose has "Setup: npm ci" for its reader.
    const isLikely = name === key && !inCode && bare === line.text && first !== '' && !SENTENCE.test(first);
    const isFenced = name === key && RULE.test(lines[line.index - 1]?.text ?? '') && !SENTENCE.test(first);
    if (isLikely || isFenced || (isPlainly && (name === key || key !== 'setup')))
      settings.push({ key, line, inCode });
  }
  return settings;
}

/** A fence that is indented further is part of a script. */
function closingAfter(lines: Line[], start: Line): Line | undefined {
  return lines
    .slice(start.index + 1)
    .find((line) => (isFence(line) || line.text === '...') && indentOf(line) <= indentOf(start) + 1);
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
  if (/^\s*(scope|setup|checks)\b/.test(text) || (closing && (start || /^\s*(\{|$)/.test(text))))
    return blockFrom(lines, opening);
  return null;
}

/** A header below a title or other text, in a code fence, or without its first fence. */
function blockAround(lines: Line[], { line, inCode }: Setting): Block {
  const above = lines.slice(0, line.index);
  const isProse = (each: Line): boolean =>
    !isBlankOrComment(each) && !isFence(each) && !keyLineOf(each.text) && !/^\s|^- /.test(each.text);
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

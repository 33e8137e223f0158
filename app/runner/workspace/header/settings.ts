import {
  BULLET,
  CODE_FENCE,
  indentOf,
  isBlankOrComment,
  isFence,
  type Key,
  keyLineOf,
  type Line,
  meantBy,
  RULE,
} from './line.ts';

/** A line that gives one of our keys a value, and is not prose that happens to start with that word. */
export interface Setting {
  key: Key;
  line: Line;
  inCode: boolean;
}

const PATH = /[/*]|^[\w.-]+\.[a-z]+$/;
const TOOL =
  /^(\.\/|(npm|npx|pnpm|yarn|bun|deno|node|tsc|pytest|python3?|uv|ruff|cargo|go|make|mvn|gradle|dotnet|bash|sh)(\s|$)|(test|grep) -)/;
const SHELL_SIGN = /\s-|[/*=|&$<>]|\.\w/;
const SMALL_WORD =
  /(^|\s)((the|an?|of|to|is|are|be|it|that|this|each|must|should|sure|and|not?|none)\s+\p{L}|only(\s|$))/iu;
const HEADER_LANGUAGE = /^[\s`~]*(ya?ml|md|markdown|te?xt)?$/i;
/** How far from a key its fences are looked for. */
const NEARBY_LINES = 100;

function isSentence(text: string): boolean {
  if (TOOL.test(text) && SHELL_SIGN.test(text)) return false;
  if (/^\p{sc=Han}[^/*]*$|[\p{L})][.。]$/u.test(text) || SMALL_WORD.test(text)) return true;
  return !TOOL.test(text) && !SHELL_SIGN.test(text) && text.split(/\s+/).length > 2;
}

export function isProse(line: Line): boolean {
  return (
    !isBlankOrComment(line) &&
    !isFence(line) &&
    !keyLineOf(line.text) &&
    !/^\s/.test(line.text) &&
    !BULLET.test(line.text)
  );
}

/** The fences on either side of a line, where only keys and their values lie between. */
function fencesAround(lines: Line[], { index }: Line): [opening?: Line, closing?: Line] {
  const ends = (line: Line): boolean => isFence(line) || isProse(line);
  const above = lines.slice(Math.max(0, index - NEARBY_LINES), index).findLast(ends);
  const below = lines.slice(index + 1, index + NEARBY_LINES).find(ends);
  return [above && isFence(above) ? above : undefined, below && isFence(below) ? below : undefined];
}

function keySetBy(lines: Line[], line: Line, inCode: boolean): Key | undefined {
  const bare = line.text.replace(/^(?:>\s*|-{2,}\s*|<!--\s*|- (?=[a-z]))/, '');
  const { name = '', key: exact, value = '' } = keyLineOf(bare) ?? {};
  const key = exact ?? meantBy(name);
  // Bold and capitalised, it is a label for the reader.
  if (!key || (/^\s*\*/.test(bare) && name !== key)) return undefined;
  const below = lines.slice(line.index + 1, line.index + 4).find((next) => !isBlankOrComment(next));
  const given = /^[|>[]?-?$/.test(value) ? (below?.text.replace(BULLET, '') ?? '') : value;
  const first = given.replace(/\s#.*|\s--+>?$|["'`“”[\]]/g, '').trim();
  const isPlain =
    key === 'scope' ? first.split(/[\s,，、]+/).every((word) => PATH.test(word)) : TOOL.test(first);
  const isText = first === '' || (isSentence(first) && !(isPlain && key === 'scope'));
  const [opening, closing] = fencesAround(lines, line);
  const opensTheFile = (fence: Line): boolean =>
    lines.findIndex((each) => !isBlankOrComment(each)) === fence.index;
  if (opening && closing && (RULE.test(opening.text) || opensTheFile(opening)))
    return name === key || !isText ? key : undefined;
  if (isText) return undefined;
  // Code has keys of these names too, and prose has "Setup: npm ci" for its reader.
  if (name === key) return isPlain || (!inCode && bare === line.text) ? key : undefined;
  return exact && exact !== 'setup' && isPlain ? key : undefined;
}

export function settingsIn(lines: Line[]): Setting[] {
  const settings: Setting[] = [];
  let open: { fence: string; mayBeHeader: boolean } | undefined;
  for (const line of lines) {
    const fence = CODE_FENCE.exec(line.text)?.[1];
    if (fence && !open) open = { fence, mayBeHeader: HEADER_LANGUAGE.test(line.text) };
    else if (open && fence?.startsWith(open.fence)) open = undefined;
    const inCode = open !== undefined || indentOf(line) >= 4;
    const key = open?.mayBeHeader === false ? undefined : keySetBy(lines, line, inCode);
    if (key) settings.push({ key, line, inCode });
  }
  return settings;
}

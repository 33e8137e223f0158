import { say } from '../../../contract/say.ts';
import { normalizeGlob } from '../scope.ts';
import { type Item, outsideQuotes } from './items.ts';
import { EXAMPLES, HeaderFault, type Key } from './line.ts';

const HEREDOC = /(?<!<)<<(-?)\s*["'\\]?([A-Za-z_]\w*)/g;
/** The shell takes these for letters, so `a ＆＆ b` would never run b. */
const LOOK_ALIKE = /[“”‘’＂＇＆｜；，、＞＜＄＝－\u3000]|(?<=\s)[–—]/;

function globsOf(item: Item): string[] {
  const text = item.text.replace(/[／＊！．]/g, (sign) => sign.normalize('NFKC'));
  // Commas within braces are a glob's own. In quotes, one with no sign of a glob around it is part of a name.
  const separator = item.exact ? /\n|(?<=[*/])[,，、;；](?![^{]*\})/ : /[,，、;；](?![^{]*\})/;
  return text.split(separator).flatMap((part) => {
    const glob = part.trim().replace(/^!\s+/, '!');
    const words = glob.split(/\s+/);
    const isComplete = (word: string, at: number): boolean =>
      /[/*]$|\*[^/]*$/.test(word) || (at > 0 && at === words.length - 1 && /\/|\.\w+$/.test(word));
    if (words.length === 1 || words.every(isComplete)) return glob ? words : [];
    if (item.exact && !/[*/,]\s/.test(glob)) return [glob];
    throw new HeaderFault(item, say('header-several-globs', { text: glob }));
  });
}

function checkedGlob(item: Item, glob: string): string {
  const example = EXAMPLES.scope;
  if (glob === '!') throw new HeaderFault(item, say('header-empty-value', { key: 'scope', example }));
  if (/^!?["`“”]|["`“”]$|^-\S|[「」。]|[*/]\.$|^\(.*\*\)$|^\[[^\]]*$/.test(glob) && !item.exact)
    throw new HeaderFault(item, say('header-quotes', { example }));
  if (/^(\/|~(\/|$)|[a-z]:\/)|(^|\/)\.\.(\/|$)/i.test(normalizeGlob(glob.replace(/^!/, ''))))
    throw new HeaderFault(item, say('header-glob-outside', { text: glob, example }));
  return glob;
}

/** The shell only warns of a here-document that never ends, and takes the commands after it for its text. */
function refuseOpenHeredocs(item: Item): void {
  for (const { 1: dash, 2: word = '', index } of item.text.matchAll(HEREDOC)) {
    const later = item.text.slice(index).split('\n').slice(1);
    if (later.some((line) => (dash ? line.replace(/^\t+/, '') : line) === word)) continue;
    // Otherwise it may be a shift, in a quoted program.
    if (later.some((line) => line.trim() === word) || /^EO[A-Z]$/.test(word))
      throw new HeaderFault(item, say('header-heredoc', { word }));
  }
}

function commandOf(key: Key, item: Item): string {
  const text = item.text.replace(/^\$ /, '');
  refuseOpenHeredocs(item);
  const bare = outsideQuotes(text).replace(/(^|\s)#.*/g, '');
  // A here-document may hold any text.
  const sign = (text.includes('<<') ? /＆＆|｜｜/ : LOOK_ALIKE).exec(bare)?.[0];
  if (sign) throw new HeaderFault(item, say('header-look-alike', { sign }));
  if (!item.exact && /,(\s|$)/.test(bare)) throw new HeaderFault(item, say('header-comma', { key }));
  if (text.startsWith('-') || (!item.exact && /\s(scope|setup|checks):\s/.test(bare)))
    throw new HeaderFault(item, say('header-not-text', { key, example: EXAMPLES[key] }));
  return text;
}

/** The globs or commands that an item gives. */
export function valuesOf(key: Key, item: Item): string[] {
  if (item.text === '')
    throw new HeaderFault(item, say('header-empty-value', { key, example: EXAMPLES[key] }));
  return key === 'scope' ? globsOf(item).map((glob) => checkedGlob(item, glob)) : [commandOf(key, item)];
}

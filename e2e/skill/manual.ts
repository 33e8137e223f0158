import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { COMMANDS } from '../../cli/commands.ts';
import { optionsOf } from '../../cli/flags.ts';

const FENCE = /^ *```.*\n([\s\S]*?)^ *```/gm;
const SPAN = /`([^`\n]+)`/g;

export const FLAGS = new Map(
  COMMANDS.map(({ name, flags, noJson }) => [
    name,
    [...optionsOf(flags).map(({ long }) => long), '--help', ...(noJson ? [] : ['--json'])],
  ]),
);
const PROGRAM_FLAGS = ['--help', '--version'];
const ANY_FLAG = [...PROGRAM_FLAGS, ...FLAGS.values()].flat();

function lacking(words: string, known: string[], owner: string): string[] {
  const flags = words.split(' -- ')[0].match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];
  return flags.filter((flag) => !known.includes(flag)).map((flag) => `${owner} has no ${flag}`);
}

function judgeCall(call: string): string[] {
  const name = /^[a-z][\w-]*/.exec(call)?.[0];
  if (!name) return lacking(call, call.startsWith('-') ? PROGRAM_FLAGS : ANY_FLAG, 'the CLI');
  const known = FLAGS.get(name);
  return known ? lacking(call, known, name) : [`there is no command ${name}`];
}

/** Each call of our program in a line of code, without its quoted text and up to the shell's next operator. */
function callsIn(line: string): string[] {
  const program =
    /(?:^ *|[|&;($] *|\w+=\S* +|\b(?:npx|node) +)(?:\S*\/)?(?:zcode-executor|cli\.cjs) +([^|&;#)]*)/g;
  return [...line.replace(/"[^"]*"|'[^']*'/g, '""').matchAll(program)].map(([, call]) => call);
}

/** Prose leaves the program's name out: `send --wait`, `verify <id>`, `--task`. */
function judgeSpan(span: string, foreignFlags: string[]): string[] {
  if (span.startsWith('--')) return lacking(span, [...ANY_FLAG, ...foreignFlags], 'the CLI');
  const isCall = FLAGS.has(span.split(' ')[0]) || /^(?!zcode-executor)[a-z-]+ (<id>|x_)/.test(span);
  return (isCall ? [span] : callsIn(span)).flatMap(judgeCall);
}

/** The commands and flags that a page names and the CLI lacks. `foreignFlags` are other programs' that may stand alone. */
export function unknownNames(markdown: string, foreignFlags: string[] = []): string[] {
  const code = [...markdown.matchAll(FENCE)].flatMap(([, block]) =>
    block.replaceAll('\\\n', ' ').split('\n'),
  );
  const spans = [...markdown.replace(FENCE, '').matchAll(SPAN)].map(([, span]) => span);
  return [
    ...code.flatMap(callsIn).flatMap(judgeCall),
    ...spans.flatMap((span) => judgeSpan(span, foreignFlags)),
  ];
}

export function relativeLinks(markdown: string): string[] {
  const prose = markdown.replace(FENCE, '').replace(SPAN, 'code');
  const links = prose.matchAll(/\]\(([^)\s]+)|\b(?:src|srcset|href)="([^"\s]+)|^\[[^\]]+\]: +(\S+)/gm);
  return [...links].map(([, ...targets]) => targets.join('')).filter((target) => !/^[a-z]+:/.test(target));
}

/** As GitHub makes them from headings. */
function anchorsOf(markdown: string): string[] {
  return [...markdown.replace(FENCE, '').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

export function brokenLinks(markdown: string, pagePath: string): string[] {
  return relativeLinks(markdown).filter((link) => {
    const [path, anchor] = decodeURI(link).split('#');
    const target = path ? resolve(dirname(pagePath), path) : pagePath;
    if (!existsSync(target)) return true;
    return (
      Boolean(anchor) && target.endsWith('.md') && !anchorsOf(readFileSync(target, 'utf8')).includes(anchor)
    );
  });
}

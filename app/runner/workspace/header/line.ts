import { diffChars } from 'diff';
import type { Message } from '../../../contract/message.ts';

export const KEYS = ['scope', 'setup', 'checks'] as const;
export type Key = (typeof KEYS)[number];

export const EXAMPLES: Record<Key, string> = {
  scope: 'scope: ["src/**", "test/**"]',
  setup: 'setup: ["npm ci"]',
  checks: 'checks: ["npm test"]',
};

export interface Line {
  /** From 0. */
  index: number;
  text: string;
}

export class HeaderFault extends Error {
  readonly index: number;
  readonly problem: Message;

  constructor({ index }: Line, problem: Message) {
    super(problem.text);
    this.index = index;
    this.problem = problem;
  }
}

/** Text copied from a web page or a chat has no-break and zero-width spaces. */
export function lineOf(typed: string, index: number): Line {
  const text = typed.replace(/[\u00a0\u202f]/g, ' ').replace(/[\u200b\u2060\ufeff]/g, '');
  return { index, text: text.trimEnd() };
}

export function indentOf({ text }: Line): number {
  return text.slice(0, text.search(/\S|$/)).replaceAll('\t', '    ').replaceAll('\u3000', '  ').length;
}

export function isBlankOrComment({ text }: Line): boolean {
  return /^\s*(#|$)/.test(text);
}

/** What marks a list item in YAML or Markdown, or became of a hyphen in an editor, with any tick box. */
export const BULLET = /^\s*(?:[-*+–—]\s+|-$|[•·－]\s*|\d+[.)]\s+)(?:\[[ x]\]\s+)?/;

/** Three hyphens, or what a person or an editor makes of them. */
export const RULE = /^\s*(?:(?:[-－] ?){2,}|[—–][—– -]*|[*_=+]{3,})\s*(?:ya?ml|#.*)?$/i;
export const CODE_FENCE = /^\s*(`{3,}|~{3,})[^`]*$/;

export function isFence({ text }: Line): boolean {
  return RULE.test(text) || CODE_FENCE.test(text);
}

/** One of our keys, whatever became of its colon. */
export const STARTS_WITH_KEY = /^\s*((scope|setup|checks)\b|Scope\W+\S*[/*]\S*$)/;

const KEY_LINE =
  /^\s*["'`*]*([\p{L}_][\p{L}\d_ -]{0,60}?)["'`*]*(\s*[:：]|\s+=|=(?=[\s["']))(?:\*\*(?=\s|$))?(.*)$/su;

/** `key` is set if the name is one of ours. */
export function keyLineOf(text: string): { name: string; key: Key | undefined; value: string } | null {
  const [, name, sign, rest = ''] = KEY_LINE.exec(text) ?? [];
  // `npm run test:unit` is no key.
  if (!name || (name.includes(' ') && sign === ':' && /^\S/.test(rest))) return null;
  const key = KEYS.find((known) => known === name.normalize('NFKC').toLowerCase());
  return { name, key, value: rest.trim() };
}

const IN_CHINESE: Record<Key, RegExp> = { scope: /范围$/, setup: /^(准备|安装)$/, checks: /^(检查|验收)/ };

/** The key that a name is a slip for. */
export function meantBy(name: string): Key | undefined {
  return KEYS.find(
    (key) => IN_CHINESE[key].test(name) || diffChars(name.toLowerCase(), key, { maxEditLength: 2 }),
  );
}

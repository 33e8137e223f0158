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

const KEY_LINE = /^\s*["'`*]*([\p{L}_][\p{L}\d_ -]{0,60}?)["'`*]*\s*[:：=](?:\*\*(?=\s|$))?\s*(.*)$/su;

/** `key` is set if the name is one of ours. */
export function keyLineOf(text: string): { name: string; key: Key | undefined; value: string } | null {
  const [, name, value = ''] = KEY_LINE.exec(text) ?? [];
  return name ? { name, key: KEYS.find((key) => key === name.toLowerCase()), value } : null;
}

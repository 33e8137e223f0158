import { diffWordsWithSpace } from 'diff';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import powershell from 'highlight.js/lib/languages/powershell';
import scala from 'highlight.js/lib/languages/scala';
import { common, createLowlight } from 'lowlight';
import type { Line } from './files.ts';

/** A stretch of a line. It holds no text, so painting cannot change what is read. */
export interface Stroke {
  end: number;
  /** highlight.js's name for it, such as `keyword`. */
  syntax: string | undefined;
  changed: boolean;
}

const PAINTED_CHARS = 1_000_000;
const MAX_WORD_EDITS = 400;
/** In a line that changed more than this, marks would only be noise. */
const MOST_CHANGED = 0.7;

const lowlight = createLowlight({ ...common, dart, dockerfile, powershell, scala });
lowlight.registerAlias({ xml: ['vue', 'svelte', 'htm'] });

/** A value for each character of each line. */
type PerCharacter<Value> = Map<Line, Value[]>;

function spread<Value>(runs: [text: string, value: Value][], lines: Line[]): PerCharacter<Value> {
  const values = runs.flatMap(([text, value]) => Array<Value>(text.length).fill(value));
  let next = 0;
  return new Map(
    lines.map((line) => {
      const start = next;
      next += line.text.length + 1;
      return [line, values.slice(start, next - 1)];
    }),
  );
}

const textOf = (lines: Line[]): string => lines.map(({ text }) => text).join('\n');

type Tree = ReturnType<typeof lowlight.highlight>;

function syntaxRuns(node: Tree | Tree['children'][number], outer?: string): [string, string | undefined][] {
  if (node.type === 'text') return [[node.value, outer]];
  const own =
    node.type === 'element' ? /hljs-([\w-]+)/.exec(String(node.properties.className))?.[1] : undefined;
  return 'children' in node ? node.children.flatMap((child) => syntaxRuns(child, own ?? outer)) : [];
}

/** Each side is read as the code that it is, so that a comment or string may span lines. */
function syntaxOf(path: string, lines: Line[]): PerCharacter<string | undefined> {
  const language = path.split(/[\\/.]/).at(-1) ?? '';
  if (!lowlight.registered(language)) return new Map();
  const sides = ['added', 'removed'].map((other) => lines.filter(({ kind }) => kind !== other));
  return new Map(
    sides.flatMap((side) => [...spread(syntaxRuns(lowlight.highlight(language, textOf(side))), side)]),
  );
}

/** Each run of removed lines, with the added ones that take their place. */
function replacementsIn(lines: Line[]): Record<'removed' | 'added', Line[]>[] {
  const kinds = lines.map(({ kind }) => kind[0]).join('');
  return [...kinds.matchAll(/(r+)(a*)/g)]
    .filter(([, , added]) => added)
    .map(({ index, 0: both, 1: removed = '' }) => ({
      removed: lines.slice(index, index + removed.length),
      added: lines.slice(index + removed.length, index + both.length),
    }));
}

function changedWordsOf(lines: Line[]): PerCharacter<boolean> {
  const marked = replacementsIn(lines).flatMap(({ removed, added }) => {
    const parts = diffWordsWithSpace(textOf(removed), textOf(added), { maxEditLength: MAX_WORD_EDITS }) ?? [];
    return [
      ...spread(
        parts.filter((part) => !part.added).map((part) => [part.value, part.removed]),
        removed,
      ),
      ...spread(
        parts.filter((part) => !part.removed).map((part) => [part.value, part.added]),
        added,
      ),
    ];
  });
  return new Map(marked.filter(([, marks]) => marks.filter(Boolean).length <= MOST_CHANGED * marks.length));
}

/** The syntax colours and changed words of one hunk, line by line. */
export function paint(path: string, lines: Line[]): Stroke[][] {
  if (textOf(lines).length > PAINTED_CHARS) return [];
  const [syntaxes, marks] = [syntaxOf(path, lines), changedWordsOf(lines)];
  return lines.map((line) => {
    const strokes: Stroke[] = [];
    for (let at = 0; at < line.text.length; at++) {
      const [syntax, changed] = [syntaxes.get(line)?.[at], marks.get(line)?.[at] ?? false];
      const last = strokes.at(-1);
      if (last && last.syntax === syntax && last.changed === changed) last.end++;
      else strokes.push({ end: at + 1, syntax, changed });
    }
    return strokes;
  });
}

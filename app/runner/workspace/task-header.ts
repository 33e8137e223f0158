import { isScalar, isSeq, parseDocument } from 'yaml';
import { ExecutorError } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { type Entry, entriesOf } from './header/entries.ts';
import { itemsOf } from './header/items.ts';
import { EXAMPLES, HeaderFault, type Key, lineOf } from './header/line.ts';
import { locateHeader, refuseStraySettings } from './header/locate.ts';
import { valuesOf } from './header/values.ts';

// A header looks like YAML, but is read line by line: YAML folds two commands into one, cuts a command at a
// quoted `#`, and takes a glob's `*` or `!` for its own, mostly without an error.

export interface TaskHeader {
  scope: string[] | null;
  checks: string[] | null;
}

export interface TaskFile extends TaskHeader {
  setup: string[];
  /** All but the header, a title above it included. */
  body: string;
}

/** `path` is for messages. */
export function parseTaskHeader(text: string, path: string): TaskFile {
  try {
    return readTask(text.split(/\r\n|\r|\n/));
  } catch (error) {
    if (!(error instanceof HeaderFault)) throw error;
    const { index, problem } = error;
    throw new ExecutorError('task-header', say('header-fault', { path, line: index + 1, problem }));
  }
}

function readTask(typed: string[]): TaskFile {
  const lines = typed.map(lineOf);
  const block = locateHeader(lines);
  const entries = entriesOf(block?.lines ?? []);
  const [scope = null, setup = [], checks = null] = (['scope', 'setup', 'checks'] as const).map((key) => {
    const entry = entries.get(key);
    return entry && listOf(key, entry);
  });
  if (block) refuseStraySettings(lines, block, new Set(entries.keys()));
  const rest = block && entries.size > 0 ? typed.toSpliced(block.first, block.last - block.first + 1) : typed;
  return { scope, setup, checks, body: rest.join('\n').trim() };
}

function listOf(key: Key, entry: Entry): string[] {
  const values = itemsOf(key, entry).flatMap((item) => valuesOf(key, item));
  if (key === 'scope' && values.length === 0)
    throw new HeaderFault(entry.head, say('header-empty-scope', { example: EXAMPLES.scope }));
  return values;
}

/** The header of a snapshot, which an earlier release may have accepted though this one would not. */
export function storedHeaderOf(snapshot: string): TaskHeader {
  try {
    const { scope, checks } = readTask(snapshot.split(/\r\n|\r|\n/));
    return { scope, checks };
  } catch (error) {
    if (error instanceof HeaderFault) return asPlainYaml(snapshot);
    throw error;
  }
}

/** As release 1.0 read it, except that folded commands stay on lines of their own, so that each must pass. */
function asPlainYaml(snapshot: string): TaskHeader {
  const text = snapshot.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const source = /^\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s.exec(text)?.[1] ?? '';
  const lowered = source.replace(/^\s*(scope|checks)\s*:/gim, (key) => key.toLowerCase());
  const document = parseDocument(lowered, { schema: 'failsafe' });
  const listAt = (key: Key): string[] | null => {
    const node = document.errors.length === 0 ? document.get(key, true) : undefined;
    const values = (isSeq(node) ? node.items : [node]).filter(isScalar).map(({ type, range, value }) => {
      const written = type === 'PLAIN' && range ? lowered.slice(range[0], range[1]) : String(value);
      return written.trim();
    });
    return values.length > 0 && !values.includes('') ? values : null;
  };
  return { scope: listAt('scope'), checks: listAt('checks') };
}

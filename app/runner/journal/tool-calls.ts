import { isAbsolute, relative } from 'node:path';
import { isInside } from '../../shared/paths.ts';
import type { CallEnded, ToolInput } from '../zcode/agent-events.ts';

const SUMMARY_CHARS = 200;
const PATH_KEYS = ['file_path', 'notebook_path', 'path'];
const SUBJECT_KEYS = ['command', 'code', 'pattern', 'url', 'host', 'query', 'skill'];

export const EDIT_TOOLS: ReadonlySet<string> = new Set([
  'Write',
  'Edit',
  'MultiEdit',
  'NotebookEdit',
  'ApplyPatch',
]);

function firstText(input: ToolInput | null, keys: string[]): string | null {
  return (
    keys
      .map((key) => input?.[key])
      .find((value): value is string => typeof value === 'string' && value !== '') ?? null
  );
}

export function pathOfCall(input: ToolInput | null): string | null {
  return firstText(input, PATH_KEYS);
}

export function relativeIfInside(cwd: string, path: string): string {
  return isAbsolute(path) && isInside(cwd, path) && !path.includes('..') ? relative(cwd, path) || '.' : path;
}

export function clip(text: string, maxChars: number): string {
  // The slice is a copy, so that a short summary does not keep a huge input alive.
  return text.length <= maxChars
    ? text
    : `${[...text.slice(0, 2 * maxChars)].slice(0, maxChars - 1).join('')}…`;
}

/** One line on what a call is about: its command, or its file. */
export function summariseCall(input: ToolInput | null, cwd: string): string | null {
  const path = pathOfCall(input);
  const subject = firstText(input, SUBJECT_KEYS) ?? (path && relativeIfInside(cwd, path));
  return (
    subject &&
    clip(
      subject
        .slice(0, 10 * SUMMARY_CHARS)
        .replace(/\s+/g, ' ')
        .trim(),
      SUMMARY_CHARS,
    )
  );
}

export function stateAfter({ how }: Pick<CallEnded, 'how'>): 'ok' | 'failed' | 'denied' {
  return how === 'error' ? 'failed' : how;
}

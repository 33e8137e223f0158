import { isAbsolute, relative } from 'node:path';
import { isInside } from '../../shared/paths.ts';
import type { SessionEvent } from './events.ts';

const SUMMARY_CHARS = 200;
const PATH_KEYS = ['file_path', 'notebook_path', 'path'];
const SUBJECT_KEYS = ['command', 'code', 'pattern', 'url', 'query', 'skill'];

export const EDIT_TOOLS: ReadonlySet<string> = new Set([
  'Write',
  'Edit',
  'MultiEdit',
  'NotebookEdit',
  'ApplyPatch',
]);

type ToolInput = Record<string, unknown>;

export interface AnnouncedCall {
  toolCallId: string;
  toolName: string;
  input: ToolInput | undefined;
}

function firstText(input: ToolInput | undefined, keys: string[]): string | null {
  return (
    keys
      .map((key) => input?.[key])
      .find((value): value is string => typeof value === 'string' && value !== '') ?? null
  );
}

export function pathOfCall(input: ToolInput | undefined): string | null {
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
export function summariseCall(input: ToolInput | undefined, cwd: string): string | null {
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

/** ZCode names a call twice, in the model's stream and when it schedules it; either may have the input. */
export function announcedCall(event: SessionEvent): AnnouncedCall | null {
  if (event.type !== 'model.streaming' && event.type !== 'tool.updated') return null;
  const { kind, toolCallId, toolName, input } = event.payload;
  const announces = event.type === 'tool.updated' || kind === 'tool_call';
  return announces && toolCallId && toolName ? { toolCallId, toolName, input } : null;
}

/** `completed`, `backgrounded` or a failure. A command's result says `success` whatever its exit code. */
export function commandStatusOf(event: SessionEvent): string | undefined {
  return event.type === 'tool.updated' ? event.payload.result?.perf?.detail.command.status : undefined;
}

export function finishedCall(
  event: SessionEvent,
): { toolCallId: string; state: 'ok' | 'failed' | 'denied' } | null {
  if (event.type !== 'tool.updated' && event.type !== 'permission.resolved') return null;
  const { toolCallId } = event.payload;
  if (!toolCallId) return null;
  if (event.type === 'permission.resolved')
    return event.payload.decision === 'deny' ? { toolCallId, state: 'denied' } : null;
  const { kind, result } = event.payload;
  if (kind !== 'result' && kind !== 'error') return null;
  const commandFailed = !['completed', 'backgrounded', undefined].includes(commandStatusOf(event));
  const failed = kind === 'error' || result?.success === false || commandFailed;
  return { toolCallId, state: failed ? 'failed' : 'ok' };
}

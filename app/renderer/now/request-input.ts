import { escapeControls } from '../../contract/escape.ts';
import type { PendingPermission, UnseenEdit } from '../../contract/requests.ts';
import { type DiffFile, editedFile, type Field, fieldsOf } from '../diff/files.ts';

/** A request's whole input. Whatever is neither the command nor the diff is among the fields. */
export interface RequestInput {
  kind: 'command' | 'edit' | 'write' | 'tool';
  command?: string;
  diff?: DiffFile[];
  fields: Field[];
}

/** Drops the worktree's own prefix and nothing else, so that a `..` or a path outside stays in plain sight. */
function withinWorktree(path: string, cwd: string): string {
  const rest = path.startsWith(cwd) ? /^[\\/]([^\\/~].*)$/s.exec(path.slice(cwd.length)) : null;
  return rest?.[1] ?? path;
}

export function describeInput({ toolName, input }: PendingPermission, cwd: string): RequestInput {
  const { command, ...others } = input;
  if (toolName === 'Bash' && typeof command === 'string')
    // To a shell, a carriage return is part of the word before it.
    return { kind: 'command', command: escapeControls(command), fields: fieldsOf(others) };
  const path = input.file_path;
  const edit = typeof path === 'string' && editedFile(toolName, input, withinWorktree(path, cwd));
  if (edit) return { kind: toolName === 'Write' ? 'write' : 'edit', diff: [edit.file], fields: edit.rest };
  return { kind: 'tool', fields: fieldsOf(input) };
}

export function unseenFiles(edits: UnseenEdit[]): DiffFile[] {
  return edits.map(({ toolName, input, path }) => {
    const { file, rest } = editedFile(toolName, input, path) ?? {
      file: { path, added: null, removed: null, hunks: [] },
      rest: fieldsOf(input),
    };
    const fields = rest.map(([name, value]) => ({ heading: `${name}: ${value}`, lines: [] }));
    return { ...file, hunks: [...(file.hunks ?? []), ...fields] };
  });
}

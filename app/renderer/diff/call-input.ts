import { escapeControls } from '../../contract/escape.ts';
import type { PendingPermission, UnseenEdit } from '../../contract/requests.ts';
import { type DiffFile, editedFile, type Field, fieldsOf } from './files.ts';

/** A call's whole input. Whatever is neither the command nor the diff is among the fields. */
export interface CallInput {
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

/** `replaced` is the text that a `Write` would take the place of, where that is known. */
export function describeInput(
  { toolName, input }: Pick<PendingPermission, 'toolName' | 'input'>,
  cwd: string,
  replaced?: string,
): CallInput {
  const { command, ...others } = input;
  if (toolName === 'Bash' && typeof command === 'string')
    // To a shell, a carriage return is part of the word before it.
    return { kind: 'command', command: escapeControls(command), fields: fieldsOf(others) };
  const path = input.file_path;
  const edit = typeof path === 'string' && editedFile(toolName, input, withinWorktree(path, cwd), replaced);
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
    return { ...file, hunks: [...file.hunks, ...fields] };
  });
}

import { resolve } from 'node:path';
import { say } from '../../../contract/say.ts';
import type { Effects } from './effects.ts';
import { type RedLine, shown } from './red-line.ts';

const PATH_KEYS = ['file_path', 'notebook_path', 'path'];
const WRITE_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'ApplyPatch']);
const READ_TOOLS = new Set(['Read', 'Glob', 'Grep']);

/** Checks the paths that a tool's input names outright. */
export function checkPathKeys(
  toolName: string,
  input: Record<string, unknown>,
  { disk, places }: Effects,
  shellCwds: readonly (string | null)[],
): RedLine | null {
  const paths = PATH_KEYS.flatMap((key) => input[key]).filter(
    (value): value is string => typeof value === 'string' && value.trim() !== '',
  );
  if (paths.length === 0 && WRITE_TOOLS.has(toolName)) {
    return { ruleId: 'outside-worktree', why: say('path-not-named', { tool: toolName }) };
  }
  // A relative path may be taken from where the shell stands.
  const folders = [...new Set([places.worktree, ...shellCwds])].filter((cwd) => cwd !== null);
  for (const path of paths) {
    const given = path.replace(/^~(?=$|[\\/])/, () => places.home);
    // A tool may hand the path to the kernel as it is, or fold `..` first. Both readings must be safe.
    const readings = folders.flatMap((cwd) => [
      disk.resolve(given, cwd),
      disk.resolve(resolve(cwd, given), cwd),
    ]);
    for (const resolved of new Set(readings)) {
      if (resolved === null) {
        return { ruleId: 'outside-worktree', why: say('path-unresolved', { path: shown(path) }) };
      }
      const hit = places.judgeChange(resolved, 'write');
      const onlyReads = READ_TOOLS.has(toolName) && hit?.ruleId !== 'outside-worktree';
      const found = onlyReads ? places.judgeUse(resolved) : hit;
      if (found) return found;
    }
  }
  return null;
}

import { isAbsolute, relative, sep } from 'node:path';
import type { ToolInput } from '../zcode/agent-events.ts';
import { EDIT_TOOLS, pathOfCall } from './tool-calls.ts';

const SEARCHED_CHARS = 20_000;
/** The plain ways to put a file in place from a shell. What a program makes, such as a build, is not the agent's own writing. */
const SHELL_TARGET =
  /(?:>|\b(?:tee|touch|(?:cp|mv|ln)(?: -\w+)* [^\s;&|]+)(?: -a)? ) *["']?([^\s"'<>;&|$`*()]+)/g;

/** The files that a tool call sets out to write, from `cwd` and with forward slashes. */
export function filesWrittenBy(toolName: string, input: ToolInput, cwd: string): string[] {
  const command = toolName === 'Bash' && typeof input.command === 'string' ? input.command : '';
  const targets = [...command.slice(0, SEARCHED_CHARS).matchAll(SHELL_TARGET)].map(([, path = '']) => path);
  const path = EDIT_TOOLS.has(toolName) ? pathOfCall(input) : null;
  return (path ? [path] : targets.filter((target) => !/^\/dev\/|\.log$/.test(target))).map((target) =>
    (isAbsolute(target) ? relative(cwd, target) : target).replaceAll(sep, '/'),
  );
}

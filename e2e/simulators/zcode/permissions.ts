// When ZCode asks before a tool call.
import { dirname, join } from 'node:path';
import { HOME, isModern, readJson, record } from './folder.ts';
import type { Json } from './records.ts';
import type { Session } from './session.ts';

interface ZcodeConfig {
  permission?: { allowedTools?: string[] };
  mcp?: { servers?: Json };
}

const NEVER_ASK = 'Read Glob Grep TodoRead TodoWrite EnterPlanMode WebSearch Skill Agent Task'.split(' ');
const READ_ONLY_COMMAND =
  /^(cat|ls|find|grep|rg|head|tail|wc|sed|jq|echo|pwd|ps|cd|git (status|diff|log|show))( |$)/;
const WRITES = /[>`]|\$\(|\s(-i|--in-place|-delete|-exec|-execdir|--output)\b/;

function isReadOnly(command: string): boolean {
  const parts = command.split(/[;&|\n]+/).map((part) => part.trim());
  const uses = (program: string): boolean => parts.some((part) => part.startsWith(`${program} `));
  if (WRITES.test(command) || (uses('cd') && uses('git'))) return false;
  return parts.every((part) => READ_ONLY_COMMAND.test(part));
}

function projectConfigPaths(folder: string): string[] {
  const above = dirname(folder) === folder ? [] : projectConfigPaths(dirname(folder));
  return [join(folder, 'zcode.json'), join(folder, '.zcode', 'config.json'), ...above];
}

/** The user's own config always counts; a project's only in older builds. */
export function preApprovedTools(workspacePath: string): string[] {
  const user = join(HOME, '.zcode', 'cli', 'config.json');
  return [user, ...(isModern ? [] : projectConfigPaths(workspacePath))].flatMap((path) => {
    const config = readJson<ZcodeConfig>(path);
    for (const name of Object.keys(config?.mcp?.servers ?? {})) record('mcpServer', { name });
    return config?.permission?.allowedTools ?? [];
  });
}

export function wouldAsk({ stored, preApproved }: Session, toolName: string, input: Json): boolean {
  if (stored.mode === 'yolo' || NEVER_ASK.includes(toolName) || preApproved.includes(toolName)) return false;
  if (toolName === 'Bash') return !isReadOnly(String(input.command));
  if (toolName !== 'Write' && toolName !== 'Edit') return true;
  return stored.mode !== 'edit' && !String(input.file_path).includes('.zcode/workflow-drafts/');
}

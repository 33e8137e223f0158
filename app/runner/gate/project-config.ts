import { readFileSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import JSON5 from 'json5';
import * as z from 'zod';
import { ExecutorError, errnoOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { resolveLikeKernel } from './red-lines/resolve-path.ts';

// ZCode's own settings are in ~/.zcode/cli and ~/.zcode/v2, so a home folder is searched like any other.
const CONFIG_NAMES = ['zcode.json', join('.zcode', 'config.json')];
const MAX_BYTES = 1024 * 1024;

const filled = z.union([z.array(z.unknown()).min(1), z.string().min(1)]);
const SwitchedOff = z.union([
  z.object({ enabled: z.literal(false) }),
  z.object({ enable: z.literal(false) }),
]);
const runningServers = z
  .record(z.string(), z.unknown())
  .refine((servers) => Object.values(servers).some((server) => !SwitchedOff.safeParse(server).success));

type Effect = 'project-pre-approves' | 'project-starts-mcp' | 'project-loads-plugins';

/** The settings under which something runs without a permission request. */
const BYPASSES: [section: string, key: string, effect: Effect, value: z.ZodType][] = [
  ['permission', 'allowedTools', 'project-pre-approves', filled],
  ['permission', 'autoApproveHighRisk', 'project-pre-approves', z.literal(true)],
  ['permission', 'mode', 'project-pre-approves', z.enum(['edit', 'auto', 'yolo'])],
  ['mcp', 'servers', 'project-starts-mcp', runningServers],
  ['plugins', 'dirs', 'project-loads-plugins', filled],
];

/** What is wrong with the file, as the end of a sentence; null if it is absent or harmless. */
function faultOf(path: string): Message | null {
  let settings: unknown;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return null;
    if (!stats.isFile() || stats.size > MAX_BYTES) return say('project-odd-file');
    // More lenient than ZCode may be, so that a comment or a BOM neither hides a setting nor refuses a send.
    settings = JSON5.parse(readFileSync(path, 'utf8').trim() || '{}');
  } catch (error) {
    const errno = errnoOf(error);
    if (errno === 'ENOENT' || errno === 'ENOTDIR') return null;
    return errno ? say('project-unreadable', { errno }) : say('project-not-json');
  }
  const bypass = BYPASSES.find(
    ([section, key, , value]) =>
      z.object({ [section]: z.object({ [key]: value }) }).safeParse(settings).success,
  );
  return bypass ? say(bypass[2], { setting: `${bypass[0]}.${bypass[1]}` }) : null;
}

/** Throws `gate-off` if ZCode project config in or above the worktree could run something past the gate. */
export function refuseUngatedProject(
  session: { cwd: string; repoRoot: string | null },
  trustedProjects: readonly string[],
): void {
  const repository = session.repoRoot ?? session.cwd;
  const real = (path: string): string => resolveLikeKernel(path, sep) ?? path;
  if (trustedProjects.some((trusted) => real(trusted) === real(repository))) return;
  for (let folder = session.cwd, below = ''; folder !== below; below = folder, folder = dirname(folder)) {
    for (const path of CONFIG_NAMES.map((name) => join(folder, name))) {
      const fault = faultOf(path);
      if (fault === null) continue;
      throw new ExecutorError(
        'gate-off',
        say('project-ungated', { path, fault, repository: JSON.stringify(repository) }),
      );
    }
  }
}

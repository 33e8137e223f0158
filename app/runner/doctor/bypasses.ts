import * as z from 'zod';
import { messageOf } from '../../contract/errors.ts';
import { cliSettingsPath, readZcodeJson } from '../zcode/providers/zcode-files.ts';

/** The hooks that run before a permission request is sent, and so can answer it. */
const DECIDING_EVENTS = ['PreToolUse', 'PermissionRequest'];

const Switchable = z.object({ enabled: z.boolean().optional() });
const HookGroup = z.object({ matcher: z.string().optional(), hooks: z.array(Switchable) });

const UserSettings = z.object({
  permission: z.object({ allowedTools: z.array(z.string()).default([]) }).prefault({}),
  hooks: Switchable.extend({ events: z.record(z.string(), z.array(HookGroup)).default({}) }).prefault({}),
});

function describe({ permission, hooks }: z.infer<typeof UserSettings>, path: string): string[] {
  const allowed = permission.allowedTools.map(
    (rule) => `${rule} is pre-approved in ${path} (permission.allowedTools).`,
  );
  const events = hooks.enabled === false ? [] : DECIDING_EVENTS;
  // A hook's command is left out: it may hold a token.
  const hooked = events.flatMap((event) =>
    (hooks.events[event] ?? [])
      .filter((group) => group.hooks.some(({ enabled }) => enabled !== false))
      .map(({ matcher }) => `A ${event} hook in ${path} can approve ${matcher || 'any tool'}.`),
  );
  return [...allowed, ...hooked];
}

/** What the user's own ZCode settings let past the gate. Stored "always allow" answers are in a database, unseen. */
export function findBypasses(home: string): string[] {
  const path = cliSettingsPath(home);
  try {
    const settings = readZcodeJson(path, UserSettings);
    return settings ? describe(settings, path) : [];
  } catch (error) {
    return [`${messageOf(error)} It may hold allow rules or hooks.`];
  }
}

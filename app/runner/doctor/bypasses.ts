import * as z from 'zod';
import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { type Env, homeOf } from '../../shared/paths.ts';
import { cliSettingsPath, readZcodeJson } from '../zcode/providers/zcode-files.ts';
import { enabledPlugins, HooksByEvent, hooksOf, PluginSettings, Switchable } from './plugins.ts';

/** The hooks that run before a permission request is sent, and so can answer it. */
const DECIDING_EVENTS = ['PreToolUse', 'PermissionRequest'];

const UserSettings = PluginSettings.extend({
  permission: z.object({ allowedTools: z.array(z.string()).default([]) }).prefault({}),
  hooks: Switchable.extend({ events: HooksByEvent.default({}) }).prefault({}),
});

/** A hook's command is left out: it may hold a token. */
function deciding(hooks: HooksByEvent): { event: string; tools: Message | string }[] {
  return DECIDING_EVENTS.flatMap((event) =>
    (hooks[event] ?? [])
      .filter((group) => group.hooks.some(({ enabled }) => enabled !== false))
      .map(({ matcher }) => ({ event, tools: matcher || say('bypass-any-tool') })),
  );
}

function orUnknown(find: () => Message[]): Message[] {
  try {
    return find();
  } catch (error) {
    return [say('bypass-unknown', { cause: saidOf(error) })];
  }
}

/** What the user's own ZCode settings let past the gate. Stored "always allow" answers are in a database, unseen. */
export function findBypasses(env: Env): Message[] {
  const path = cliSettingsPath(homeOf(env));
  const found = orUnknown(() => {
    const settings = readZcodeJson(path, UserSettings);
    if (!settings) return [];
    const { permission, hooks } = settings;
    const ofPlugins = orUnknown(() =>
      enabledPlugins(env, settings).flatMap((plugin) =>
        orUnknown(() =>
          hooksOf(plugin)
            .flatMap(deciding)
            .map((hook) => say('bypass-plugin-hook', { ...hook, plugin: plugin.id })),
        ),
      ),
    );
    return [
      ...permission.allowedTools.map((rule) => say('bypass-rule', { rule, path })),
      ...deciding(hooks.enabled === false ? {} : hooks.events).map((hook) =>
        say('bypass-hook', { ...hook, path }),
      ),
      ...ofPlugins,
    ];
  });
  return [...new Map(found.map((message) => [message.text, message])).values()];
}

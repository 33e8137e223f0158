import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeText } from '../../store/files.ts';
import { readPin, writePin } from './pin.ts';
import { readExclude } from './settings.ts';

// `.git/info/exclude` is pinned, so that the agent cannot hide a file with it. But it is also how a user has git
// ignore what a check makes, without a change outside the scope. So lines count that were added with no agent at work.

const SEEN = 'exclude-seen';

/** `folder` is the pin's. */
export function noteAgentLeft(folder: string): void {
  const pin = readPin(folder);
  if (pin) writeText(join(folder, SEEN), readExclude(pin.folders));
}

export function noteAgentComes(folder: string): void {
  adoptUsersIgnores(folder);
  rmSync(join(folder, SEEN), { force: true });
}

export function adoptUsersIgnores(folder: string): void {
  const pin = existsSync(join(folder, SEEN)) ? readPin(folder) : null;
  if (!pin) return;
  const known = new Set(`${readText(join(folder, SEEN))}\n${pin.settings.exclude}`.split('\n'));
  const added = readExclude(pin.folders)
    .split('\n')
    .filter((line) => !known.has(line));
  const exclude = [pin.settings.exclude, ...added].join('\n');
  if (added.length > 0) writePin(folder, { ...pin, settings: { ...pin.settings, exclude } });
}

import type { Message } from './message.ts';

export const INSTALL_PARTS = ['cli', 'skill'] as const;
export type InstallPart = (typeof INSTALL_PARTS)[number];

export interface InstallItem {
  part: InstallPart;
  path: string;
  /**
   * - `installed`: we made it, and it leads to this copy of the program.
   * - `outdated`: we made it, for another copy or release.
   * - `provided`: npm, the plugin or the user has already seen to it.
   * - `conflict`: something that is not ours is there.
   * - `removed` and `failed` only report a change.
   */
  state: 'missing' | 'installed' | 'outdated' | 'provided' | 'conflict' | 'removed' | 'failed';
  /** Why it failed. */
  reason?: Message;
}

export interface InstallReport {
  /** There is no `skill` item when no agent was found. */
  items: InstallItem[];
  /** The shell command that puts the launcher's folder on PATH, if it is not there. */
  addToPath: string | null;
  /** Another program of our name that PATH finds before the launcher. */
  shadowedBy: string | null;
  /** macOS runs the app from a disk image or a quarantine folder, so nothing can point at it. */
  mustMoveApp: boolean;
}

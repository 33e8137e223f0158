import type { Env } from '../../shared/paths.ts';
import type { ProxySetting } from '../base/proxy.ts';
import type { System } from './os/system.ts';
import type { Wishes } from './policy/layout.ts';
import type { SandboxSettings } from './policy/settings.ts';
import type { Trees } from './trees.ts';

/** What all the sandboxes of one project and one sender share. Its paths are real. */
export interface Site {
  system: System;
  trees: Trees;
  /** The data folder, and the one that holds the checkouts of tasks. */
  ours: string[];
  home: string;
  /** The user's main checkout. */
  project: string;
  settings: SandboxSettings;
  upstream: ProxySetting;
  /** The machine, git's settings, and `read`. */
  files: Wishes[];
  /** Points git at its settings, if they had to be copied. */
  gitEnv: Env;
  /** The project's package caches. */
  caches: string;
  /** Holds copies of the user's settings, less their credentials. */
  copies: string;
  /** The agent's environment for a checkout. */
  envAt(checkout: string): Env;
}

import type { HostServices } from '../base/host-services.ts';
import type { Secrets } from '../base/secrets.ts';
import type { OffPeakDesk } from '../funding/offpeak/offpeak-desk.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Registry } from '../store/registry.ts';
import type { UnfinishedList } from '../store/unfinished.ts';
import type { Launcher } from '../zcode/launcher.ts';
import type { CallerEnvs } from './caller-envs.ts';
import type { WaitingList } from './waiting-list.ts';
import type { WorktreeLocks } from './worktree-locks.ts';

/** What all of a host's sessions share. */
export interface Runtime {
  dataDir: string;
  socketPath: string;
  host: HostServices;
  registry: Registry;
  unfinished: UnfinishedList;
  secrets: Secrets;
  launcher: Launcher;
  sandbox: Sandbox;
  offPeak: OffPeakDesk;
  waitingList: WaitingList;
  envs: CallerEnvs;
  worktrees: WorktreeLocks;
  /** Aborted when the host begins to stop. */
  stopping: AbortSignal;
  /** Notes a fault that has no caller to tell, in `host.log`. */
  report(problem: string): void;
}

import type { Method, Push } from '../../contract/api.ts';
import type { HostInfo } from '../../contract/doctor.ts';
import type { Env } from '../../shared/paths.ts';

/** What the runner needs from the host that it runs in. */
export interface HostServices {
  mode: HostInfo['mode'];
  /** Resolves when it is known whether a notification of this request reached the person. */
  personWasTold(requestId: string): Promise<boolean>;
  /** Returns false when there is no panel. */
  showPanel(): boolean;
  /** Called as the host becomes busy and idle: the machine must stay awake in between. */
  onBusyChange(busy: boolean): void;
}

/** Who makes a call, and the way back to them. */
export interface Caller<M extends Method = Method> {
  door: 'cli' | 'panel';
  /** The calling CLI's environment. The panel has none. */
  env?: Env;
  /** Aborted when the caller has left. */
  signal: AbortSignal;
  /** Resolves once the caller can take more. Never rejects. */
  push(value: Push<M>): Promise<void>;
}

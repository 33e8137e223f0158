import type { Method, Params, Results } from '../../contract/api.ts';
import type { HostInfo } from '../../contract/doctor.ts';
import type { Message } from '../../contract/message.ts';
import type { Env } from '../../shared/paths.ts';
import type { Caller } from '../base/host-services.ts';
import type { TaskDesk } from '../tasks/controls.ts';

/** The host is stopping and did not take the call. The caller is to make it again, to the next host. */
export class HostStoppingError extends Error {
  constructor() {
    super('The host is stopping. Try again.');
  }
}

/** What a call's handler works with. */
export interface ApiContext extends TaskDesk {
  info: HostInfo;
  /** By session: the request that an answer without `--request` is meant for. */
  bareAnswerTargets: Map<string, string>;
  checkLive(
    env: Env,
    signal: AbortSignal,
    announce: (doing: Message) => void,
  ): Promise<Results['doctorLive']>;
  stopHost(): Promise<void>;
}

export type Handler<M extends Method> = (
  context: ApiContext,
  params: Params<M>,
  caller: Caller<M>,
) => Results[M] | Promise<Results[M]>;

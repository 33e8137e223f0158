import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type Method, PARAMS, type Params, type Results } from '../contract/api.ts';
import type { HostInfo } from '../contract/doctor.ts';
import { ExecutorError, saidOf, toErrorBody } from '../contract/errors.ts';
import { escapeControls } from '../contract/escape.ts';
import { say } from '../contract/say.ts';
import { type ApiContext, type Handler, HostStoppingError } from './api/context.ts';
import { HANDLERS } from './api/handlers.ts';
import type { Caller, HostServices } from './base/host-services.ts';
import { Secrets } from './base/secrets.ts';
import { doctor } from './doctor/doctor.ts';
import { LiveCheck } from './doctor/live/live-check.ts';
import { openOffPeakDesk } from './funding/offpeak/offpeak-desk.ts';
import { upgradeEntry } from './journal/older-formats.ts';
import { Sandbox } from './sandbox/sandbox.ts';
import { Trees } from './sandbox/trees.ts';
import { CallerEnvs } from './sessions/caller-envs.ts';
import type { Runtime } from './sessions/runtime.ts';
import { Sessions } from './sessions/sessions.ts';
import { WaitingList } from './sessions/waiting-list.ts';
import { WorktreeLocks } from './sessions/worktree-locks.ts';
import { PRIVATE_FILE } from './store/files.ts';
import { Registry } from './store/registry.ts';
import { UnfinishedList } from './store/unfinished.ts';
import { Driver } from './tasks/driver.ts';
import { Launcher } from './zcode/launcher.ts';
import { proxySettingOf } from './zcode/proxy-setting.ts';
import type { Wiretap } from './zcode/wiretap.ts';

const SCHEMAS: { [M in Method]: z.ZodType<Params<M>> } = PARAMS;
const ALL_HANDLERS: { [M in Method]: Handler<M> } = { ...HANDLERS, doctor };

/** For the live check's runner, whose requests are no business of the person's. */
const UNSEEN_HOST: HostServices = {
  mode: 'headless',
  personWasTold: async () => false,
  showPanel: () => false,
  onBusyChange: () => {},
};

/** All of the product's logic behind one `call`. Whoever makes one must hold the data folder's lock. */
export class Runner {
  readonly #context: ApiContext;
  readonly #stopping = new AbortController();
  readonly #liveCheck: LiveCheck;

  constructor(
    dataDir: string,
    info: HostInfo,
    host: HostServices,
    stopHost: () => Promise<void>,
    tap?: Wiretap,
  ) {
    const secrets = new Secrets();
    const report = (problem: string): void => this.report(problem);
    const trees = new Trees(dataDir, report);
    const runtime: Runtime = {
      dataDir,
      socketPath: info.socket,
      host,
      secrets,
      registry: new Registry(dataDir, upgradeEntry),
      unfinished: new UnfinishedList(dataDir),
      launcher: new Launcher(trees, secrets, tap),
      sandbox: new Sandbox(dataDir, trees, proxySettingOf),
      offPeak: openOffPeakDesk(dataDir),
      waitingList: new WaitingList(),
      envs: new CallerEnvs(),
      worktrees: new WorktreeLocks(),
      stopping: this.#stopping.signal,
      report,
    };
    const sessions = new Sessions(runtime);
    this.#liveCheck = new LiveCheck(
      runtime,
      (folder, tap) => new Runner(folder, info, UNSEEN_HOST, stopHost, tap),
    );
    this.#context = {
      ...runtime,
      info,
      sessions,
      driver: new Driver({ ...runtime, sessions }),
      bareAnswerTargets: new Map(),
      checkLive: (...args) => this.#liveCheck.run(...args),
      stopHost,
    };
    let wasBusy = false;
    sessions.subscribe((_id, isEvent) => {
      if (isEvent || sessions.isBusy === wasBusy) return;
      wasBusy = !wasBusy;
      host.onBusyChange(wasBusy);
    });
  }

  get busy(): boolean {
    return this.#context.sessions.isBusy;
  }

  /** Clears up after an earlier host. It starts no work. */
  async recover(): Promise<void> {
    const { launcher, sessions, worktrees, driver } = this.#context;
    await launcher.endLeftovers();
    driver.places.clearLeftovers();
    await this.#liveCheck.clearLeftovers();
    for (const session of sessions.recover()) {
      worktrees
        .hold(session.entry, async () => {
          driver.close(session);
          await session.funding.settleLeftovers(async () => process.env);
        })
        .catch((error) =>
          this.report(`${session.entry.id}: could not settle: ${toErrorBody(error).message}`),
        );
    }
  }

  async call<M extends Method>(method: M, params: unknown, caller: Caller<M>): Promise<Results[M]> {
    const parsed = SCHEMAS[method].safeParse(params);
    if (!parsed.success)
      throw new ExecutorError(
        'usage',
        say('bad-parameters', { method, problem: z.prettifyError(parsed.error) }),
      );
    const handler: Handler<M> = ALL_HANDLERS[method];
    try {
      // Turned away, the wait that follows a send would start a new host right after a `quit`.
      if (method !== 'wait') this.#stopping.signal.throwIfAborted();
      return await handler(this.#context, parsed.data, caller);
    } catch (error) {
      if (error instanceof HostStoppingError || caller.signal.aborted) throw error;
      const { code, message } = toErrorBody(error);
      if (code === 'internal')
        this.report(`${method} failed: ${error instanceof Error ? error.stack : message}`);
      throw new ExecutorError(code, this.#context.secrets.scrubData(saidOf(error)));
    }
  }

  /** The machine has woken from sleep. */
  wake(): void {
    this.#context.offPeak.poller.wake();
  }

  /** Takes no more calls, ends every ZCode process, and leaves unfinished work stale. */
  async stop(): Promise<void> {
    const { sessions, launcher, worktrees } = this.#context;
    const interruptAll = (): Promise<unknown> =>
      Promise.all(
        sessions.unfinished.map((session) =>
          session.interrupt({ cause: 'host-quit', reason: say('host-quit') }),
        ),
      );
    this.#stopping.abort(new HostStoppingError());
    // A send that has already taken a ticket still stores its dispatch, which is then interrupted too.
    await Promise.all([interruptAll(), worktrees.released().then(interruptAll)]);
    await Promise.all([launcher.closeAll(), this.#liveCheck.ended()]);
  }

  report(problem: string): void {
    const { dataDir, secrets } = this.#context;
    try {
      appendFileSync(
        join(dataDir, 'host.log'),
        `${new Date().toISOString()} ${escapeControls(secrets.scrub(problem))}\n`,
        { mode: PRIVATE_FILE },
      );
    } catch {
      // There is nowhere left to say it.
    }
  }
}

import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Method, Results } from '../../../contract/api.ts';
import { ExecutorError, messageOf, saidOf } from '../../../contract/errors.ts';
import type { LiveResult } from '../../../contract/live-check.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { type Env, homeOf } from '../../../shared/paths.ts';
import type { Caller } from '../../base/host-services.ts';
import { type Config, loadConfig } from '../../store/config.ts';
import { accessFor, type ModelAccess } from '../../zcode/providers/choose.ts';
import { retryKeychain } from '../../zcode/providers/keychain.ts';
import { type Probe, withScratchServer } from '../../zcode/scratch-server.ts';
import { Wiretap } from '../../zcode/wiretap.ts';
import { openScratchSession } from '../handshake.ts';
import { makeDirectCalls } from './direct-calls.ts';
import { type Call, doRecall, doWork, type Stage } from './drive.ts';
import { type Evidence, newEvidence } from './evidence.ts';
import { reportOf } from './report.ts';
import { makeScratch, scratchDataDirOf } from './scratch.ts';
import { Witness } from './witness.ts';

/** A second runner on a data folder of its own: the same machinery as real work, and none of its sessions. */
export interface ScratchRunner {
  recover(): Promise<void>;
  call<M extends Method>(method: M, params: unknown, caller: Caller<M>): Promise<Results[M]>;
  stop(): Promise<void>;
}

type Runtime = Probe['runtime'] & { report(problem: string): void };

interface Run extends Probe {
  tap: Wiretap;
  evidence: Evidence;
  announce(doing: Message): void;
  noteCause(cause: Message): void;
}

/** `doctor --live`: one tiny real task, and a line for each thing that we assume of ZCode. */
export class LiveCheck {
  readonly #runtime: Runtime;
  readonly #folder: string;
  readonly #openRunner: (dataDir: string, tap?: Wiretap) => ScratchRunner;
  #running: Promise<unknown> | null = null;

  constructor(runtime: Runtime, openRunner: (dataDir: string, tap?: Wiretap) => ScratchRunner) {
    this.#runtime = runtime;
    this.#folder = join(runtime.dataDir, 'live-check');
    this.#openRunner = openRunner;
  }

  /** Resolves once no check is running, and the last has cleared up. */
  async ended(): Promise<void> {
    await this.#running?.catch(() => {});
  }

  /** Ends the processes of a check whose host crashed, and deletes its folder. */
  async clearLeftovers(): Promise<void> {
    if (!existsSync(this.#folder)) return;
    await this.#withRunner(undefined, async () => {}).catch((error) =>
      this.#runtime.report(`could not clear up after a live check: ${messageOf(error)}`),
    );
  }

  async run(env: Env, signal: AbortSignal, announce: (doing: Message) => void): Promise<LiveResult> {
    if (this.#running) throw new ExecutorError('busy', say('live-running'));
    const running = this.#check(env, signal, announce);
    this.#running = running;
    try {
      return await running;
    } finally {
      this.#running = null;
    }
  }

  async #check(env: Env, signal: AbortSignal, announce: (doing: Message) => void): Promise<LiveResult> {
    announce(say('live-spends-quota'));
    const began = performance.now();
    const runtime = this.#runtime;
    const evidence = newEvidence();
    const { causes } = evidence;
    const noteCause = (cause: Message): void => void causes.set(cause.text, cause);
    const run = { runtime, env, signal, announce, noteCause, tap: new Wiretap(), evidence };
    try {
      retryKeychain();
      const config = loadConfig(runtime.dataDir, homeOf(env));
      const choice = { provider: null, modelId: null, tier: 'fast', thoughtLevel: null };
      const access = await accessFor(env, config, choice);
      evidence.zcodeVersion = access.install.appVersion;
      evidence.modelId = access.modelId;
      evidence.confined = config.sandbox.enabled !== false;
      await this.#callDirectly(run, config, access);
      if (evidence.direct?.key !== 'refused') await this.#runTask(run, config, access);
    } catch (error) {
      noteCause(saidOf(error));
    }
    signal.throwIfAborted();
    const report = reportOf(evidence, run.tap.unexpected, performance.now() - began);
    return runtime.secrets.scrubData({ report, causes: [...causes.values()] });
  }

  async #callDirectly(run: Run, config: Config, access: ModelAccess): Promise<void> {
    const { evidence, tap, signal, noteCause } = run;
    const began = performance.now();
    run.announce(say('live-doing-calls'));
    const launch = { access, delegate: tap.around(undefined) };
    evidence.direct = await withScratchServer(run, launch, async (server, cwd) => {
      const conversation = await openScratchSession(server, access, cwd);
      evidence.startMs = Math.round(performance.now() - began);
      const direct = await makeDirectCalls({ conversation, access, config, signal, noteCause });
      await conversation.close();
      return direct;
    });
  }

  async #runTask(run: Run, config: Config, access: ModelAccess): Promise<void> {
    const { evidence, tap, env, signal, noteCause } = run;
    run.announce(say('live-doing-work'));
    await this.clearLeftovers();
    await this.#withRunner(tap, async (runner) => {
      const cwd = await makeScratch(this.#folder, config, env);
      const call: Call = (method, params) => {
        signal.throwIfAborted();
        return runner.call(method, params, { door: 'cli', env, signal, push: async () => {} });
      };
      // The reviewer's level is the cheapest, and is only known to suit its own model.
      const thought = access.review.modelId === access.modelId ? access.review.reasoningLevel : undefined;
      const { id } = (await call('create', { cwd, tier: 'fast', thought })).entry;
      const nextStage = (): Stage => {
        const witness = new Witness();
        tap.listener = witness;
        return { call, id, cwd, words: evidence.words, witness, noteCause };
      };
      evidence.work = await doWork(nextStage());
      if (evidence.work.outcome !== 'done') return;
      run.announce(say('live-doing-recall'));
      evidence.recall = await doRecall(nextStage());
    });
  }

  async #withRunner(tap: Wiretap | undefined, use: (runner: ScratchRunner) => Promise<void>): Promise<void> {
    const runner = this.#openRunner(scratchDataDirOf(this.#folder), tap);
    try {
      await runner.recover();
      await use(runner);
    } finally {
      await runner.stop();
      await rm(this.#folder, { recursive: true, force: true, maxRetries: 5 }).catch((error) =>
        this.#runtime.report(`could not delete ${this.#folder}: ${messageOf(error)}`),
      );
    }
  }
}

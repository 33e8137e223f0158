import { codeOf, type ErrorCode, ExecutorError, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { DispatchResult } from '../../contract/results.ts';
import { say } from '../../contract/say.ts';
import type { DispatchState } from '../../contract/sessions.ts';
import type { Env } from '../../shared/paths.ts';
import { homeOf } from '../../shared/paths.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Funding } from '../funding/funding.ts';
import type { Interruption } from '../journal/events.ts';
import { summaryOf } from '../journal/summary.ts';
import { loadConfig } from '../store/config.ts';
import { ZcodeLostError } from '../zcode/rpc.ts';
import { Attempt } from './attempt.ts';
import type { AttemptControl } from './attempt-control.ts';
import { advance, type Stage } from './dispatch-state.ts';
import { enclose } from './enclose.ts';
import { HostRequests } from './host-requests.ts';
import type { Prepared } from './prepare.ts';
import type { QueueItem } from './queue-files.ts';
import type { DispatchPort } from './session-port.ts';
import { instructionOf, resumePrompt } from './task-file.ts';
import type { Ending } from './turn-tracker.ts';

type Conclusion = (Ending & { errorCode?: ErrorCode }) | ({ outcome: 'interrupted' } & Interruption);

/** What accepting the send has already done, for a dispatch that starts at once. */
export interface HeadStart {
  prepared: Prepared;
  funding?: Funding;
}

/** What others may see of a dispatch. Only its session runs and stops it. */
export type DispatchStatus = Pick<Dispatch, 'id' | 'item' | 'stage' | 'state' | 'startedAt' | 'result'>;

/** One run of a queued message. A resume makes a new one. */
export class Dispatch {
  readonly item: Readonly<QueueItem>;
  readonly #session: DispatchPort;
  readonly #env: Env;
  readonly #hosts: HostRequests;
  readonly #stopper = new AbortController();
  readonly #warnings = new Map<string, Message>();
  #stage: Stage = { name: 'queued' };
  #stoppedWith: Conclusion | null = null;

  constructor(session: DispatchPort, item: QueueItem, env: Env) {
    this.#session = session;
    this.item = item;
    this.#env = env;
    this.#hosts = new HostRequests(session);
  }

  /** One that an earlier host left at the head of the queue. */
  static leftBehind(session: DispatchPort, item: QueueItem, interruption: Interruption): Dispatch {
    const dispatch = new Dispatch(session, item, {});
    dispatch.#enter({ name: 'interrupted', interruption });
    return dispatch;
  }

  get id(): string {
    return this.item.dispatchId;
  }

  get stage(): Stage {
    return this.#stage;
  }

  /** The stage as the API names it. */
  get state(): DispatchState {
    const { name } = this.#stage;
    if (name === 'queued' || name === 'interrupted') return 'queued';
    return this.#session.requests.count > 0 ? 'needs-person' : name;
  }

  get result(): DispatchResult | null {
    return this.#stage.name === 'ended' ? this.#stage.result : null;
  }

  /** When its text first went to ZCode, in this run or an interrupted one. */
  get startedAt(): string | null {
    return this.#hasBegun ? this.#session.journal.view.dispatch.startedAt : null;
  }

  get #hasBegun(): boolean {
    return this.#session.journal.view.dispatch.dispatchId === this.id;
  }

  /** The first reason counts. A dispatch that is stopped before it runs only records its result. */
  stop(conclusion: Conclusion): void {
    this.#stoppedWith ??= conclusion;
    this.#stopper.abort();
  }

  /** Resolves once it has ended or been interrupted. Its session tells of that last change. */
  async run(headStart?: HeadStart): Promise<void> {
    try {
      const funding = headStart?.funding ?? this.#session.fundingFor(this.item.payment, this.#env);
      const conclusion = await this.#work(funding, headStart?.prepared).catch(
        (error) => this.#stoppedWith ?? conclusionOf(error),
      );
      this.#session.requests.withdrawAll();
      if (conclusion.outcome === 'interrupted') this.#interrupt(conclusion);
      else await this.#settle(conclusion, funding);
    } catch (error) {
      this.#interrupt({ cause: 'storage', reason: saidOf(error) });
    }
  }

  #enter(stage: Stage): void {
    this.#stage = advance(this.#stage, stage);
  }

  #announce(stage: Stage): void {
    this.#enter(stage);
    this.#session.changed();
  }

  #interrupt({ cause, reason }: Interruption): void {
    this.#enter({
      name: 'interrupted',
      interruption: { cause, reason: this.#session.secrets.scrubData(reason) },
    });
  }

  #warn(warning: Message): void {
    this.#warnings.set(warning.text, warning);
  }

  async #settle(ending: Exclude<Conclusion, Interruption>, funding: Funding): Promise<void> {
    this.#enter({ name: 'settling' });
    const result = await this.#resultOf(ending);
    this.#session.storeResult(this.item, result);
    if (funding.settle) this.#session.changed();
    const warnings = (await funding.settle?.().catch((error) => [saidOf(error)])) ?? [];
    this.#enter({ name: 'ended', result: { ...result, warnings: [...result.warnings, ...warnings] } });
  }

  async #work(funding: Funding, headStart: Prepared | undefined): Promise<Conclusion> {
    const { item } = this;
    const session = this.#session;
    const { signal } = this.#stopper;
    signal.throwIfAborted();
    if (item.dropped) return { outcome: 'cancelled', reason: item.dropped };
    const finished = this.#endingBeforeInterruption();
    if (finished) return finished;
    session.journal.record({
      type: 'executor.send',
      ...instructionOf(item, session.readTask),
      dispatchId: this.id,
      queueFile: item.file,
      resumed: this.#hasBegun,
    });
    if (funding.awaitTurn) this.#awaitTicket();
    // After a wait, config and credentials are read again.
    for (let prepared = funding.awaitTurn ? undefined : headStart; ; prepared = undefined) {
      if (funding.awaitTurn) await funding.awaitTurn(signal);
      if (session.needsPlace() && (await this.#hadToWaitForPlace())) prepared = undefined;
      signal.throwIfAborted();
      this.#announce({ name: 'starting' });
      const ending = await this.#attempt(prepared ?? (await session.prepare(this.#env)), funding);
      const reason = ending.failure ? funding.afterFailure(ending.failure) : ending.reason;
      if (reason !== 'retry') return { ...ending, reason };
      this.#awaitTicket();
      await Promise.race([session.requests.settled(), whenAborted(signal)]);
      signal.throwIfAborted();
    }
  }

  #awaitTicket(): void {
    this.#session.place.leave();
    this.#announce({ name: 'waiting-for-ticket' });
  }

  async #hadToWaitForPlace(): Promise<boolean> {
    const { place, dataDir } = this.#session;
    const { maxRunning } = loadConfig(dataDir, homeOf(this.#env));
    // A called ticket lapses in five minutes.
    const taken = place.take(maxRunning, this.#stage.name === 'waiting-for-ticket', this.#stopper.signal);
    const { isAwaited } = place;
    await taken;
    return isAwaited;
  }

  async #attempt(prepared: Prepared, funding: Funding): Promise<Ending> {
    const { item } = this;
    this.#noteWithheldNames(prepared.agent.withheld);
    const control: AttemptControl = {
      signal: this.#stopper.signal,
      paidBy: item.payment.kind,
      limitSec: item.timeoutSec ?? prepared.config.waitTimeoutSec,
      isInterrupted: () => this.#stoppedWith?.outcome === 'interrupted',
      hosts: this.#hosts,
      changesSoFar: () => this.#session.work.pathsSoFar(this.#env),
      stop: (ending) => this.stop(ending),
      warn: (warning) => this.#warn(warning),
      onRunning: () => this.#announce({ name: 'running', attempt }),
    };
    const enclosure = await enclose(this.#session, prepared, control);
    const attempt: Attempt = new Attempt(this.#session, prepared, funding, control, enclosure);
    const { steers } = this.#session.journal.view.dispatch;
    return attempt.run(this.startedAt ? resumePrompt(item.text, steers) : item.text, () =>
      this.#session.work.begin(this.#env, this.#stopper.signal),
    );
  }

  /** The host stopped between a turn's good end and its result. A steer or a job may have had more to come. */
  #endingBeforeInterruption(): Ending | null {
    const { dispatch, offeredSteer } = this.#session.journal.view;
    const mayGoOn = offeredSteer !== null || dispatch.steers.length > 0 || dispatch.hasBackgroundCommand;
    if (!this.#hasBegun || !dispatch.succeeded || mayGoOn) return null;
    this.#warn(say('turn-had-ended'));
    return { outcome: 'done', reason: null, usage: dispatch.succeeded.usage };
  }

  #noteWithheldNames(names: string[]): void {
    if (names.length > 0)
      this.#session.noteDiagnostic(`Withheld from ZCode's environment: ${names.join(', ')}`);
  }

  async #changedFiles(): Promise<string[]> {
    const { work, journal } = this.#session;
    if (!this.#hasBegun || !journal.view.dispatch.baseline) return [];
    return work.end(this.#env).catch((error) => {
      this.#warn(say('files-not-listed', { cause: saidOf(error) }));
      return [];
    });
  }

  async #resultOf({
    outcome,
    reason,
    usage,
    errorCode,
  }: Exclude<Conclusion, Interruption>): Promise<DispatchResult> {
    const files = await this.#changedFiles();
    const { view } = this.#session.journal;
    const own = this.#hasBegun ? view.dispatch : null;
    return this.#session.secrets.scrubData({
      kind: 'last',
      dispatchId: this.id,
      outcome,
      reason,
      errorCode,
      lastText: own?.text ?? null,
      lastMessageText: own?.message ?? null,
      usage: usage ?? null,
      startedAt: this.startedAt,
      endedAt: new Date().toISOString(),
      text: this.item.text,
      task: this.item.task,
      summary: summaryOf(view, own, files),
      sandbox: own?.sandbox ?? null,
      warnings: [...this.#warnings.values()],
    });
  }
}

function conclusionOf(error: unknown): Conclusion {
  const reason = saidOf(error);
  if (error instanceof ZcodeLostError) return { outcome: 'interrupted', cause: 'zcode-lost', reason };
  if (codeOf(error) === 'storage') return { outcome: 'interrupted', cause: 'storage', reason };
  return { outcome: 'failed', reason, errorCode: error instanceof ExecutorError ? error.code : undefined };
}

import { type ErrorCode, ExecutorError, messageOf, toErrorBody } from '../../contract/errors.ts';
import type { DispatchResult } from '../../contract/results.ts';
import type { DispatchState, FundingKind } from '../../contract/sessions.ts';
import type { Env } from '../../shared/paths.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Funding } from '../funding/funding.ts';
import { fundingFor } from '../funding/funding-for.ts';
import { summaryOf } from '../journal/summary.ts';
import type { QueueItem } from '../store/run-folder.ts';
import { changedPaths, takeBaseline } from '../workspace/git-changes.ts';
import { ZcodeLostError } from '../zcode/rpc.ts';
import { type Prepared, prepare } from './prepare.ts';
import type { Session } from './session.ts';
import { messageFields, resumePrompt } from './task.ts';
import { Turn } from './turn.ts';
import type { Ending } from './turn-tracker.ts';

/** The dispatch has no result, and stays in the queue until it is resumed or cancelled. */
export interface Interruption {
  outcome: 'interrupted';
  reason: string;
}

type Conclusion = (Ending & { errorCode?: ErrorCode }) | Interruption;

/**
 * One run of a queued message:
 * queued → (waiting-for-ticket →) starting → running ⇄ needs-person → settling → ended.
 */
export class Dispatch {
  readonly session: Session;
  readonly item: QueueItem;
  /** The attempt in progress. */
  turn: Turn | null = null;
  result: DispatchResult | null = null;
  #state: DispatchState = 'queued';
  #env: Env;
  #prepared: Prepared | undefined;
  #stoppedWith: Conclusion | null = null;
  readonly #stopper = new AbortController();
  readonly #warnings = new Set<string>();

  /** `prepared` spares a dispatch that starts at once from reading the credentials twice. */
  constructor(session: Session, item: QueueItem, env: Env, prepared?: Prepared) {
    this.session = session;
    this.item = item;
    this.#env = env;
    this.#prepared = prepared;
  }

  get id(): string {
    return this.item.dispatchId;
  }

  get state(): DispatchState {
    return this.#state !== 'queued' && this.session.requests.count > 0 ? 'needs-person' : this.#state;
  }

  get fundingKind(): FundingKind {
    if (this.item.offpeak) return 'offpeak';
    return this.item.startPlan ? 'start-plan' : 'plan';
  }

  /** When its text first went to ZCode, in this run or an interrupted one. */
  get startedAt(): string | null {
    return this.#hasBegun ? this.session.view.dispatch.startedAt : null;
  }

  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  get isInterrupted(): boolean {
    return this.#stoppedWith?.outcome === 'interrupted';
  }

  get #hasBegun(): boolean {
    return this.session.view.dispatch.dispatchId === this.id;
  }

  enter(state: DispatchState): void {
    this.#state = state;
    this.session.changed();
  }

  warn(warning: string): void {
    this.#warnings.add(warning);
  }

  /** The first reason counts. A dispatch that is stopped before it runs only records its result. */
  stop(conclusion: Ending | Interruption): void {
    this.#stoppedWith ??= conclusion;
    this.#stopper.abort();
  }

  /** Resolves to null once the dispatch has ended. Rejects only if its result cannot be stored. */
  async run(): Promise<Interruption | null> {
    const { session } = this;
    const funding = this.#prepared?.funding ?? fundingFor(session, this.item, this.#env);
    const conclusion = await this.#work(funding).catch((error) => this.#stoppedWith ?? conclusionOf(error));
    this.turn = null;
    for (const { request } of session.requests.all) session.requests.withdraw(request.requestId);
    if (conclusion.outcome === 'interrupted') return conclusion;
    this.#state = 'settling';
    const result = await this.#resultOf(conclusion);
    session.storeResult(this.item, result);
    if (funding.settle) this.enter('settling');
    const warnings = (await funding.settle?.().catch((error) => [messageOf(error)])) ?? [];
    this.result = { ...result, warnings: [...result.warnings, ...warnings] };
    this.#state = 'ended';
    return null;
  }

  async #work(funding: Funding): Promise<Conclusion> {
    const { session, item, signal } = this;
    signal.throwIfAborted();
    if (item.offPeakSteer)
      return {
        outcome: 'cancelled',
        reason: 'This steer missed its off-peak turn, and was not sent as a paid one.',
      };
    session.journal.record({
      type: 'executor.send',
      ...messageFields(session.folder, item),
      queueFile: item.file,
      resumed: this.#hasBegun || undefined,
    });
    for (;;) {
      if (funding.awaitTurn) {
        this.#prepared = undefined;
        this.enter('waiting-for-ticket');
        await funding.awaitTurn(signal);
        signal.throwIfAborted();
      }
      this.enter('starting');
      const prepared = this.#prepared ?? (await prepare(session.runtime, session.entry, this.#env));
      this.#prepared = undefined;
      this.#noteWithheldNames(prepared.agent.withheld);
      this.turn = new Turn(this, prepared, funding);
      const content = this.startedAt ? resumePrompt(item.text, session.view.dispatch.steers) : item.text;
      const ending = await this.turn.run(content, () => this.#takeBaseline());
      this.turn = null;
      if (!ending.error) return ending;
      if (!funding.shouldRetry?.(ending.error))
        return { ...ending, reason: funding.explain?.(ending.error) ?? ending.reason };
      this.enter('waiting-for-ticket');
      await Promise.race([session.requests.settled(), whenAborted(signal)]);
      signal.throwIfAborted();
    }
  }

  #noteWithheldNames(names: string[]): void {
    if (names.length > 0)
      this.session.folder.appendDiagnostic(`Withheld from ZCode's environment: ${names.join(', ')}`);
  }

  async #takeBaseline(): Promise<void> {
    const { session } = this;
    if (session.view.dispatch.baseline) return;
    const baseline = await takeBaseline(session.entry.cwd, this.#env);
    if (baseline && !this.signal.aborted) session.journal.record({ type: 'executor.baseline', baseline });
  }

  async #changedFiles(): Promise<string[]> {
    const { entry, view } = this.session;
    if (!this.#hasBegun || !view.dispatch.baseline) return [];
    return changedPaths(entry.cwd, view.dispatch.baseline, this.#env).catch((error) => {
      this.warn(`The changed files could not be listed. ${messageOf(error)}`);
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
    const { view, runtime } = this.session;
    const own = this.#hasBegun ? view.dispatch : null;
    return runtime.secrets.scrubData({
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
      warnings: [...this.#warnings],
    });
  }
}

function conclusionOf(error: unknown): Conclusion {
  const { code, message } = toErrorBody(error);
  if (error instanceof ZcodeLostError || code === 'storage')
    return { outcome: 'interrupted', reason: message };
  return { outcome: 'failed', reason: message, errorCode: error instanceof ExecutorError ? code : undefined };
}

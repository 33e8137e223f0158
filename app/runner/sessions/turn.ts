import { randomUUID } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import { ExecutorError, messageOf } from '../../contract/errors.ts';
import { AwakeTimer, within } from '../base/awake-timer.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Funding } from '../funding/funding.ts';
import { Gate } from '../gate/gate.ts';
import { refuseUngatedProject } from '../gate/project-config.ts';
import type { AppServer } from '../zcode/app-server.ts';
import { Conversation } from '../zcode/conversation.ts';
import { RpcError } from '../zcode/rpc.ts';
import type { Dispatch } from './dispatch.ts';
import type { Prepared } from './prepare.ts';
import { TurnListener } from './turn-listener.ts';
import type { Ending } from './turn-tracker.ts';

const OPEN_LIMIT_MS = 120_000;
const STOP_GRACE_MS = 5000;
const LATE_STEER_GRACE_MS = 10_000;
const JOB_WAS_STOPPED = 'A background command was still running when the turn ended, and was stopped.';

/** One attempt at a dispatch: an app-server from its start to its end, and the turn that runs in it. */
export class Turn {
  readonly #dispatch: Dispatch;
  readonly #prepared: Prepared;
  readonly #funding: Funding;
  readonly #inputId = randomUUID();
  readonly #gate: Gate;
  readonly #listener: TurnListener;
  #conversation: Conversation | null = null;
  #takesSteers = false;

  constructor(dispatch: Dispatch, prepared: Prepared, funding: Funding) {
    const { session } = dispatch;
    const { dataDir, socketPath, secrets } = session.runtime;
    this.#dispatch = dispatch;
    this.#prepared = prepared;
    this.#funding = funding;
    this.#gate = new Gate({
      entry: session.entry,
      dataDir,
      socketPath,
      env: prepared.env,
      config: prepared.config,
      reviewModel: prepared.access.review,
      secrets,
      view: session.view,
      record: (event) => session.journal.record(event),
      readTask: (hash) => session.folder.readTask(hash),
      generateText: (request, signal) =>
        this.#conversation?.generateText(request, signal) ??
        Promise.reject(new Error('ZCode has not started yet.')),
    });
    this.#listener = new TurnListener({
      dispatch,
      funding,
      gate: this.#gate,
      inputId: this.#inputId,
      stopTurn: () => this.#conversation?.stop(),
    });
  }

  get takesSteers(): boolean {
    return (
      this.#takesSteers &&
      !this.#dispatch.signal.aborted &&
      (!this.#funding.ownTurnOnly || !this.#listener.tracker.ownEnding)
    );
  }

  /** The baseline is taken while ZCode starts. Rejects when the dispatch is stopped. */
  async run(content: string, takeBaseline: () => Promise<void>): Promise<Ending> {
    const { session, signal } = this.#dispatch;
    const { access, env } = this.#prepared;
    let server: AppServer | undefined;
    try {
      server = await session.runtime.launcher.start({
        access,
        cwd: session.entry.cwd,
        env,
        passEnv: this.#prepared.config.passEnv,
        delegate: this.#listener,
        signal,
      });
      const [conversation] = await this.#unlessStopped(Promise.all([this.#open(server), takeBaseline()]));
      const lost = server.lost.then((cause) => Promise.reject(cause));
      try {
        return await Promise.race([lost, this.#unlessStopped(this.#converse(conversation, content))]);
      } catch (error) {
        if (signal.aborted && !this.#dispatch.isInterrupted)
          await Promise.race([server.lost, this.#windDown(conversation)]);
        throw error;
      }
    } finally {
      this.#takesSteers = false;
      try {
        this.#listener.close();
      } finally {
        await this.#conversation?.close();
        await server?.close();
        session.journal.endStreams();
      }
    }
  }

  /** Rejects when ZCode does not take the steer. */
  async steer(steerId: string, text: string): Promise<{ status: string; delivery: string | undefined }> {
    const { undeliveredSteers } = this.#listener.tracker;
    undeliveredSteers.set(steerId, undefined);
    try {
      const ack = await within(
        STOP_GRACE_MS,
        this.#conversation?.steer(steerId, text) ?? Promise.resolve(undefined),
      );
      // A busy ZCode takes it later, so sending it another way would deliver it twice.
      if (!ack) return { status: 'unacknowledged', delivery: undefined };
      if (!['accepted', 'duplicate', 'noop'].includes(ack.status)) {
        throw new Error(ack.message ?? ack.reasonCode ?? ack.status);
      }
      return { status: ack.status, delivery: ack.result?.delivery };
    } catch (error) {
      undeliveredSteers.delete(steerId);
      this.#listener.wake();
      throw error;
    }
  }

  #unlessStopped<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#dispatch;
    return Promise.race([whenAborted(signal).then(() => Promise.reject(signal.reason)), work]);
  }

  async #open(server: AppServer): Promise<Conversation> {
    const { session, signal } = this.#dispatch;
    const { cwd, toolDenylist, sessionId: oldSessionId } = session.entry;
    const { modelId, reasoningLevel } = this.#prepared.access;
    await server.ready();
    // ZCode reads these files now, and they may have changed while it was starting.
    refuseUngatedProject(session.entry, this.#prepared.config.trustedProjects);
    const opening = Conversation.open(
      server.rpc,
      { cwd, modelId, reasoningLevel, toolDenylist, extraTools: this.#prepared.config.extraTools },
      oldSessionId,
    );
    const conversation = await within(OPEN_LIMIT_MS, opening).catch((error) => {
      if (error instanceof ExecutorError) throw error;
      throw new ExecutorError(
        'zcode-failed',
        `ZCode could not open the session. ${messageOf(error)}. Run \`zcode-executor doctor\`.`,
      );
    });
    if (!conversation)
      throw new ExecutorError(
        'zcode-failed',
        'ZCode did not open the session in time. Run `zcode-executor doctor`.',
      );
    signal.throwIfAborted();
    this.#conversation = conversation;
    if (conversation.sessionId !== oldSessionId) {
      session.updateEntry({ sessionId: conversation.sessionId });
      if (oldSessionId) session.journal.record({ type: 'executor.recreated', oldSessionId });
    }
    return conversation;
  }

  async #converse(conversation: Conversation, content: string): Promise<Ending> {
    const dispatch = this.#dispatch;
    const { session, signal } = dispatch;
    const limitSec = dispatch.item.timeoutSec ?? this.#prepared.config.waitTimeoutSec;
    const workingTime = new AwakeTimer(limitSec * 1000, async () => {
      // A turn that has just ended by itself keeps its own result.
      await this.#listener.until(() => !this.#listener.tracker.atRest);
      dispatch.stop({
        outcome: 'timeout',
        reason: `The turn was stopped after ${limitSec} s of work. Send again to go on in the same session.`,
      });
    });
    const countWorkOnly = (): void =>
      void (session.requests.count > 0 ? workingTime.pause() : workingTime.run());
    this.#listener.whenClosed(session.subscribe(countWorkOnly), () => workingTime.pause());
    countWorkOnly();
    try {
      const extra = await this.#funding.prepareSend?.(conversation.rpc, this.#prepared.access);
      signal.throwIfAborted();
      session.journal.record({ type: 'executor.started' });
      await conversation.send({ content, inputId: this.#inputId, ...extra }, signal);
    } catch (error) {
      if (error instanceof RpcError)
        return { outcome: 'failed', reason: `ZCode refused the message: ${error.message}` };
      throw error;
    }
    this.#funding.turnAccepted?.();
    this.#takesSteers = true;
    dispatch.enter('running');
    const ending = await (this.#funding.ownTurnOnly
      ? this.#ownEnding(conversation)
      : this.#lastEnding(conversation));
    this.#takesSteers = false;
    if (this.#listener.tracker.undeliveredSteers.size > 0) conversation.stop();
    await this.#gate.finishTurn(signal);
    return ending;
  }

  /** Waits for no further turn, not even for its stop: should ZCode ignore that, the end of the process stops it. */
  async #ownEnding(conversation: Conversation): Promise<Ending> {
    const { tracker } = this.#listener;
    const ending = await this.#listener.until(() => tracker.ownEnding);
    const isComplete = ending.outcome === 'done' && tracker.undeliveredSteers.size === 0;
    if (isComplete && (await conversation.hasBackgroundJobs())) this.#dispatch.warn(JOB_WAS_STOPPED);
    return ending;
  }

  /** The first `turn.completed` may come before the real work, so this waits until nothing more is on its way. */
  async #lastEnding(conversation: Conversation): Promise<Ending> {
    const listener = this.#listener;
    const { tracker } = listener;
    for (;;) {
      const ownEnding = await listener.until(() => listener.isQuiet && tracker.ownEnding);
      const ending = tracker.extraEnding ?? ownEnding;
      if (ending.outcome !== 'done') return ending;
      const seen = tracker.extraEnding;
      const hasJobs = await conversation.hasBackgroundJobs();
      const hasMoved = (): boolean => !listener.isQuiet || tracker.extraEnding !== seen;
      const expectsMore = (): boolean => hasJobs || tracker.undeliveredSteers.size > 0;
      // A server that the agent left running would never end, so the wait for a job has a limit.
      const graceMs = hasJobs ? this.#prepared.config.backgroundWaitSec * 1000 : LATE_STEER_GRACE_MS;
      if (graceMs > 0)
        await within(
          graceMs,
          listener.until(() => hasMoved() || !expectsMore()),
        );
      if (hasMoved()) continue;
      if (hasJobs) this.#dispatch.warn(JOB_WAS_STOPPED);
      return ending;
    }
  }

  async #windDown(conversation: Conversation): Promise<void> {
    // Lets the denials of a cancel go out first.
    await nextTick();
    conversation.stop();
    await within(
      STOP_GRACE_MS,
      this.#listener.until(() => this.#listener.tracker.atRest),
    );
  }
}

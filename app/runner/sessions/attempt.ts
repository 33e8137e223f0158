import { randomUUID } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import { ExecutorError, saidOf } from '../../contract/errors.ts';
import { say } from '../../contract/say.ts';
import { AwakeTimer, within } from '../base/awake-timer.ts';
import { whenAborted } from '../base/deferred.ts';
import type { Funding } from '../funding/funding.ts';
import { Gate } from '../gate/gate.ts';
import { refuseUngatedProject } from '../gate/project-config.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import { delegateFor } from '../zcode/agent-delegate.ts';
import type { AppServer } from '../zcode/app-server.ts';
import { Conversation, type SteerReceipt } from '../zcode/conversation.ts';
import { isKnownToKeepItsShell } from '../zcode/install.ts';
import { RpcError, ZcodeLostError } from '../zcode/rpc.ts';
import type { AttemptControl } from './attempt-control.ts';
import { AttemptListener } from './attempt-listener.ts';
import { lastEnding, ownEnding } from './await-ending.ts';
import { leaveOldShell } from './enclose.ts';
import type { Prepared } from './prepare.ts';
import type { AttemptPort } from './session-port.ts';
import type { Ending } from './turn-tracker.ts';

const OPEN_LIMIT_MS = 120_000;
const STOP_GRACE_MS = 5000;

/** One try at a dispatch: an app-server from its start to its end, and the turns that run in it. */
export class Attempt {
  readonly #session: AttemptPort;
  readonly #control: AttemptControl;
  readonly #prepared: Prepared;
  readonly #funding: Funding;
  readonly #enclosure: Enclosure | null;
  readonly #inputId = randomUUID();
  readonly #gate: Gate;
  readonly #listener: AttemptListener;
  #conversation: Conversation | null = null;
  #takesSteers = false;

  constructor(
    session: AttemptPort,
    prepared: Prepared,
    funding: Funding,
    control: AttemptControl,
    enclosure: Enclosure | null,
  ) {
    const { dataDir, socketPath, secrets } = session;
    this.#session = session;
    this.#control = control;
    this.#prepared = prepared;
    this.#funding = funding;
    this.#enclosure = enclosure;
    this.#gate = new Gate({
      entry: session.entry,
      dataDir,
      socketPath,
      env: prepared.env,
      config: prepared.config,
      reviewModel: prepared.access.review,
      sandbox: enclosure,
      secrets,
      view: session.journal.view,
      record: (event) => session.journal.record(event),
      readTask: session.readTask,
      isDirty: () => session.work.isDirty(prepared.env),
      generateText: (request, signal) =>
        this.#conversation?.generateText(request, signal) ??
        Promise.reject(new Error('ZCode has not started yet.')),
    });
    this.#listener = new AttemptListener({
      session,
      control,
      funding,
      gate: this.#gate,
      enclosure,
      inputId: this.#inputId,
      onBypass: () => leaveOldShell(session, control),
      stopTurn: () => this.#conversation?.stop(),
    });
  }

  get takesSteers(): boolean {
    return (
      this.#takesSteers &&
      !this.#control.signal.aborted &&
      (!this.#funding.ownTurnOnly || !this.#listener.tracker.ownEnding)
    );
  }

  /** The baseline is taken and the sandbox probed while ZCode starts. Rejects when the dispatch is stopped. */
  async run(content: string, takeBaseline: () => Promise<void>): Promise<Ending> {
    const session = this.#session;
    const { signal } = this.#control;
    const { access, env, config } = this.#prepared;
    let server: AppServer | undefined;
    try {
      const delegate = delegateFor(this.#listener);
      server = await session.startZcode({
        access,
        cwd: session.entry.cwd,
        env,
        passEnv: config.passEnv,
        enclosure: this.#enclosure,
        delegate,
        signal,
      });
      const starting = [this.#open(server), takeBaseline(), this.#enclosure?.probe()] as const;
      const [conversation] = await this.#unlessStopped(Promise.all(starting));
      try {
        const first = await this.#unlessStopped(
          Promise.race([server.lost, this.#converse(conversation, content)]),
        );
        return first instanceof Error ? this.#endingDespite(first) : first;
      } catch (error) {
        if (signal.aborted && !this.#control.isInterrupted())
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
        await this.#enclosure?.close();
        this.#control.hosts.withdrawAll();
        session.journal.endStreams();
      }
    }
  }

  /** Rejects when ZCode does not take the steer. */
  async steer(steerId: string, message: string, taskFile: string | null): Promise<SteerReceipt> {
    const text = message + (taskFile ? (this.#enclosure?.adviceOnReading(taskFile) ?? '') : '');
    const { undeliveredSteers } = this.#listener.tracker;
    undeliveredSteers.set(steerId, null);
    try {
      const receipt =
        this.#conversation && (await within(STOP_GRACE_MS, this.#conversation.steer(steerId, text)));
      // A busy ZCode takes it later, so sending it another way would deliver it twice.
      return receipt ?? { status: 'unacknowledged' };
    } catch (error) {
      undeliveredSteers.delete(steerId);
      this.#listener.conditions.recheck();
      throw error;
    }
  }

  /** A turn that had ended before ZCode did stands: to resume it would pay for a second one. */
  #endingDespite(cause: Error): Ending {
    const { tracker } = this.#listener;
    const ending = tracker.extraEnding ?? tracker.ownEnding;
    if (!tracker.atRest || !ending || !(cause instanceof ZcodeLostError)) throw cause;
    this.#control.warn(say('zcode-ended-after-turn', { cause: saidOf(cause) }));
    return ending;
  }

  #unlessStopped<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#control;
    return Promise.race([whenAborted(signal).then(() => Promise.reject(signal.reason)), work]);
  }

  async #open(server: AppServer): Promise<Conversation> {
    const session = this.#session;
    const { signal } = this.#control;
    const { cwd, toolDenylist, sessionId: oldSessionId } = session.entry;
    const { modelId, reasoningLevel, install } = this.#prepared.access;
    const isConfined = this.#enclosure !== null;
    if (isConfined && isKnownToKeepItsShell(install)) leaveOldShell(session, this.#control);
    await server.ready();
    // ZCode reads these files now, and they may have changed while it was starting.
    refuseUngatedProject(session.entry, this.#prepared.config.trustedProjects);
    const opening = Conversation.open(
      server.rpc,
      { cwd, modelId, reasoningLevel, toolDenylist, extraTools: this.#prepared.config.extraTools },
      session.entry.sessionId,
    );
    const conversation = await within(OPEN_LIMIT_MS, opening).catch((error) => {
      if (error instanceof ExecutorError) throw error;
      throw new ExecutorError('zcode-failed', say('conversation-not-opened', { cause: saidOf(error) }));
    });
    if (!conversation) throw new ExecutorError('zcode-failed', say('conversation-too-slow'));
    signal.throwIfAborted();
    this.#conversation = conversation;
    const { sessionId } = conversation;
    const isNew = sessionId !== oldSessionId;
    if (isNew || (session.entry.alwaysConfined && !isConfined))
      session.rememberConversation({ sessionId, alwaysConfined: isConfined });
    if (isNew && oldSessionId) session.journal.record({ type: 'executor.recreated', oldSessionId });
    return conversation;
  }

  async #converse(conversation: Conversation, content: string): Promise<Ending> {
    const session = this.#session;
    const { signal, limitSec } = this.#control;
    const workingTime = new AwakeTimer(limitSec * 1000, async () => {
      // A turn that has just ended by itself keeps its own result.
      await this.#listener.conditions.until(() => !this.#listener.tracker.atRest);
      this.#control.stop({ outcome: 'timeout', reason: say('turn-timed-out', { seconds: limitSec }) });
    });
    const countWorkOnly = (): void =>
      void (session.requests.count > 0 || session.place.isAwaited ? workingTime.pause() : workingTime.run());
    this.#listener.whenClosed(session.subscribe(countWorkOnly), () => workingTime.pause());
    countWorkOnly();
    try {
      const extra = await this.#funding.prepareSend?.(conversation.rpc, this.#prepared.access);
      signal.throwIfAborted();
      session.journal.record({
        type: 'executor.started',
        funding: this.#control.paidBy,
        sandbox: this.#enclosure ? 'confined' : 'off',
      });
      await conversation.send({ content, inputId: this.#inputId, ...extra }, signal);
    } catch (error) {
      if (error instanceof RpcError)
        return { outcome: 'failed', reason: say('send-refused', { cause: error.message }) };
      throw error;
    }
    this.#funding.turnAccepted?.();
    this.#takesSteers = true;
    // A dispatch that was stopped meanwhile has moved on.
    signal.throwIfAborted();
    this.#control.onRunning();
    const watch = { listener: this.#listener, conversation, warn: this.#control.warn };
    const ending = await (this.#funding.ownTurnOnly
      ? ownEnding(watch)
      : lastEnding(watch, this.#prepared.config.backgroundWaitSec));
    this.#takesSteers = false;
    if (this.#listener.tracker.undeliveredSteers.size > 0) conversation.stop();
    await this.#gate.finishTurn(signal);
    return ending;
  }

  async #windDown(conversation: Conversation): Promise<void> {
    // Lets the denials of a cancel go out first.
    await nextTick();
    conversation.stop();
    await within(
      STOP_GRACE_MS,
      this.#listener.conditions.until(() => this.#listener.tracker.atRest),
    );
  }
}

// How turns begin and end.
import { runStartHook } from './extensions.ts';
import { runFault } from './faults.ts';
import { abortable, delay, hold, isModern, pickRule, record, script, uuid } from './folder.ts';
import type { Params, Selection } from './messages.ts';
import { noise } from './output.ts';
import { askPreferences } from './preferences.ts';
import { type Provider, providerOf } from './providers.ts';
import type { Json } from './records.ts';
import { askClient } from './reverse.ts';
import { RpcError, TurnFailure } from './rpc-error.ts';
import type { Step, Turn } from './script.ts';
import type { Session } from './session.ts';
import { chooseShell } from './shell.ts';
import { runSteps } from './steps.ts';
import { lockMs } from './timings.ts';

const DEFAULT_STEPS: Step[] = [{ say: 'Done.' }];

interface TurnStart {
  startedBy: 'send' | 'steer' | 'background';
  input: string;
  inputId?: string;
  send?: Params<'session/send'>;
  backgroundSource?: string;
  steps?: Step[];
}

export class RunningTurn {
  readonly turnId = `turn_${uuid()}`;
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly session: Session;
  readonly startedBy: TurnStart['startedBy'];
  readonly send: TurnStart['send'];
  readonly model: Selection | undefined;
  readonly provider: Provider | undefined;
  readonly toolDenylist: string[];
  /** Resolves to the `resultType`, or `failed`. */
  readonly ended: Promise<string>;
  /** Set while a step waits for a steer. It says what becomes of that steer. */
  onSteer: (() => string) | undefined;
  response = '';
  modelRequests = 0;
  toolCalls = 0;
  failure: TurnFailure | undefined;

  constructor(session: Session, start: TurnStart) {
    this.session = session;
    this.startedBy = start.startedBy;
    this.send = start.send;
    this.model = start.send?.modelSelection ?? session.stored.model;
    this.provider = this.model && providerOf(this.model);
    this.toolDenylist = [...session.toolDenylist, ...(start.send?.toolDenylist ?? [])];
    session.turn = this;
    this.ended = this.#run(start);
  }

  stop(): void {
    this.#controller.abort();
  }

  async #run(start: TurnStart): Promise<string> {
    const { session, signal } = this;
    const began = Date.now();
    let outcome: string;
    let announced = false;
    let rule: Turn | undefined;
    try {
      // The reply to the request that started this turn goes out first.
      if (start.startedBy !== 'background') await new Promise(setImmediate);
      if (!session.shellChosen) {
        session.shellChosen = true;
        await askPreferences(session, 'user-execution');
        session.stored.shell = chooseShell(session.stored.shell);
      }
      if (isModern && start.send)
        await askClient('session/readReplyLanguage', { sessionId: session.id }, { timeoutMs: 2000 });
      rule = start.steps ? undefined : pickRule('turns', script().turns, start.input);
      if (rule?.promptFailed) throw new TurnFailure(rule.promptFailed);
      this.#announce(start);
      announced = true;
      outcome = (await runSteps(this, start.steps ?? rule?.steps ?? DEFAULT_STEPS)) ?? 'success';
      signal.throwIfAborted();
    } catch (error) {
      if (error instanceof RpcError) this.failure = new TurnFailure(error.message);
      else if (error instanceof TurnFailure) this.failure = error;
      else if (!signal.aborted) throw error;
      outcome = signal.aborted && announced ? 'cancelled' : 'failed';
    }
    if (announced) this.#report(outcome, { inputId: start.inputId }, Date.now() - began);
    if (rule?.dieAfter) await runFault(this, { die: rule.dieAfter });
    // A request of a parallel call must not outlive a failed turn.
    this.stop();
    session.turn = undefined;
    if (script().faults?.loseSteers) session.steers = [];
    const next = outcome === 'success' ? session.steers.shift() : undefined;
    if (next) runOwnTurn(session, { startedBy: 'steer', input: next.text, inputId: next.inputId });
    setImmediate(wakeJobs, session);
    return outcome;
  }

  #announce({ startedBy, input, inputId, send, backgroundSource }: TurnStart): void {
    const { session, provider, model } = this;
    const headers = Object.entries(send?.modelExecution?.requestAuth?.headers ?? {});
    record('turn', {
      sessionId: session.id,
      input,
      startedBy,
      funding:
        provider?.mode === 'off-peak' ? 'offpeak' : provider?.mode === 'start-plan' ? 'start-plan' : 'plan',
      providerId: model?.providerId ?? '',
      modelId: model?.modelId ?? '',
      apiKey: provider?.apiKey ?? null,
      ticketId: headers.find(([header]) => header.toLowerCase() === 'x-off-peak-ticket-id')?.[1] ?? null,
      toolDenylist: this.toolDenylist,
      toolAllowlist: session.toolAllowlist ?? null,
    });
    const turnNumber = session.stored.turnCount++;
    session.stored.inputs.push(input);
    session.save();
    if (!session.events.some(({ type }) => type === 'turn.started')) runStartHook(session);
    if (turnNumber === 0)
      session.emit('session.titleUpdated', {
        previousTitle: '',
        source: 'first_input',
        title: input.slice(0, 60),
      });
    noise('computer-use/operation-event', {
      sessionId: session.id,
      kind: 'turn-started',
      turnId: this.turnId,
    });
    const inputSource = backgroundSource && 'background_task';
    session.emit('turn.started', {
      turnNumber,
      input,
      inputId,
      queryId: send?.queryId ?? `query_${uuid()}`,
      messageId: `msg_${uuid()}`,
      executionStartedAt: Date.now(),
      foregroundExecutionId: `runtime_command_${turnNumber + 1}`,
      inputSource,
      backgroundSource,
    });
  }

  #report(outcome: string, echo: Json, duration: number): void {
    const { session, failure, modelRequests, response, toolCalls } = this;
    record('turnEnd', { sessionId: session.id, outcome });
    if (outcome === 'failed' && failure) {
      const error = failure.toPayload(isModern);
      session.emit('turn.failed', { error, turnPhase: 'processing_input', ...echo });
      return;
    }
    if (script().faults?.silentEnd) return;
    const usage = {
      source: 'provider',
      modelRequestCount: modelRequests,
      inputTokens: 100 * modelRequests,
      outputTokens: 20 * modelRequests,
      totalTokens: 120 * modelRequests,
      cacheReadTokens: 0,
      cacheWriteTokens: 0,
      reasoningTokens: 0,
      webSearchRequests: 0,
      webFetchRequests: 0,
    };
    const counts = { tokenCount: usage.totalTokens, toolCallCount: toolCalls, duration };
    session.emit('turn.completed', { response, resultType: outcome, ...counts, usage, ...echo });
  }
}

function wakeJobs(session: Session): void {
  for (const listener of [...session.idleListeners]) listener();
}

export async function runPrompt(session: Session, send: Params<'session/send'>): Promise<void> {
  session.locked = true;
  session.save();
  session.stateUpdated('prompt_started', { status: 'running' });
  const turn = new RunningTurn(session, {
    startedBy: 'send',
    input: send.content,
    inputId: send.inputId,
    send,
  });
  const failed = (await turn.ended) === 'failed';
  if (lockMs() > 0) await delay(lockMs());
  session.locked = false;
  if (failed) session.stateUpdated('prompt_failed', { status: 'error' });
  else session.stateUpdated('prompt_completed', { status: 'idle' });
  wakeJobs(session);
}

/** A turn that no `session/send` asked for. It takes no lock, so no `state.updated` marks its end. */
export function runOwnTurn(session: Session, start: TurnStart): void {
  new RunningTurn(session, start);
}

/** `work` is the job's real command, if it has one. */
export async function runJob(
  session: Session,
  step: Extract<Step, { background: Step[] }>,
  work?: Promise<unknown>,
): Promise<void> {
  const job = { taskId: `task_${uuid()}`, source: step.source ?? 'bash', status: 'running' as const };
  const { signal } = session.closed;
  session.jobs.add(job);
  session.emit('session.updated', { ...job, outputTail: step.tail, stdoutTail: step.tail });
  try {
    if (work) await work;
    if (step.until) await hold(step.until, signal);
    await abortable<void>(signal, (resolve) => {
      const startIfIdle = (): void => {
        if (session.turn || session.locked || !session.jobs.delete(job)) return;
        session.emit('session.updated', { ...job, status: 'completed' });
        const input = `<task-notification>${job.taskId} completed</task-notification>`;
        runOwnTurn(session, {
          startedBy: 'background',
          input,
          backgroundSource: job.source,
          steps: step.background,
        });
        resolve();
      };
      session.idleListeners.add(startIfIdle);
      startIfIdle();
      return () => session.idleListeners.delete(startIfIdle);
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

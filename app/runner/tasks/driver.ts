import { codeOf, ExecutorError, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { Landing } from '../../contract/tasks.ts';
import type { Verifying } from '../../contract/verdict.ts';
import type { Env } from '../../shared/paths.ts';
import { homeOf } from '../../shared/paths.ts';
import { KeyedLock } from '../base/keyed-lock.ts';
import { isClosed, isUnderWay, type TaskRecord } from '../journal/task-record.ts';
import { send } from '../sessions/admission.ts';
import { TREES } from '../sessions/kept-trees.ts';
import type { Session } from '../sessions/session.ts';
import { taskDetailOf } from '../sessions/task-detail.ts';
import { loadConfig } from '../store/config.ts';
import { land } from './land-step.ts';
import { failed, type Move, moveOn, taskOf } from './life.ts';
import { Places } from './places.ts';
import { follow } from './predecessor.ts';
import { clone, merge, setUp } from './prepare-steps.ts';
import { check, work } from './round-steps.ts';
import { failureOf, type Host, openWorkshop, type Workshop } from './workshop.ts';

interface Run {
  stopper: AbortController;
  /** Resolves, and never rejects, with what refused a landing or kept the task from going on. */
  done: Promise<{ error: unknown } | null>;
}

/** Takes tasks from step to step until they are ready, have failed or have landed. */
export class Driver {
  readonly places: Places;
  readonly #host: Host;
  readonly #runs = new Map<string, Run>();
  readonly #commands = new KeyedLock();
  readonly #bases = new KeyedLock();

  constructor(host: Host) {
    this.#host = host;
    this.places = new Places(host.dataDir, host.report);
  }

  runOf({ entry }: Session): Run['done'] | null {
    return this.#runs.get(entry.id)?.done ?? null;
  }

  /** Commands on one task take turns. While one runs, the task does not look interrupted between two steps. */
  command<T>(session: Session, action: () => Promise<T>): Promise<T> {
    return this.#commands.hold(session.entry.id, async () => {
      this.#host.stopping.throwIfAborted();
      const result = Promise.resolve().then(action);
      const release = session.occupy(async () => void (await Promise.allSettled([result])));
      return result.finally(release);
    });
  }

  /** Goes on from the recorded step, after `move` if one is given. */
  start(session: Session, env: Env, move?: Move): Run['done'] {
    const { id } = session.entry;
    this.#host.stopping.throwIfAborted();
    const release = session.occupy(() => this.halt(session));
    try {
      if (move) moveOn(session, move);
    } catch (error) {
      release();
      throw error;
    }
    this.#host.envs.remember(id, env);
    const stopper = new AbortController();
    const run = {
      stopper,
      done: this.#drive(session, env, stopper.signal).finally(() => {
        this.#runs.delete(id);
        release();
      }),
    };
    this.#runs.set(id, run);
    return run.done;
  }

  /** Ends the step that runs, but not the agent's turn. The task stays at that step, unless it had just got further. */
  async halt(session: Session): Promise<void> {
    const run = this.#runs.get(session.entry.id);
    run?.stopper.abort();
    await run?.done;
  }

  /** A task's rounds share an off-peak ticket, which is given back when they are over. */
  async settle(session: Session, envOf: () => Promise<Env>): Promise<Message[]> {
    if (session.queue.length > 0) return [];
    return this.#host.worktrees.hold(session.entry, () => session.funding.settleLeftovers(envOf));
  }

  /** What follows from a task's last event, once that has come. It is done again after a crash. */
  close(session: Session): void {
    const { id, cwd, task: noted } = session.entry;
    if (!noted || noted.closed || !isClosed(taskOf(session))) return;
    this.places.throwAway(id, cwd);
    const { step, judged } = taskOf(session);
    if (step.name === 'landed' && judged) session.record({ type: 'executor.merged', tree: judged.tree });
    const closed = taskDetailOf(session, taskOf(session));
    if (closed.state === 'landed' || closed.state === 'discarded')
      session.updateEntry({ task: { ...noted, closed } });
  }

  async #drive(session: Session, env: Env, signal: AbortSignal): Run['done'] {
    let refusal: { error: unknown } | null = null;
    try {
      for (let task = taskOf(session); isUnderWay(task); task = taskOf(session)) {
        signal.throwIfAborted();
        const move = await this.#take(session, env, signal).catch((error): Move => {
          if (signal.aborted || this.#host.stopping.aborted || codeOf(error) === 'storage') throw error;
          if (task.step.name === 'land') refusal = { error };
          return this.#afterFault(session, task, error);
        });
        if (!move) return null;
        // Should the host die before it has closed the task or settled its ticket, the next one does.
        if (!isUnderWay({ ...task, step: move.step })) this.#host.unfinished.add(session.entry.id);
        moveOn(session, move);
      }
      session.place.leave();
      this.close(session);
      await this.settle(session, async () => env);
      if (session.queue.length === 0) this.#host.unfinished.remove(session.entry.id);
      return refusal;
    } catch (error) {
      if (this.#host.stopping.aborted)
        session.leaveStale({ cause: 'host-quit', reason: say('task-host-quit') });
      else if (!signal.aborted) session.leaveStale({ cause: 'storage', reason: saidOf(error) });
      return signal.aborted && !this.#host.stopping.aborted
        ? null
        : { error: this.#host.stopping.reason ?? error };
    }
  }

  /** Null when the task is left at this step, to be resumed. */
  async #take(session: Session, env: Env, signal: AbortSignal): Promise<Move | null> {
    const openShop = (): Promise<Workshop> => openWorkshop(this.#host, this.places, session, env, signal);
    const { name } = taskOf(session).step;
    if (name === 'follow') return follow(this.#host, session, openShop, signal);
    // A round takes its own place, when it has its ticket. A landing takes none: someone is waiting for it.
    if (name !== 'work' && name !== 'land')
      await session.place.take(loadConfig(this.#host.dataDir, homeOf(env)).maxRunning, false, signal);
    const shop = await openShop();
    const { step, base } = shop.task;
    switch (step.name) {
      case 'clone':
        return clone(shop, session.folder.file(TREES));
      case 'merge':
        return merge(shop, step);
      case 'set-up':
        return setUp(shop);
      case 'work':
        return work(shop, step, session, (message) => send(this.#host, message, env));
      case 'check':
        return this.#showingChecks(session, shop, (shown) => check(shown, step, session));
      case 'land': {
        const offer = (offered: Landing): void => session.record({ type: 'executor.task', offered });
        const landing = (): Promise<Move['step']> =>
          this.#showingChecks(session, shop, (shown) => land(shown, step, offer));
        return { step: await this.#bases.hold(`${shop.project.folders.common}\0${base}`, landing, signal) };
      }
      default:
        return null;
    }
  }

  async #showingChecks<T>(
    session: Session,
    shop: Workshop,
    action: (shop: Workshop) => Promise<T>,
  ): Promise<T> {
    const startedAt = new Date().toISOString();
    const onCheck = (check: Verifying['check']): void =>
      session.showVerifying({
        progress: { startedAt, check },
        signal: shop.signal,
        stop: () => this.halt(session),
      });
    onCheck(null);
    return action({ ...shop, onCheck }).finally(() => session.showVerifying(null));
  }

  #afterFault(session: Session, task: TaskRecord, error: unknown): Move {
    if (!(error instanceof ExecutorError))
      this.#host.report(
        `${session.entry.id}: ${task.step.name} failed: ${error instanceof Error ? error.stack : error}`,
      );
    if (task.step.name === 'land') return { step: { name: 'ready' } };
    const cause = task.step.name === 'work' ? 'turn' : task.step.name === 'check' ? 'fault' : 'setup';
    return failed(task, failureOf(cause, saidOf(error)));
  }
}

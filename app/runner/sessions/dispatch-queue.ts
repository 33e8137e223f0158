import { say } from '../../contract/say.ts';
import type { Env } from '../../shared/paths.ts';
import type { Interruption } from '../journal/events.ts';
import { Dispatch, type DispatchStatus, type HeadStart } from './dispatch.ts';
import type { QueueItem } from './queue-files.ts';
import type { DispatchPort } from './session-port.ts';

const CANCELLED = { outcome: 'cancelled', reason: say('cancelled') } as const;
const HOST_CRASHED: Interruption = { cause: 'host-crashed', reason: say('host-crashed') };

/** A session's unfinished dispatches, run one at a time. */
export class DispatchQueue {
  readonly #session: DispatchPort;
  readonly #onRest: (interruption: Interruption | null) => void;
  #dispatches: Dispatch[];
  #working: Promise<void> | null = null;

  /** `left` is what an earlier host left. `onRest` is called when the queue has emptied or been interrupted. */
  constructor(session: DispatchPort, left: QueueItem[], onRest: (interruption: Interruption | null) => void) {
    const interruption = session.journal.view.interruption ?? HOST_CRASHED;
    this.#session = session;
    this.#onRest = onRest;
    this.#dispatches = left.map((item, index) =>
      index === 0 ? Dispatch.leftBehind(session, item, interruption) : new Dispatch(session, item, {}),
    );
  }

  /** The first is the current one. */
  get all(): readonly DispatchStatus[] {
    return this.#dispatches;
  }

  /** Why the queue stands still. Only `resume` and `cancel` clear it: running it again spends money. */
  get interruption(): Interruption | null {
    const stage = this.#dispatches[0]?.stage;
    return stage?.name === 'interrupted' ? stage.interruption : null;
  }

  add(item: QueueItem, headStart: HeadStart): void {
    this.#dispatches.push(new Dispatch(this.#session, item, headStart.prepared.env));
    this.#work(headStart);
  }

  resume(env: Env): void {
    if (!this.interruption) return;
    this.#session.journal.record({ type: 'executor.resumed' });
    this.#revive(env);
    this.#work();
  }

  /** Cancels all that it holds now. That is on disk when this returns; the dispatches end soon after. */
  cancel(env: Env, denyRequests: () => void): readonly DispatchStatus[] {
    if (this.#dispatches.length === 0) return [];
    this.#session.journal.record({
      type: 'executor.cancel',
      dispatchIds: this.#dispatches.map(({ id }) => id),
    });
    if (this.interruption) this.#revive(env);
    const cancelled = [...this.#dispatches];
    for (const dispatch of cancelled) dispatch.stop(CANCELLED);
    denyRequests();
    this.#work();
    return cancelled;
  }

  /** Ends the dispatches whose cancel was accepted just before a crash, and leaves the others interrupted. */
  finishCancelling(env: Env): void {
    const { interruption } = this;
    const isCancelled = ({ id }: Dispatch): boolean =>
      this.#session.journal.view.cancelledDispatches.includes(id);
    if (!interruption || !this.#dispatches.some(isCancelled)) return;
    this.#revive(env);
    for (const dispatch of this.#dispatches)
      dispatch.stop(isCancelled(dispatch) ? CANCELLED : { outcome: 'interrupted', ...interruption });
    this.#work();
  }

  /** Ends ZCode, and leaves what has no result yet to be resumed. */
  async interrupt(interruption: Interruption): Promise<void> {
    for (const dispatch of this.#dispatches) dispatch.stop({ outcome: 'interrupted', ...interruption });
    await this.#working;
  }

  #revive(env: Env): void {
    this.#dispatches = this.#dispatches.map(({ item }) => new Dispatch(this.#session, item, env));
  }

  #work(headStart?: HeadStart): void {
    this.#session.changed();
    this.#working ??= this.#drain(headStart);
  }

  async #drain(headStart: HeadStart | undefined): Promise<void> {
    for (let first = headStart; this.#dispatches[0]?.stage.name === 'queued'; first = undefined) {
      const [current] = this.#dispatches;
      await current.run(first);
      if (current.result) this.#dispatches.shift();
      if (this.#dispatches[0]?.stage.name === 'queued') this.#session.changed();
    }
    this.#working = null;
    this.#onRest(this.interruption);
  }
}

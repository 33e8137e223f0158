import type { Phase } from '../../contract/sessions.ts';
import type { Session } from './session.ts';

/** Keeps `state.json` and `pending.json` in step with a session, for scripts that read them. The host never does. */
export class StateMirror {
  phaseSince: string | null;
  readonly #session: Session;
  #phase: Phase;
  #state = '';
  #pending: string | null = null;

  constructor(session: Session) {
    const { view, entry } = session;
    this.#session = session;
    this.#phase = session.phase;
    this.phaseSince =
      view.interruption?.at ??
      (session.queue[0] && view.dispatch.startedAt) ??
      view.last?.endedAt ??
      entry.createdAt;
    if (this.#phase === 'stale')
      session.tolerate('remove an old pending.json', () => session.folder.mirror('pending.json', null));
  }

  update(): void {
    const session = this.#session;
    const now = new Date().toISOString();
    if (session.phase !== this.#phase) this.phaseSince = now;
    this.#phase = session.phase;
    session.tolerate('write the state files', () => {
      this.#writePending();
      this.#writeState(now);
    });
  }

  #writePending(): void {
    const { requests, folder } = this.#session;
    const oldest = requests.all[0]?.request;
    const pending = oldest ? `${oldest.requestId}/${requests.count}` : null;
    if (pending !== this.#pending)
      folder.mirror('pending.json', oldest ? { ...oldest, pendingCount: requests.count } : null);
    this.#pending = pending;
  }

  #writeState(now: string): void {
    const { entry, folder, isBusy, queue, staleReason } = this.#session;
    const current = isBusy ? queue[0] : undefined;
    const state = `${this.#phase}/${current?.id}`;
    if (state === this.#state) return;
    folder.mirror('state.json', {
      sessionId: entry.id,
      pid: process.pid,
      startedAt: this.phaseSince,
      updatedAt: now,
      phase: isBusy ? this.#phase : 'exited',
      current: current
        ? { text: current.item.text, task: current.item.task, startedAt: current.startedAt ?? now }
        : null,
      cwd: entry.cwd,
      reason: staleReason ?? undefined,
    });
    this.#state = state;
  }
}

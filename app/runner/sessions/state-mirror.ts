import type { Message } from '../../contract/message.ts';
import type { PendingRequest } from '../../contract/requests.ts';
import type { Phase, SessionEntry } from '../../contract/sessions.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { DispatchStatus } from './dispatch.ts';

interface State {
  entry: SessionEntry;
  phase: Phase;
  since: string;
  /** Not while stale. */
  current: DispatchStatus | undefined;
  staleReason: Message | undefined;
  pending: PendingRequest[];
}

/** Keeps `state.json` and `pending.json` in step with a session, for scripts that read them. The host never does. */
export class StateMirror {
  readonly #folder: RunFolder;
  #state = '';
  #pending: string | null = null;

  constructor(folder: RunFolder) {
    this.#folder = folder;
  }

  update(state: State): void {
    this.#writePending(state.pending);
    this.#writeState(state);
  }

  #writePending([oldest, ...others]: PendingRequest[]): void {
    const pendingCount = others.length + 1;
    const pending = oldest ? `${oldest.requestId}/${pendingCount}` : null;
    if (pending !== this.#pending)
      this.#folder.mirror('pending.json', oldest ? { ...oldest, pendingCount } : null);
    this.#pending = pending;
  }

  #writeState({ entry, phase, since, current, staleReason }: State): void {
    const state = `${phase}/${current?.id}`;
    if (state === this.#state) return;
    const now = new Date().toISOString();
    this.#folder.mirror('state.json', {
      sessionId: entry.id,
      pid: process.pid,
      startedAt: since,
      updatedAt: now,
      phase: current ? phase : 'exited',
      current: current
        ? { text: current.item.text, task: current.item.task, startedAt: current.startedAt ?? now }
        : null,
      cwd: entry.cwd,
      reason: staleReason,
    });
    this.#state = state;
  }
}

import { isLive, isReadyToLand, placeOf } from '../../contract/place.ts';
import type { SessionSnapshot, WatchEvent } from '../../contract/sessions.ts';

/** What the tray shows. */
export interface Activity {
  working: number;
  waiting: number;
  ready: number;
  requests: number;
}

/**
 * The latest snapshot of each unfinished session and open task, and the panel's feed of them. While the panel is hidden, each
 * session's latest news waits here, so that the page does no work.
 */
export class LiveSessions {
  readonly #send: (event: WatchEvent) => void;
  readonly #sessions = new Map<string, SessionSnapshot>();
  readonly #unsent = new Map<string, WatchEvent>();
  #visible = false;

  constructor(send: (event: WatchEvent) => void) {
    this.#send = send;
  }

  get activity(): Activity {
    const sessions = [...this.#sessions.values()];
    return {
      working: sessions.filter((session) => placeOf(session) === 'running').length,
      waiting: sessions.filter((session) => placeOf(session) === 'waiting').length,
      ready: sessions.filter(isReadyToLand).length,
      requests: sessions.reduce((sum, { requests }) => sum + requests.length, 0),
    };
  }

  take(event: WatchEvent): void {
    if (event.type === 'synced') return;
    const id = event.type === 'session' ? event.session.id : event.id;
    if (event.type === 'session' && isLive(event.session)) this.#sessions.set(id, event.session);
    else this.#sessions.delete(id);
    this.#unsent.set(id, event);
    this.#flush();
  }

  setVisible(visible: boolean): void {
    this.#visible = visible;
    this.#flush();
  }

  /** For a panel that has just loaded. */
  replay(): void {
    for (const [id, session] of this.#sessions) this.#unsent.set(id, { type: 'session', session });
    this.#flush();
  }

  #flush(): void {
    if (!this.#visible) return;
    for (const event of this.#unsent.values()) this.#send(event);
    this.#unsent.clear();
  }
}

import * as z from 'zod';
import type { LiveReport } from '../../contract/live-check.ts';
import { delegateFor, type PermissionAsk } from './agent-delegate.ts';
import type { AgentEvent } from './agent-events.ts';
import type { AppServerDelegate } from './app-server.ts';
import { KNOWN_EVENTS, KNOWN_KINDS, KNOWN_METHODS, KNOWN_REQUESTS } from './known-names.ts';

const MOST_NAMES = 100;
const Fields = z.record(z.string(), z.unknown());
const SessionEvent = z.object({ type: z.string(), payload: Fields.catch({}) });

/** Anything else in a name's place may be data, such as a path or a key. */
const NAME = /^[a-z_][a-z_]*\d?(?:[./:-][a-z_]+\d?){0,5}$/i;

export interface Overhearer {
  onEvent(event: AgentEvent): void;
  onAsk(ask: PermissionAsk): void;
  /** ZCode has finished with a message, and would take another. */
  onIdle(): void;
}

/** Listens to app-servers without answering them, and notes the names that this release does not know. */
export class Wiretap {
  readonly #unexpected = { methods: new Set<string>(), events: new Set<string>(), fields: new Set<string>() };
  /** Whoever is told of what is heard from now on. */
  listener: Overhearer | null = null;
  readonly #translator = delegateFor({
    onEvent: (event) => this.listener?.onEvent(event),
    onPermission: async (ask) => {
      this.listener?.onAsk(ask);
      return null;
    },
  });

  get unexpected(): LiveReport['unexpected'] {
    const { methods, events, fields } = this.#unexpected;
    return { methods: [...methods].sort(), events: [...events].sort(), fields: [...fields].sort() };
  }

  /** Hears each thing just before `inner` does. */
  around(inner: AppServerDelegate | undefined): AppServerDelegate {
    return {
      onNotification: (method, params) => {
        this.#survey(method, params);
        this.#translator.onNotification?.(method, params);
        if (method === 'state.updated' && Fields.safeParse(params).data?.reason === 'prompt_completed')
          this.listener?.onIdle();
        inner?.onNotification?.(method, params);
      },
      onRequest: (method, params) => {
        this.#survey(method, params);
        void this.#translator.onRequest?.(method, params);
        return inner?.onRequest?.(method, params);
      },
    };
  }

  #survey(method: string, params: unknown): void {
    if (!KNOWN_METHODS.test(method)) this.#note('methods', method);
    this.#surveyFields(method, KNOWN_REQUESTS.get(method), Fields.safeParse(params).data ?? {});
    const event = method === 'session/event' ? SessionEvent.safeParse(params).data : undefined;
    if (!event) return;
    const { type, payload } = event;
    if (!KNOWN_EVENTS.has(type)) this.#note('events', type);
    const kind = payload.kind ?? payload.type;
    if (typeof kind === 'string' && KNOWN_KINDS.get(type)?.has(kind) === false)
      this.#note('events', type, kind);
    else this.#surveyFields(type, KNOWN_EVENTS.get(type), payload);
  }

  #surveyFields(owner: string, known: Set<string> | undefined, fields: object): void {
    for (const field of Object.keys(fields))
      if (known?.has(field) === false) this.#note('fields', owner, field);
  }

  #note(list: keyof LiveReport['unexpected'], ...parts: string[]): void {
    const names = this.#unexpected[list];
    const shown = parts.map((part, index) =>
      NAME.test(part) && part.length <= 60 && (index === 0 || !part.includes('/')) ? part : '(not a name)',
    );
    if (names.size < MOST_NAMES) names.add(shown.join(' '));
  }
}

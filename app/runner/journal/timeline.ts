import * as z from 'zod';
import type { TimelineEntry } from '../../contract/sessions.ts';
import type { LogLine } from '../store/event-log.ts';
import { parseJson } from '../store/files.ts';
import { SessionEvent } from './events.ts';
import { announcedCall, finishedCall, summariseCall } from './tool-calls.ts';

type ToolEntry = Extract<TimelineEntry, { kind: 'tool' }>;
type MessageEntry = Extract<TimelineEntry, { kind: 'message' }>;
type Position = Pick<TimelineEntry, 'key' | 'at'>;

const AnyEvent = z.looseObject({
  type: z.string(),
  at: z.string().optional().catch(undefined),
  timestamp: z.number().optional().catch(undefined),
});
type AnyEvent = z.infer<typeof AnyEvent>;

/** The host's bookkeeping, which tells a reader nothing. */
const UNLISTED = new Set([
  'baseline',
  'started',
  'edit_unseen',
  'edits_seen',
  'background',
  'steer_accepted',
  'resumed',
]);
const DETAIL_FIELDS = ['reason', 'ticketId', 'state', 'providerId', 'oldSessionId', 'requestId'];
/** A message this long goes on in a new row, so that no row grows with the log. */
const MESSAGE_CHARS = 64 * 1024;

/** Folds log lines into rows for people: a tool call with its verdict and its answer is one row. */
export class TimelineBuilder {
  entries: TimelineEntry[] = [];
  readonly #cwd: string;
  /** Unfinished calls, under ZCode's id and under their request's. */
  readonly #open = new Map<string, ToolEntry>();
  #message: { entry: MessageEntry; id: string | undefined } | null = null;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Whether later lines may still add to this row. */
  isOpen(entry: TimelineEntry): boolean {
    return entry === this.#message?.entry || (entry.kind === 'tool' && entry.state === 'running');
  }

  add({ offset, text }: LogLine): void {
    const raw = parseJson(text, AnyEvent);
    if (!raw) return;
    const position = { key: offset, at: raw.at ?? (raw.timestamp ? new Date(raw.timestamp).toJSON() : null) };
    const event = SessionEvent.safeParse(raw).data;
    if (!event || !this.#addKnown(event, position)) this.#addNote(raw, position);
  }

  #push<Entry extends TimelineEntry>(entry: Entry): Entry {
    this.#message = null;
    this.entries.push(entry);
    return entry;
  }

  #addKnown(event: SessionEvent, position: Position): boolean {
    switch (event.type) {
      case 'model.streaming':
      case 'tool.updated':
      case 'permission.resolved':
        if (event.type === 'model.streaming' && event.payload.kind === 'text_delta') {
          this.#addText(event.payload.delta ?? '', event.payload.assistantMessageId, position);
        } else this.#trackCall(event, position);
        return true;
      case 'executor.send':
        this.#endCalls();
        this.#push({
          ...position,
          kind: 'dispatch',
          text: event.text,
          task: event.task ?? null,
          resumed: event.resumed ?? false,
        });
        return true;
      case 'executor.steer':
        this.#push({ ...position, kind: 'steer', text: event.text });
        return true;
      case 'executor.gate':
        this.#addVerdict(event, position);
        return true;
      case 'executor.ungated':
        (this.#open.get(event.toolCallId) ?? this.#newCall(event.toolName, position)).ungated = true;
        return true;
      case 'executor.approve':
      case 'executor.deny':
      case 'executor.answer':
        return this.#addAnswer(event);
      case 'executor.result':
        this.#endCalls();
        this.#push({ ...position, kind: 'result', outcome: event.outcome, reason: event.reason ?? null });
        return true;
      case 'executor.verify':
        this.#push({
          ...position,
          kind: 'note',
          event: 'verify',
          detail: event.result.problems.join(', ') || 'passed',
        });
        return true;
      case 'turn.completed':
      case 'turn.failed':
      case 'executor.interrupted':
        this.#endCalls();
        return false;
      default:
        return false;
    }
  }

  #addNote(raw: AnyEvent, position: Position): void {
    const [, name] = /^executor\.(.+)/.exec(raw.type) ?? [];
    if (!name || UNLISTED.has(name)) return;
    const details = DETAIL_FIELDS.map((field) => raw[field]).filter((value) => typeof value === 'string');
    this.#push({ ...position, kind: 'note', event: name, detail: details.join(' · ') || null });
  }

  #addText(delta: string, id: string | undefined, position: Position): void {
    if (!this.#message || this.#message.id !== id || this.#message.entry.markdown.length > MESSAGE_CHARS) {
      this.#message = { id, entry: this.#push({ ...position, kind: 'message', markdown: '' }) };
    }
    this.#message.entry.markdown += delta;
  }

  #newCall(toolName: string, position: Position): ToolEntry {
    const entry = this.#push<ToolEntry>({
      ...position,
      kind: 'tool',
      toolName,
      summary: null,
      state: 'running',
      gate: null,
      answer: null,
      ungated: false,
    });
    this.#open.set(`row ${position.key}`, entry);
    return entry;
  }

  #trackCall(event: SessionEvent, position: Position): void {
    const announced = announcedCall(event);
    // A call that is first seen as it starts was announced before this stretch of the log, and has its row there.
    if (announced && (event.type !== 'tool.updated' || event.payload.kind !== 'started')) {
      const entry = this.#open.get(announced.toolCallId) ?? this.#newCall(announced.toolName, position);
      entry.summary ??= summariseCall(announced.input, this.#cwd);
      this.#open.set(announced.toolCallId, entry);
    }
    const finished = finishedCall(event);
    const entry = finished && this.#open.get(finished.toolCallId);
    if (!entry) return;
    entry.state = finished.state;
    for (const [id, open] of this.#open) if (open === entry) this.#open.delete(id);
  }

  #addVerdict(event: Extract<SessionEvent, { type: 'executor.gate' }>, position: Position): void {
    const {
      stage,
      decision,
      reason = null,
      ruleId = null,
      reviewer = null,
      toolCallId,
      permissionId,
    } = event;
    // Older logs do not say which call was judged, but had only one in question at a time.
    const known = permissionId
      ? this.#open.get(toolCallId ?? '')
      : [...this.#open.values()].find((open) => !open.gate);
    const entry = known ?? this.#newCall(event.toolName ?? 'Request', position);
    entry.summary ??= event.summary ?? null;
    entry.gate = { stage, decision, reason, ruleId, reviewer };
    for (const id of [toolCallId, permissionId]) if (id) this.#open.set(id, entry);
  }

  #addAnswer(event: Extract<SessionEvent, { type: `executor.${'approve' | 'deny' | 'answer'}` }>): boolean {
    const entry = this.#open.get(event.requestId ?? '');
    if (!entry) return false;
    const by = event.by ?? null;
    if (event.type === 'executor.answer')
      entry.answer = { action: 'answer', by, detail: event.values?.join('; ') ?? null };
    else
      entry.answer = {
        action: event.type === 'executor.approve' ? 'approve' : 'deny',
        by,
        detail: event.reason ?? null,
      };
    return true;
  }

  #endCalls(): void {
    for (const entry of this.#open.values())
      entry.state = entry.answer?.action === 'deny' ? 'denied' : 'failed';
    this.#open.clear();
    this.#message = null;
  }
}

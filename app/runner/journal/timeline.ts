import { type Message, verbatim } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { TimelineEntry } from '../../contract/sessions.ts';
import type { EventOf, SessionEvent } from './events.ts';
import type { LogRecord } from './stored-events.ts';
import { sayStep } from './task-record.ts';
import { stateAfter, summariseCall } from './tool-calls.ts';

type ToolEntry = Extract<TimelineEntry, { kind: 'tool' }>;
type MessageEntry = Extract<TimelineEntry, { kind: 'message' }>;
type Position = Pick<TimelineEntry, 'key' | 'at'>;

/** The host's bookkeeping, which tells a reader nothing. */
const UNLISTED = new Set([
  'baseline',
  'work',
  'unseen',
  'merged',
  'started',
  'edit_unseen',
  'edits_seen',
  'background',
  'steer_accepted',
  'resumed',
]);
/** A message this long goes on in a new row, so that no row grows with the log. */
const MESSAGE_CHARS = 64 * 1024;

/** Folds log lines into rows for people: a tool call with its verdict and its answer is one row. */
export class TimelineBuilder {
  entries: TimelineEntry[] = [];
  readonly #cwd: string;
  /** Unfinished calls, under ZCode's id and under their request's. */
  readonly #open = new Map<string, ToolEntry>();
  #message: { entry: MessageEntry; id: string | null } | null = null;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Whether later lines may still add to this row. */
  isOpen(entry: TimelineEntry): boolean {
    return entry === this.#message?.entry || (entry.kind === 'tool' && entry.state === 'running');
  }

  add({ offset, at, events, note }: LogRecord & { offset: number }): void {
    const position = { key: offset, at };
    const listed = events.filter((event) => this.#addKnown(event, position));
    if (note && listed.length === 0) this.#addNote(note, position);
  }

  #push<Entry extends TimelineEntry>(entry: Entry): Entry {
    this.#message = null;
    this.entries.push(entry);
    return entry;
  }

  #addKnown(event: SessionEvent, position: Position): boolean {
    switch (event.type) {
      case 'text':
        this.#addText(event.delta, event.messageId, position);
        return true;
      case 'call':
        this.#beginCall(event, position);
        return true;
      case 'call-ended':
      case 'executor.carried_out':
        this.#endCall(event);
        return true;
      case 'executor.send':
        this.#endCalls();
        this.#push({
          ...position,
          kind: 'dispatch',
          text: event.text,
          task: event.task,
          hasTask: event.taskSha256 !== null,
          resumed: event.resumed,
        });
        return true;
      case 'executor.steer':
        this.#push({ ...position, kind: 'steer', text: event.text, hasTask: event.taskSha256 !== null });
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
        this.#push({
          ...position,
          kind: 'result',
          outcome: event.outcome,
          reason: event.reason,
          unclearedEdits: event.result.summary.unclearedEdits.length,
        });
        return true;
      case 'executor.verify':
        this.#push({
          ...position,
          kind: 'note',
          event: 'verify',
          reason: say(event.result.ok ? 'verdict-was-pass' : 'verdict-was-fail'),
          detail: verbatim(event.result.problems.join(', ') || 'passed'),
        });
        return true;
      case 'executor.task': {
        const detail = event.step && sayStep(event.step);
        if (detail) this.#push({ ...position, kind: 'note', event: 'task', reason: detail, detail });
        return true;
      }
      case 'turn-ended':
      case 'executor.interrupted':
        this.#endCalls();
        return false;
      default:
        return false;
    }
  }

  #addNote({ name, reason, facts }: NonNullable<LogRecord['note']>, position: Position): void {
    if (UNLISTED.has(name)) return;
    const details = [...(reason ? [reason] : []), ...facts.map(verbatim)];
    const detail = details.reduce<Message | null>(
      (first, second) => (first ? say('beside', { first, second }) : second),
      null,
    );
    this.#push({ ...position, kind: 'note', event: name, reason, detail });
  }

  #addText(delta: string, id: string | null, position: Position): void {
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
      started: false,
      exitCode: null,
      gate: null,
      answer: null,
      ungated: false,
    });
    this.#open.set(`row ${position.key}`, entry);
    return entry;
  }

  #beginCall({ step, toolCallId, toolName, input }: EventOf<'call'>, position: Position): void {
    // A call that is first seen as it starts was named before this stretch of the log, and has its row there.
    if (step === 'started' && !this.#open.has(toolCallId)) return;
    const entry = this.#open.get(toolCallId) ?? this.#newCall(toolName, position);
    entry.started ||= step === 'started';
    entry.summary ??= summariseCall(input, this.#cwd);
    this.#open.set(toolCallId, entry);
  }

  #endCall(event: EventOf<'call-ended' | 'executor.carried_out'>): void {
    const entry = this.#open.get(event.toolCallId);
    if (!entry) return;
    entry.state = stateAfter(event);
    if (event.type === 'call-ended') entry.exitCode = event.exitCode;
    for (const [id, open] of this.#open) if (open === entry) this.#open.delete(id);
  }

  #addVerdict(event: EventOf<'executor.gate'>, position: Position): void {
    const { stage, decision, reason, ruleId = null, reviewer = null, toolCallId, requestId } = event;
    // A verdict that names no call is on the oldest that has none yet.
    const known = toolCallId
      ? this.#open.get(toolCallId)
      : [...this.#open.values()].find((open) => !open.gate);
    const entry = known ?? this.#newCall(event.toolName, position);
    entry.summary ??= event.summary;
    entry.gate = { stage, decision, reason, ruleId, reviewer };
    for (const id of [toolCallId, requestId]) if (id) this.#open.set(id, entry);
  }

  #addAnswer(event: EventOf<`executor.${'approve' | 'deny' | 'answer'}`>): boolean {
    const { requestId, by } = event;
    const entry = this.#open.get(requestId);
    if (!entry) return false;
    if (event.type === 'executor.answer')
      entry.answer = { action: 'answer', by, detail: event.values.join('; ') };
    else if (event.type === 'executor.deny')
      entry.answer = { action: 'deny', by, detail: (by !== 'cancel' && event.reason) || null };
    else entry.answer = { action: 'approve', by, detail: null };
    return true;
  }

  #endCalls(): void {
    for (const entry of this.#open.values())
      entry.state = entry.answer?.action === 'deny' ? 'denied' : 'failed';
    this.#open.clear();
    this.#message = null;
  }
}

import * as z from 'zod';
import type { DispatchResult } from '../../contract/results.ts';
import type { Secrets } from '../base/secrets.ts';
import { EventLog } from '../store/event-log.ts';
import { readJson, writeText } from '../store/files.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { RawEvent } from '../zcode/protocol.ts';
import { StreamScrubber } from '../zcode/stream-scrubber.ts';
import type { NewEvent, SessionEvent } from './events.ts';
import { completeLastResult } from './older-formats.ts';
import { reduce } from './reducer.ts';
import { isOurs, type LogRecord, readRecord, withStoredNames } from './stored-events.ts';
import { restoreMessages, toStoredJson } from './stored-messages.ts';
import { emptyView, View } from './view.ts';

const CHECKPOINT_EVERY_BYTES = 2 * 2 ** 20;
const SLOW_REPLAY_BYTES = 64 * 1024;
/** Raised whenever the same log would now add up to another view. */
const VIEW_FORMAT = 6;

/** `view.json`: the view after the first `offset` bytes of the log. It only saves time, and can be rebuilt. */
const Checkpoint = z.object({ format: z.literal(VIEW_FORMAT), offset: z.number(), view: View });

/** A session's event log and the view that it adds up to. Every event passes through here, and is scrubbed. */
export class Journal {
  readonly #log: EventLog;
  readonly #view: View;
  readonly #folder: RunFolder;
  readonly #cwd: string;
  readonly #secrets: Secrets;
  readonly #scrubber: StreamScrubber;
  readonly #onEvent: (event: SessionEvent) => void;
  #checkpointed: number;

  constructor(folder: RunFolder, cwd: string, secrets: Secrets, onEvent: (event: SessionEvent) => void) {
    this.#folder = folder;
    this.#cwd = cwd;
    this.#secrets = secrets;
    this.#scrubber = new StreamScrubber(secrets);
    this.#onEvent = onEvent;
    this.#log = new EventLog(folder.file('events.jsonl'));
    const { offset, view } = this.#readCheckpoint();
    this.#view = view;
    this.#checkpointed = offset;
    for (const { events } of this.records(offset)) for (const event of events) reduce(view, event, cwd);
    completeLastResult(view, () => readJson(folder.file('last.json'), z.unknown()));
    if (this.size - offset > SLOW_REPLAY_BYTES) this.checkpoint();
  }

  /** Live: it changes as events are recorded, and in no other way. */
  get view(): Readonly<View> {
    return this.#view;
  }

  /** Of the log, in bytes. */
  get size(): number {
    return this.#log.size;
  }

  /** The log from byte `start` to its present end. */
  *records(start: number): Generator<LogRecord & { offset: number }> {
    for (const { offset, text } of this.#log.lines(start)) {
      const record = readRecord(text);
      if (record) yield { offset, ...record };
    }
  }

  /** Returns when the event is in the file, and throws if it is not. */
  record(event: NewEvent): void {
    const dated = { type: event.type, at: new Date().toISOString(), ...withStoredNames(event) };
    // Opened afresh, so that a decision never goes into a file that has been deleted meanwhile.
    this.#log.close();
    this.#appendAndClose([toStoredJson(this.#secrets.scrubData(dated))]);
  }

  recordFromZcode(event: RawEvent): void {
    // The host's own events share the log, and nothing from outside may pass for one.
    if (isOurs(event.type)) return;
    for (const safe of this.#scrubber.pass(event)) this.#append(this.#lineOf(safe));
  }

  /** ZCode's process has ended, perhaps in the middle of a message. */
  endStreams(): void {
    this.#appendAndClose(this.#scrubber.flush().map((event) => this.#lineOf(event)));
  }

  checkpoint(): void {
    const offset = this.size;
    if (this.#checkpointed === offset) return;
    try {
      writeText(
        this.#folder.file('view.json'),
        toStoredJson({ format: VIEW_FORMAT, offset, view: this.#view }),
      );
      this.#checkpointed = offset;
    } catch {
      // Without it the next load replays more of the log, and that is all.
    }
  }

  /** The result of a dispatch that is no longer the latest. Reads the log from its end, a growing stretch at a time. */
  findResult(dispatchId: string): DispatchResult | null {
    for (let stretch = SLOW_REPLAY_BYTES; ; stretch *= 4) {
      for (const { text } of this.#log.lines(Math.max(0, this.size - stretch))) {
        const event = text.startsWith('{"type":"executor.result"') ? readRecord(text)?.events[0] : null;
        if (event?.type === 'executor.result' && event.result.dispatchId === dispatchId) return event.result;
      }
      if (stretch >= this.size) return null;
    }
  }

  #lineOf(event: RawEvent): string {
    const json = JSON.stringify(event);
    const clean = this.#secrets.scrubData(event, json);
    return clean === event ? json : JSON.stringify(clean);
  }

  #appendAndClose(lines: string[]): void {
    try {
      for (const line of lines) this.#append(line);
    } finally {
      this.#log.close();
    }
  }

  #append(line: string): void {
    this.#log.append(line);
    const events = readRecord(line)?.events ?? [];
    for (const event of events) reduce(this.#view, event, this.#cwd);
    if (this.size - this.#checkpointed > CHECKPOINT_EVERY_BYTES) this.checkpoint();
    for (const event of events) this.#onEvent(event);
  }

  #readCheckpoint(): { offset: number; view: View } {
    const stored = readJson(this.#folder.file('view.json'), z.looseObject({}));
    if (stored) restoreMessages(stored);
    const checkpoint = Checkpoint.safeParse(stored).data;
    return checkpoint && checkpoint.offset <= this.size ? checkpoint : { offset: 0, view: emptyView() };
  }
}

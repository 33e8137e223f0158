import * as z from 'zod';
import { DispatchResult } from '../../contract/results.ts';
import type { Secrets } from '../base/secrets.ts';
import { EventLog } from '../store/event-log.ts';
import { parseJson, readJson, readText, writeJson } from '../store/files.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { RawEvent } from '../zcode/protocol.ts';
import { type NewEvent, SessionEvent } from './events.ts';
import { reduce } from './reducer.ts';
import { StreamScrubber } from './stream-scrubber.ts';
import { View } from './view.ts';

const CHECKPOINT_EVERY_BYTES = 2 * 2 ** 20;
/** Any log of ours that has no checkpoint is shorter than this. Of an older release's, the end is enough. */
const UNCHECKPOINTED_TAIL_BYTES = 2 * CHECKPOINT_EVERY_BYTES;
const SLOW_REPLAY_BYTES = 64 * 1024;

/** `view.json`: the view after the first `offset` bytes of the log. It only saves time, and can be rebuilt. */
const Checkpoint = z.object({ offset: z.number(), view: View });

/** A session's event log and the view that it adds up to. Every event passes through here, and is scrubbed. */
export class Journal {
  readonly log: EventLog;
  readonly view: View;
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
    this.log = new EventLog(folder.file('events.jsonl'));
    const { offset, view } = this.#readCheckpoint();
    this.view = view;
    this.#checkpointed = offset;
    for (const line of this.log.lines(offset)) {
      const event = parseJson(line.text, SessionEvent);
      if (event) reduce(view, event, cwd);
    }
    // The CLI-only releases kept the whole result in this file alone.
    if (!view.last?.dispatchId) view.last = readJson(folder.file('last.json'), DispatchResult) ?? view.last;
    if (this.log.size - offset > SLOW_REPLAY_BYTES) this.checkpoint();
  }

  /** Returns when the event is in the file, and throws if it is not. */
  record({ type, ...fields }: NewEvent): void {
    // Opened afresh, so that a decision never goes into a file that has been deleted meanwhile.
    this.log.close();
    this.#appendAndClose([{ type, at: new Date().toISOString(), ...fields }]);
  }

  recordFromZcode(event: RawEvent): void {
    for (const safe of this.#scrubber.pass(event)) this.#append(safe);
  }

  /** ZCode's process has ended, perhaps in the middle of a message. */
  endStreams(): void {
    this.#appendAndClose(this.#scrubber.flush());
  }

  checkpoint(): void {
    if (this.#checkpointed === this.log.size) return;
    try {
      writeJson(this.#folder.file('view.json'), { offset: this.log.size, view: this.view });
      this.#checkpointed = this.log.size;
    } catch {
      // Without it the next load replays more of the log, and that is all.
    }
  }

  /** The result of a dispatch that is no longer the latest. Reads the log from its end, a growing stretch at a time. */
  findResult(dispatchId: string): DispatchResult | null {
    for (let stretch = SLOW_REPLAY_BYTES; ; stretch *= 4) {
      for (const { text } of this.log.lines(Math.max(0, this.log.size - stretch))) {
        const event = text.startsWith('{"type":"executor.result"') ? parseJson(text, SessionEvent) : null;
        if (event?.type === 'executor.result' && event.result?.dispatchId === dispatchId) return event.result;
      }
      if (stretch >= this.log.size) return null;
    }
  }

  #appendAndClose(events: object[]): void {
    try {
      for (const event of events) this.#append(event);
    } finally {
      this.log.close();
    }
  }

  #append(raw: object): void {
    const json = JSON.stringify(raw);
    const clean = this.#secrets.scrubData(raw, json);
    this.log.append(clean === raw ? json : JSON.stringify(clean));
    const event = SessionEvent.safeParse(clean).data;
    if (event) reduce(this.view, event, this.#cwd);
    if (this.log.size - this.#checkpointed > CHECKPOINT_EVERY_BYTES) this.checkpoint();
    if (event) this.#onEvent(event);
  }

  #readCheckpoint(): z.infer<typeof Checkpoint> {
    const text = readText(this.#folder.file('view.json'));
    if (text === null)
      return { offset: Math.max(0, this.log.size - UNCHECKPOINTED_TAIL_BYTES), view: View.parse({}) };
    const checkpoint = parseJson(text, Checkpoint);
    return checkpoint && checkpoint.offset <= this.log.size
      ? checkpoint
      : { offset: 0, view: View.parse({}) };
  }
}

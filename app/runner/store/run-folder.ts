import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { escapeControls } from '../../contract/escape.ts';
import {
  listFolder,
  makePrivateFolder,
  PRIVATE_FILE,
  readJson,
  readText,
  writeJson,
  writeText,
} from './files.ts';

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** `runs/<id>/`: one session's files. */
export class RunFolder {
  readonly path: string;

  constructor(dataDir: string, id: string) {
    this.path = join(dataDir, 'runs', id);
  }

  file(...names: string[]): string {
    return join(this.path, ...names);
  }

  prepare(): void {
    for (const folder of [dirname(this.path), this.path, this.file('queue'), this.file('tasks')])
      makePrivateFolder(folder);
  }

  delete(): void {
    rmSync(this.path, { recursive: true, force: true });
  }

  /** In delivery order. `json` is null for a file that is damaged. */
  readQueue(): { file: string; json: unknown }[] {
    const files = (listFolder(this.file('queue')) ?? []).filter((name) => name.endsWith('.json')).sort();
    return files.map((file) => ({ file, json: readJson(this.file('queue', file), z.unknown()) }));
  }

  /** Returns the new file's name. `after` is the last one's: name order must hold even when the clock was set back. */
  enqueue(item: object, after: string | undefined): string {
    const time = new Date().toISOString().replaceAll(':', '-');
    const byClock = `${time}-${process.hrtime.bigint()}-${randomBytes(4).toString('hex')}.json`;
    const file = after && after >= byClock ? after.replace(/\.json$/, '_.json') : byClock;
    writeJson(this.file('queue', file), item, { durable: true });
    return file;
  }

  dequeue(file: string): void {
    rmSync(this.file('queue', file), { force: true });
  }

  /** Keeps a snapshot of a task file, and returns its hash. */
  saveTask(text: string): string {
    const hash = sha256(text);
    if (this.readTask(hash) === null) writeText(this.file('tasks', `${hash}.md`), text, { durable: true });
    return hash;
  }

  /** Null when the snapshot is gone or no longer matches its hash. */
  readTask(hash: string, formsOf: (text: string) => string[] = (text) => [text]): string | null {
    const text = /^[0-9a-f]{64}$/.test(hash) ? readText(this.file('tasks', `${hash}.md`)) : null;
    return text !== null && formsOf(text).some((form) => sha256(form) === hash) ? text : null;
  }

  /** Writes, or with null removes, a file that only repeats the host's state for scripts to read. */
  mirror(name: 'state.json' | 'pending.json' | 'last.json', value: object | null): void {
    if (value) writeJson(this.file(name), value);
    else rmSync(this.file(name), { force: true });
  }

  appendDiagnostic(text: string): void {
    appendFileSync(this.file('runner.log'), `${new Date().toISOString()} ${escapeControls(text)}\n`, {
      mode: PRIVATE_FILE,
    });
  }
}

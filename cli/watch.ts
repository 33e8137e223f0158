import { setTimeout as delay } from 'node:timers/promises';
import type { Worded } from '../app/contract/message.ts';
import type { WatchEvent } from '../app/contract/sessions.ts';
import { findCheckout } from '../app/shared/git-folder.ts';
import { callHost } from '../app/shared/host-client.ts';
import type { HostLink } from './host/link.ts';
import { note, printJson, printLines, writeOutput } from './output.ts';
import { localTime } from './text/format.ts';
import { watchLine } from './text/sessions.ts';

const TICK_MS = 1000;

function endWithReader(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => process.exit(0));
  const parent = process.ppid;
  // Node has no event for either. An empty write fails on a socket whose reader has gone.
  setInterval(() => (process.ppid === parent ? void writeOutput('') : process.exit(0)), TICK_MS).unref();
}

/** Prints one unbroken stream, though each new host starts over with every session. */
class WatchPrinter {
  readonly #json: boolean;
  readonly #lineById = new Map<string, string>();
  #unconfirmed = new Set<string>();
  #synced = false;

  constructor(json: boolean) {
    this.#json = json;
  }

  startOver(): void {
    this.#unconfirmed = new Set(this.#lineById.keys());
  }

  async print(event: Worded<WatchEvent>): Promise<void> {
    if (event.type === 'session') {
      const { id } = event.session;
      const line = watchLine(event.session);
      const changed = this.#lineById.get(id) !== line;
      this.#lineById.set(id, line);
      this.#unconfirmed.delete(id);
      return this.#emit(event, changed ? line : null);
    }
    if (event.type === 'removed') {
      this.#lineById.delete(event.id);
      return this.#emit(event, `${event.id}  removed`);
    }
    const written = [...this.#unconfirmed].map((id) => this.print({ type: 'removed', id }));
    if (!this.#synced) written.push(this.#emit(event, 'Watching for changes. Ctrl-C stops.'));
    this.#synced = true;
    await Promise.all(written);
  }

  async #emit(event: Worded<WatchEvent>, line: string | null): Promise<void> {
    if (this.#json) await printJson(event);
    else if (line) await printLines([`${localTime(new Date().toISOString()).slice(11)}  ${line}`]);
  }
}

/** A watcher only looks on: it does not bring back a host that was told to quit. */
async function untilHostReturns(host: HostLink): Promise<void> {
  await note('watch', 'The host has stopped. Waiting for another command to start it.');
  for (;;) {
    await delay(TICK_MS);
    if ((await host.connectIfRunning())?.destroy()) return;
  }
}

export async function watchSessions(host: HostLink, json: boolean): Promise<never> {
  endWithReader();
  const printer = new WatchPrinter(json);
  const checkout = findCheckout(process.cwd(), process.env);
  if (json)
    await printJson({ type: 'hello', repo: checkout?.repoRoot ?? checkout?.topLevel ?? process.cwd() });
  for (;;) {
    await host.persist((socket) => {
      printer.startOver();
      return callHost(socket, 'watch', { scope: 'all' }, { onPush: (event) => printer.print(event) });
    });
    await untilHostReturns(host);
  }
}

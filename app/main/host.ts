import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Method, Results } from '../contract/api.ts';
import type { HostInfo } from '../contract/doctor.ts';
import { errnoOf, messageOf } from '../contract/errors.ts';
import { API_VERSION, VERSION } from '../contract/version.ts';
import { within } from '../runner/base/awake-timer.ts';
import { deferred } from '../runner/base/deferred.ts';
import type { Caller, HostServices } from '../runner/base/host-services.ts';
import { Runner } from '../runner/runner.ts';
import { readJson, writeJson } from '../runner/store/files.ts';
import { socketPathOf } from '../shared/socket-address.ts';
import { takeHostLock } from './lock.ts';
import { SocketServer } from './socket-server.ts';
import { whenGone } from './when-gone.ts';

const StoredInfo = z.object({ pid: z.number() });

/** How long the last replies get to reach their callers. */
const FAREWELL_MS = 3000;

/** What the desktop app and the headless host have in common: the lock, the runner and the socket. */
export interface Host {
  readonly busy: boolean;
  /** A CLI is connected. */
  readonly hasCallers: boolean;
  /** Checks `params`. Rejects with an `ExecutorError`. */
  call<M extends Method>(method: M, params: unknown, caller: Caller<M>): Promise<Results[M]>;
  /** The machine has woken from sleep. */
  wake(): void;
  /** Interrupts what is running, ends ZCode's processes, and frees the socket and the lock. */
  stop(): Promise<void>;
  /** Resolves when the process may exit, also after a `quit` call. */
  readonly stopped: Promise<void>;
}

/** On a full disk the host must still start, since `discard` and `prune` are how space is freed. */
function writeInfo(path: string, info: HostInfo): void {
  try {
    writeJson(path, info);
  } catch (error) {
    if (process.platform === 'win32' || !['ENOSPC', 'EDQUOT'].includes(errnoOf(error) ?? '')) throw error;
  }
}

/** Resolves to null when another host holds this data folder's lock. */
export async function startHost(dataDir: string, services: HostServices): Promise<Host | null> {
  mkdirSync(dataDir, { recursive: true });
  const releaseLock = await takeHostLock(dataDir);
  if (!releaseLock) return null;

  const info: HostInfo = {
    pid: process.pid,
    mode: services.mode,
    version: VERSION,
    apiVersion: API_VERSION,
    socket: socketPathOf(dataDir),
  };
  const infoFile = join(dataDir, 'host.json');
  const stopped = deferred();
  let released: Promise<void> | undefined;

  let stopWatching: (() => void) | undefined;

  const shutDown = async (): Promise<void> => {
    stopWatching?.();
    const callersGone = server.close().catch(() => {});
    try {
      await runner.stop();
      // In a folder that was deleted and made again, the file may be another host's by now.
      if (readJson(infoFile, StoredInfo)?.pid === info.pid) rmSync(infoFile, { force: true });
    } catch (error) {
      runner.report(`could not stop cleanly: ${messageOf(error)}`);
    }
    releaseLock();
    void within(FAREWELL_MS, callersGone).then(stopped.resolve);
  };
  const release = (): Promise<void> => {
    released ??= shutDown();
    return released;
  };

  const runner: Runner = new Runner(dataDir, info, services, release);
  const server: SocketServer = new SocketServer(info.socket, runner);
  try {
    await runner.recover();
    writeInfo(infoFile, info);
    await server.listen();
    // No command could reach this host again, and its lock would keep the next one out.
    stopWatching = whenGone(process.platform === 'win32' ? infoFile : info.socket, dataDir, release);
  } catch (error) {
    releaseLock();
    throw error;
  }
  // One process carries every session, so a slip in one place must not end them all.
  process.on('unhandledRejection', (error) =>
    runner.report(`unhandled rejection: ${error instanceof Error ? error.stack : error}`),
  );

  return {
    get busy() {
      return runner.busy;
    },
    get hasCallers() {
      return server.hasCallers;
    },
    call: (method, params, caller) => runner.call(method, params, caller),
    wake: () => runner.wake(),
    stop: () => release().then(() => stopped.promise),
    stopped: stopped.promise,
  };
}

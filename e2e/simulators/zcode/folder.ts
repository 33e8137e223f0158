// The folder that a test shares with every simulator process: the script, the records and the stored sessions.
import { existsSync, openSync, readFileSync, readlinkSync, watch, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Facts, Kind } from './records.ts';
import type { Rule, Script } from './script.ts';

/** Written into each installed copy, because the product decides which environment ZCode gets. */
declare const SIMULATOR_FOLDER: string;

export function inFolder(...parts: string[]): string {
  return join(SIMULATOR_FOLDER, ...parts);
}

export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

export function script(): Script {
  return readJson<Script>(inFolder('script.json')) ?? {};
}

export const isModern = script().version !== '3.12';

export const HOME = process.env.HOME ?? process.env.USERPROFILE ?? '';

/** In a sandbox with its own process ids, a pid alone names no process. */
const pidNamespace = existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : null;
const origin = { pid: process.pid, pidNamespace, run: Math.random().toString(36).slice(2) };

const records = openSync(inFolder('records.jsonl'), 'a');

export function record<K extends Kind>(kind: K, facts: Facts[K]): void {
  const at = performance.timeOrigin + performance.now();
  writeSync(records, `${JSON.stringify({ kind, at, ...origin, ...facts })}\n`);
}

export function violation(message: string): void {
  record('violation', { message });
}

/** A use is a file that only one process can create. */
function claimUse(list: string, index: number, times: number): boolean {
  for (let use = 0; use < times; use++) {
    try {
      writeFileSync(inFolder(list, `${index}-${use}`), '', { flag: 'wx' });
      return true;
    } catch {}
  }
  return false;
}

export function pickRule<R extends Rule>(
  list: 'turns' | 'reviews',
  rules: R[] | undefined,
  input: string,
  eligible: (rule: R) => boolean = () => true,
): R | undefined {
  return rules?.find(
    (rule, index) =>
      eligible(rule) &&
      [rule.match ?? []].flat().every((text) => input.includes(text)) &&
      (rule.times === undefined || claimUse(list, index, rule.times)),
  );
}

/** A wait that `signal` cuts short. `begin` returns what undoes it. */
export function abortable<T>(
  signal: AbortSignal | undefined,
  begin: (resolve: (value: T) => void) => (() => void) | undefined,
): Promise<T> {
  let undo: (() => void) | undefined;
  let onAbort = (): void => {};
  return new Promise<T>((resolve, reject) => {
    signal?.throwIfAborted();
    onAbort = () => reject(signal?.reason);
    signal?.addEventListener('abort', onAbort);
    undo = begin(resolve);
  }).finally(() => {
    signal?.removeEventListener('abort', onAbort);
    undo?.();
  });
}

export function delay(ms: number, signal?: AbortSignal): Promise<void> {
  return abortable(signal, (resolve) => {
    const timer = setTimeout(resolve, ms);
    return () => clearTimeout(timer);
  });
}

export function hold(name: string, signal?: AbortSignal): Promise<void> {
  return abortable(signal, (resolve) => {
    const check = (): void => {
      if (existsSync(inFolder('released', encodeURIComponent(name)))) resolve();
    };
    const watcher = watch(inFolder('released'), check);
    record('hold', { name });
    check();
    return () => watcher.close();
  });
}

let idCount = 0;

/** Shaped like a UUID. Loading `node:crypto` would show in the benchmark. */
export function uuid(): string {
  const hex = (value: number, digits: number): string =>
    Math.floor(value).toString(16).padStart(digits, '0').slice(-digits);
  return `${hex(Math.random() * 2 ** 32, 8)}-${hex(process.pid, 4)}-4000-8000-${hex(++idCount, 12)}`;
}

// How long ZCode's own steps take. By default they take no time.
import { delay, hold, script } from './folder.ts';
import type { Phase } from './script.ts';

/** From public recordings of 3.18.2 on one machine with many plugins. */
const RECORDED_MS: Record<Phase, number> = {
  start: 1400,
  open: 700,
  mcp: 15_000,
  model: 7300,
  review: 3000,
  close: 260,
};

export async function spend(phase: Phase, signal?: AbortSignal): Promise<void> {
  const { timings, faults } = script();
  const ms = (timings === 'recorded' ? RECORDED_MS : timings)?.[phase];
  if (ms) await delay(ms, signal);
  const name = faults?.holds?.[phase];
  if (name) await hold(name, signal);
}

export function lockMs(): number {
  const { lockMs, timings } = script();
  return lockMs ?? (timings === 'recorded' ? 350 : 20);
}

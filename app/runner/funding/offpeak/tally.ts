import { join } from 'node:path';
import * as z from 'zod';
import { readJson, writeJson } from '../../store/files.ts';

/** Longer than any day of the service's or the user's. */
const KEPT_MS = 48 * 60 * 60 * 1000;

const Take = z.object({
  ticketId: z.string(),
  at: z.string(),
  /** The service had refused the take before it, so the allowance has returned in between. */
  renewed: z.literal(true).optional(),
});
export type Take = z.infer<typeof Take>;

/** `tickets.json`: the recent takes of all sessions. It outlives them, as their share of the allowance does. */
export class Tally {
  readonly #path: string;

  constructor(dataDir: string) {
    this.#path = join(dataDir, 'tickets.json');
  }

  since(time: number): Take[] {
    return (readJson(this.#path, z.array(Take)) ?? []).filter(({ at }) => Date.parse(at) >= time);
  }

  add(take: Take): void {
    writeJson(this.#path, [...this.since(Date.now() - KEPT_MS), take]);
  }
}
